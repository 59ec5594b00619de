# distutils: language = c++
"""Finds the parts of a text that look misread, where a rare word is more likely wrong than a name.

Clean text has unknown words too, but they come back, and few are one slip away from a known word.
So each unknown word gets points for the slip that would explain it, and the points add up.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libcpp.algorithm cimport lower_bound
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from stream_app.analysis.layout cimport Analysis, Sentence, Shape, Token
from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch

import numpy as np

from stream_app.features.word_doubt import IN_ANY_LIST

# These were chosen on scanned newspapers, damaged web text and the gold text of web pages.
cdef double SPLIT_WORD = 4  # consid erable
cdef double LIKE_COMMONEST = 3  # tbe
cdef double LOOK_ALIKE = 2.5  # Kingstovvn
cdef double ONE_LETTER_OFF = 2  # rojoice; half as much with a capital, which a name may have
cdef double REPEATED = -0.25
cdef int REACH = 300, NEAR = 150  # tokens on each side of a sentence
cdef double LEAST_POINTS = 4.5, BASE_POINTS = 2, POINTS_A_TOKEN = 0.01

cdef int COMMONEST_WORDS = 1500, COMMON_WORDS = 6000, LISTED = IN_ANY_LIST
_SPLIT_LETTERS = (("rn", "m"), ("vv", "w"), ("li", "h"), ("ii", "n"), ("cl", "d"))
_LOOK_ALIKES = (*_SPLIT_LETTERS, *zip("cb1iu05f8", "ehllnosth"))
NO_CONTEXT = "", "", ""

cdef enum:  # what a string is, in the low bits of its slot
    A_WORD = 1
    AN_OUTLINE = 2
    A_COMMON_OUTLINE = 4
    A_SHORTENED_WORD = 8
    KINDS = 15


cdef class Misreading:
    """`is_word` is false for the classes in the lexicon's vocabulary."""

    cdef object lexicon
    cdef const uint8_t[::1] is_word
    cdef vector[uint64_t] slots  # the hashes of strings, so that a word less a letter needs no copy

    def __init__(self, lexicon, is_word):
        cdef str word
        cdef int rank, at
        self.lexicon, words = lexicon, lexicon.words
        self.is_word = is_word.view(np.uint8)
        self.slots.resize(1 << (3 * len(words) + 2 * sum(map(len, words[:COMMON_WORDS]))).bit_length())
        for rank, (word, outline) in enumerate(zip(words, _outlines(words))):
            self._add(_hash(word), A_WORD)
            self._add(_hash(outline), AN_OUTLINE | A_COMMON_OUTLINE * (rank < COMMONEST_WORDS))
            for at in range(len(word) if rank < COMMON_WORDS and len(word) > 4 else 0):
                self._add(_hash(word, at), A_SHORTENED_WORD)

    def sentences(self, Analysis analysis not None, documents):
        """Says of each sentence whether it is in one of `documents`, with misread text around it."""
        misread = np.zeros(analysis.sentence_count, bool)
        cdef uint8_t[::1] view = misread.view(np.uint8)
        cdef vector[int32_t] unknown
        cdef Sentence sentence
        cdef int first, end, at, low, high, start, stop
        searched, contexts = [], []
        for document, (first, end) in zip(documents.tolist(), analysis.documents[documents].tolist()):
            if first < end:
                start, stop = analysis.sentence[first].first, analysis.sentence[end - 1].end
                text = analysis.texts[document]
                if self._list_unknown(text, analysis.token, start, stop, unknown, contexts):
                    searched.append((first, end, start, stop))
        cdef vector[double] running = self._running_points(contexts)
        for first, end, start, stop in searched:
            for at in range(first, end):
                sentence = analysis.sentence[at]
                low, high = max(sentence.first - REACH, start), min(sentence.end + REACH, stop)
                if _between(unknown, running, low, high) >= max(
                    LEAST_POINTS, BASE_POINTS + POINTS_A_TOKEN * (high - low)
                ):
                    low, high = max(sentence.first - NEAR, start), min(sentence.end + NEAR, stop)
                    view[at] = _between(unknown, running, low, high) > 0
        return misread

    def mendable(self, list words):
        """Gives those that a list holds once a split letter is joined. A short one fits by chance."""
        mended = [
            (word, word.lower().replace(two, one))
            for word in words if len(word) > 6 for two, one in _SPLIT_LETTERS if two in word.lower()
        ]
        flags = self.lexicon.flags_of([each for _, each in mended]).tolist() if mended else ()
        return {word for (word, _), listed in zip(mended, flags) if listed & LISTED}

    cdef inline bint _is_unknown(self, Token* token) noexcept:
        is_unlisted = (token.listed & LISTED == 0) & (token.shape & (Shape.WORD | Shape.UPPER) == Shape.WORD)
        return is_unlisted and not (token.word < self.is_word.shape[0] and self.is_word[token.word])

    cdef bint _list_unknown(
        self, str text, Token* tokens, int start, int stop, vector[int32_t]& unknown, list contexts
    ) except -1:
        """Adds a document's unknown words, if they could be enough. A repeated one has no context."""
        cdef unordered_map[uint32_t, int] copies
        cdef size_t listed = unknown.size(), index
        cdef int at
        for at in range(start, stop):
            __builtin_prefetch(tokens + at + TOKENS_AHEAD)
            if self._is_unknown(tokens + at):
                unknown.push_back(at)
                copies[tokens[at].form] += 1
        if SPLIT_WORD * copies.size() < LEAST_POINTS:
            unknown.resize(listed)
        for index in range(listed, unknown.size()):
            at = unknown[index]
            contexts.append(NO_CONTEXT if copies[tokens[at].form] > 1 else (
                _spelt(text, tokens[max(at - 1, start)]),
                _spelt(text, tokens[at]),
                _spelt(text, tokens[min(at + 1, stop - 1)]),
            ))
        return unknown.size() > listed

    cdef vector[double] _running_points(self, list contexts):
        """Gives the sum before each unknown word, and after the last."""
        cdef vector[double] running = vector[double](1)
        words = [word for _, word, _ in contexts]
        mendable = self.mendable(words)
        for (before, word, after), outline in zip(contexts, _outlines(words)):
            points = self._points(before, word, after, outline, word in mendable) if word else REPEATED
            running.push_back(running.back() + points)
        return running

    cdef double _points(self, str before, str word, str after, str outline, bint is_mendable) except -1:
        cdef int size = len(word), at, kinds
        if not 2 < size < 25:
            return 0
        if (kinds := self._kinds(_hash(outline))) & A_COMMON_OUTLINE:
            return LIKE_COMMONEST
        if word[0].isdigit() or word[size - 1].isdigit():
            return 0  # A measure or a model, such as 250mg or sda1.
        if kinds & AN_OUTLINE or is_mendable:
            return LOOK_ALIKE
        cdef str small = word.lower()
        for at in range(-1, len(small)):
            __builtin_prefetch(&self.slots[self._home(_hash(small, at))])
        kinds = self._kinds(_hash(before.lower() + small)) | self._kinds(_hash(small + after.lower()))
        if kinds & A_WORD:
            return SPLIT_WORD
        kinds = self._kinds(_hash(small)) & A_SHORTENED_WORD
        for at in range(len(small)):
            # A letter more at either end is how terms are coined, as in "jsonb".
            is_inner = size > 4 and 0 < at < len(small) - 1
            kinds |= self._kinds(_hash(small, at)) & (A_SHORTENED_WORD | A_WORD * is_inner)
        return (ONE_LETTER_OFF if word[0].islower() else ONE_LETTER_OFF / 2) if kinds and size > 3 else 0

    cdef inline size_t _home(self, uint64_t hash) noexcept:
        return hash >> 32 & (self.slots.size() - 1)

    cdef inline uint64_t* _slot(self, uint64_t hash) noexcept:
        cdef size_t mask = self.slots.size() - 1, at = self._home(hash)
        # Two hashes that differ only in the bits of KINDS leave at most 0b1111 after the XOR.
        while self.slots[at] and self.slots[at] ^ hash > KINDS:
            at = (at + 1) & mask
        return &self.slots[at]

    cdef inline void _add(self, uint64_t hash, int kinds) noexcept:
        self._slot(hash)[0] |= hash | kinds

    cdef inline int _kinds(self, uint64_t hash) noexcept:
        return self._slot(hash)[0] & KINDS


cdef inline uint64_t _hash(str text, int left_out=-1):
    """Hashes a text, or the text less one letter. It leaves the bits of `KINDS` free."""
    cdef uint64_t hash = 1
    cdef int at
    for at in range(len(text)):
        if at != left_out:
            hash = (hash ^ hash >> 32 ^ <uint64_t>ord(text[at])) * 0x9E3779B97F4A7C15ull
    return hash & ~<uint64_t>KINDS


cdef inline str _spelt(str text, Token token):
    return text[token.start : token.end]


cdef inline double _between(vector[int32_t]& unknown, vector[double]& running, int low, int high) noexcept:
    """Sums the points of the tokens from `low` to `high`."""
    first, end = unknown.begin(), unknown.end()
    return running[lower_bound(first, end, high) - first] - running[lower_bound(first, end, low) - first]


cdef list _outlines(words):
    """Words that a scanner confuses have one outline, as "the", "tbe" and "tlie" do."""
    cdef str text = "\n".join(words).lower()
    for letters, look_alike in _LOOK_ALIKES:
        text = text.replace(letters, look_alike)
    return text.split("\n")
