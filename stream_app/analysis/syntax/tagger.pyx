"""A greedy linear part-of-speech tagger. Every feature indexes a row of weights directly."""

import numpy as np

from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t, uint32_t

from stream_app.analysis.layout cimport CAPITALISED, JOINED, UPPER, WORD, Analysis, Token
from stream_app.analysis.simd cimport __builtin_prefetch
from stream_app.analysis.syntax.codes cimport (
    CC, COMMA, MD, NO_TAG, TAG_COUNT, TO, VB, VBD, VBG, VBN, VBP, VBZ, WDT, WP, WRB,
)
from stream_app.analysis.syntax.entries cimport WORD_CLASSES, WORD_KINDS, entry_of
from stream_app.analysis.syntax.rows cimport best_column, masked, sum_rows

from stream_app.analysis.arrays import aligned_rows, checked, longest_sentence
from stream_app.analysis.syntax.entries import checked_endings, entry_count


cdef enum Casing:
    SMALL, CAPITAL_FIRST_IN_SENTENCE, CAPITAL, ALL_CAPITALS, CASINGS

cdef enum:
    # A sentence is ordinary, mostly capitalised, or without capitals; its spacing may be unknown.
    STYLES = 6
    SPACINGS = 4
    # The last verb or "to", and whether a conjunction or the like has come since.
    VERB_STATES = 18
    EDGE = 2     # blank words on either side of a sentence
    STRIDE = 64  # a row to a cache line

    BEFORE = 0
    AFTER = BEFORE + WORD_CLASSES
    SECOND_AFTER = AFTER + WORD_CLASSES
    CLASS_AND_CASING = SECOND_AFTER + WORD_CLASSES
    SURFACE = CLASS_AND_CASING + WORD_CLASSES * CASINGS
    KIND_AND_NEXT = SURFACE + STYLES * SPACINGS * CASINGS * CASINGS * CASINGS
    NEXT_KINDS = KIND_AND_NEXT + WORD_KINDS * WORD_KINDS
    VERB_AND_KIND = NEXT_KINDS + WORD_KINDS * WORD_KINDS
    TAGS = VERB_AND_KIND + VERB_STATES * WORD_KINDS
    TAG_AND_KIND = TAGS + TAG_COUNT * TAG_COUNT
    TAG_AND_NEXT = TAG_AND_KIND + TAG_COUNT * WORD_KINDS
    ROWS = TAG_AND_NEXT + TAG_COUNT * WORD_KINDS
    FIXED_FEATURES = 7  # those that do not depend on the tags chosen so far
    FEATURES = 11

# The shape of each feature's table, in the order of the rows.
TABLES = (
    (WORD_CLASSES,),
    (WORD_CLASSES,),
    (WORD_CLASSES,),
    (WORD_CLASSES, CASINGS),
    (STYLES, SPACINGS, CASINGS, CASINGS, CASINGS),
    (WORD_KINDS, WORD_KINDS),
    (WORD_KINDS, WORD_KINDS),
    (VERB_STATES, WORD_KINDS),
    (TAG_COUNT, TAG_COUNT),
    (TAG_COUNT, WORD_KINDS),
    (TAG_COUNT, WORD_KINDS),
)


cdef struct Entry:
    uint16_t word_class
    uint8_t kind
    uint8_t sure_tag


cdef struct Word:
    int8_t scores[TAG_COUNT]  # from the entry and the fixed features; must start on 16 bytes
    uint32_t entry
    uint16_t word_class
    uint8_t kind
    uint8_t tag
    uint8_t casing
    uint8_t joined
    # What the sure tags since the last unsure word do to the verb state.
    uint8_t verb_kept
    uint8_t verb_added
    int32_t unsure            # the n-th word holds the position of the n-th unsure one


# By tag: the bits of the verb state that it keeps, and those that it sets. A verb replaces the state
# with an even number, and a conjunction sets the lowest bit: "said" gives 8, and "said and" 9.
cdef uint8_t VERB_KEPT[TAG_COUNT]
cdef uint8_t VERB_ADDED[TAG_COUNT]
_VERBS = (VB, VBG, VBN, VBD, VBP, VBZ, MD, TO)
VERB_KEPT = [0 if tag in _VERBS else 255 for tag in range(TAG_COUNT)]
VERB_ADDED = [
    2 + 2 * _VERBS.index(tag) if tag in _VERBS else int(tag in (CC, COMMA, WDT, WP, WRB))
    for tag in range(TAG_COUNT)
]


cdef inline void _fixed_features(const Word* word, unsigned style, uint32_t* rows) noexcept nogil:
    cdef const Word* before = word - 1
    cdef unsigned spacing = style * SPACINGS + word.joined * 2 + word[1].joined
    rows[0] = BEFORE + before.word_class
    rows[1] = AFTER + word[1].word_class
    rows[2] = SECOND_AFTER + word[2].word_class
    rows[3] = CLASS_AND_CASING + word.word_class * CASINGS + word.casing
    rows[4] = SURFACE + (
        ((spacing * CASINGS + before.casing) * CASINGS + word.casing) * CASINGS + word[1].casing
    )
    rows[5] = KIND_AND_NEXT + word.kind * WORD_KINDS + word[1].kind
    rows[6] = NEXT_KINDS + word[1].kind * WORD_KINDS + word[2].kind


cdef inline void _history_features(const Word* word, unsigned verb, uint32_t* rows) noexcept nogil:
    cdef unsigned previous = (word - 1).tag
    rows[0] = VERB_AND_KIND + verb * WORD_KINDS + word.kind
    rows[1] = TAGS + (word - 2).tag * TAG_COUNT + previous
    rows[2] = TAG_AND_KIND + previous * WORD_KINDS + word.kind
    rows[3] = TAG_AND_NEXT + previous * WORD_KINDS + word[1].kind


cdef class Tagger:
    cdef const uint8_t[::1] endings
    cdef const Entry[::1] entries
    cdef const int8_t[:, ::1] entry_weights
    cdef const int8_t[:, ::1] weights
    cdef unsigned vocabulary

    def __init__(self, arrays, vocabulary):
        count = entry_count(vocabulary)
        self.entries = np.rec.fromarrays(
            [
                checked(arrays, "word_classes", np.uint16, (count,), 0, WORD_CLASSES - 1),
                checked(arrays, "word_kinds", np.uint8, (count,), 0, WORD_KINDS - 1),
                checked(arrays, "sure_tags", np.uint8, (count,), 0, TAG_COUNT - 1),
            ]
        )
        self.entry_weights = aligned_rows(
            checked(arrays, "entry_weights", np.int8, (count, TAG_COUNT)), STRIDE
        )
        self.weights = aligned_rows(checked(arrays, "tag_weights", np.int8, (ROWS, TAG_COUNT)), STRIDE)
        self.endings = checked_endings(arrays)
        self.vocabulary = vocabulary

    def annotate(self, Analysis analysis not None):
        cdef int8_t[:, ::1] scratch = _scratch(analysis)
        cdef Word* words = <Word*>&scratch[EDGE, 0]
        cdef Py_ssize_t index, first
        with nogil:
            for index in range(analysis.sentence_count):
                first = analysis.sentence[index].first
                self._tag(analysis.token + first, analysis.sentence[index].end - first, words)

    def features(self, Analysis analysis not None):
        """Gives training each token's rows, from the tags that the analysis holds now."""
        cdef uint32_t[:, ::1] rows = np.empty((analysis.token_count, FEATURES), np.uint32)
        cdef int8_t[:, ::1] scratch = _scratch(analysis)
        cdef Word* words = <Word*>&scratch[EDGE, 0]
        cdef unsigned style, verb, tag
        cdef Py_ssize_t index, first, count, at
        for index in range(analysis.sentence_count):
            first = analysis.sentence[index].first
            count = analysis.sentence[index].end - first
            style, verb = self._look_up(analysis.token + first, count, words), 0
            for at in range(count):
                _fixed_features(words + at, style, &rows[first + at, 0])
                _history_features(words + at, verb, &rows[first + at, FIXED_FEATURES])
                words[at].tag = tag = analysis.token[first + at].tag
                verb = verb & VERB_KEPT[tag] | VERB_ADDED[tag]
        return np.asarray(rows)

    cdef unsigned _look_up(self, const Token* token, Py_ssize_t count, Word* words) noexcept nogil:
        """Describes a sentence's words, and gives its style."""
        cdef const Entry* entries = &self.entries[0]
        cdef const int8_t* entry_weights = &self.entry_weights[0, 0]
        cdef const uint8_t* endings = &self.endings[0]
        cdef unsigned vocabulary = self.vocabulary
        cdef unsigned entry, shape, capital, capitals = 0, lettered = 0, spaced = 0
        cdef Entry known
        cdef Py_ssize_t at
        for at in range(count):
            entry, shape = entry_of(token + at, endings, vocabulary), token[at].shape
            known, capital = entries[entry], shape & CAPITALISED != 0
            __builtin_prefetch(entry_weights + entry * STRIDE * (known.sure_tag == NO_TAG))
            words[at].entry = entry
            words[at].word_class = known.word_class
            words[at].kind = known.kind
            # A capital may make a name of any word.
            words[at].tag = masked(-capital, NO_TAG, known.sure_tag)
            # A capital gives 1 on the first word and 2 on a later one. ALL_CAPITALS, 3, covers both.
            words[at].casing = (shape & UPPER != 0) * ALL_CAPITALS | capital << (lettered != 0)
            words[at].joined = shape & JOINED != 0
            spaced |= shape & JOINED
            capitals += capital
            lettered += shape & WORD
        words[count] = words[count + 1] = (words - 1)[0]
        return 2 * ((2 * capitals > lettered) + 2 * (capitals == 0)) + (spaced != 0)

    cdef void _tag(self, Token* token, Py_ssize_t count, Word* words) noexcept nogil:
        # Separate loops over a list of the unsure words: no branch depends on a word, and the
        # cache misses of the fixed features overlap instead of waiting for the tag before.
        cdef const int8_t* entry_weights = &self.entry_weights[0, 0]
        cdef const int8_t* weights = &self.weights[0, 0]
        cdef const int8_t* chosen[FEATURES]
        cdef uint32_t rows[FEATURES]
        cdef unsigned style = self._look_up(token, count, words)
        cdef unsigned tag, sure, kept = 255, added = 0, verb = 0
        cdef Word* word
        cdef Py_ssize_t at, feature, unsure = 0
        for at in range(count):
            token[at].tag = tag = words[at].tag
            words[at].verb_kept, words[at].verb_added, words[unsure].unsure = kept, added, at
            sure = -(tag != NO_TAG)
            kept = masked(sure, kept & VERB_KEPT[tag], 255)
            added = masked(sure, added & VERB_KEPT[tag] | VERB_ADDED[tag], 0)
            unsure += tag == NO_TAG
        for at in range(unsure):
            word = words + words[at].unsure
            _fixed_features(word, style, rows)
            chosen[0] = entry_weights + word.entry * STRIDE
            for feature in range(FIXED_FEATURES):
                chosen[feature + 1] = weights + rows[feature] * STRIDE
            sum_rows(chosen, FIXED_FEATURES + 1, TAG_COUNT, word.scores)
        for at in range(unsure):
            word = words + words[at].unsure
            verb = verb & word.verb_kept | word.verb_added
            _history_features(word, verb, rows)
            chosen[0] = word.scores
            for feature in range(FEATURES - FIXED_FEATURES):
                chosen[feature + 1] = weights + rows[feature] * STRIDE
            tag = best_column(chosen, FEATURES - FIXED_FEATURES + 1, TAG_COUNT)
            token[words[at].unsure].tag = word.tag = tag
            verb = verb & VERB_KEPT[tag] | VERB_ADDED[tag]


cdef object _scratch(Analysis analysis):
    blank = np.zeros((longest_sentence(analysis.sentences) + 2 * EDGE, sizeof(Word)), np.int8)
    return aligned_rows(blank, sizeof(Word))
