"""Texts to an Analysis: scan once, look each token up once, split sentences."""

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from stream_app.analysis.caseless cimport level_words, mark_openings
from stream_app.analysis.folding cimport absorb, describe, digest
from stream_app.analysis.layout cimport (
    Analysis, Ending, Listed, Reserved, Sentence, Shape, Token,
)
from stream_app.analysis.rules cimport (
    AT_ONCE, LETTER_BITS, MOST_RULES, Clitic, Composition, Rules,
)
from stream_app.analysis.scanning cimport read_run, scan
from stream_app.analysis.sentences cimport is_stop, split
from stream_app.analysis.simd cimport __builtin_prefetch
from stream_app.analysis.strings cimport Text, text_at, text_of

import numpy as np

from stream_app.analysis.characters import (
    CAPITAL, LETTER, character_table, compositions, suffix_of,
)
from stream_app.analysis.language import ENGLISH
from stream_app.analysis.layout import SENTENCE, TOKEN
from stream_app.errors import BundleError, TextTooLarge

cdef enum:
    LOOKAHEAD = 64
    MAX_CHARACTERS = 0x7FFFFFFF
    NO_CHARACTER = 0x110000
    USUAL_CHARACTERS_A_TOKEN = 4

cdef struct Entry:
    uint32_t form
    uint16_t word
    uint16_t listed


cdef void tabulate_letters(Rules* rules) noexcept:
    """The hash is linear, so a word's is the sum of what each letter adds from its position."""
    cdef int letter, position
    cdef uint64_t state
    for letter in range(LETTER_BITS + 1):
        state = absorb(0, c'a' - 1 + letter) if letter else 0
        for position in reversed(range(AT_ONCE)):
            rules.letter_hashes[position][letter] = state
            state = absorb(state, 0) - absorb(0, 0)


cdef int compile_rules(language, Rules* rules) except -1:
    cdef const uint32_t[::1] table = character_table(language)
    cdef uint64_t after
    cdef Token token
    cdef int at
    composed = compositions(language)
    if max(len(language.clitics), len(language.elisions), len(composed)) > MOST_RULES:
        raise BundleError(
            f"a language has at most {MOST_RULES} each of clitics, elisions and accented letters"
        )
    for at in range(table.shape[0]):
        rules.characters[at] = table[at]
    plain = range(ord("a"), ord("z") + 1)
    rules.plain_letters = len(plain) * all([table[at] == at << 8 | LETTER for at in plain])
    rules.plain_capitals = all(
        [table[ord(chr(at).upper())] == at << 8 | LETTER | CAPITAL for at in plain]
    )
    tabulate_letters(rules)
    rules.ordinal_digits = language.ordinal_digits
    rules.stop_before_small = language.stop_before_small
    rules.caseless, rules.unspaced = language.caseless, language.unspaced
    rules.composition_count = len(composed)
    for at, (letter, accent, whole) in enumerate(composed):
        rules.compositions[at] = Composition(ord(letter), ord(accent), ord(whole))
    rules.elision_count = len(language.elisions)
    for at, elision in enumerate(language.elisions):
        read_whole(rules, elision.removesuffix("'"), &token)
        rules.elisions[at] = token.form
    rules.clitic_count = len(language.clitics)
    for at, clitic in enumerate(language.clitics):
        before, _, letters = clitic.partition("'")
        after = 0
        for letter in letters:
            after = absorb(after, describe(rules.characters, ord(letter)) >> 8)
        rules.clitics[at] = Clitic(after, suffix_of(before))
    return 0


cdef void read_whole(const Rules* rules, str word, Token* token) except *:
    cdef Text text = text_of(<PyObject*>word)
    if text.unit == 1:
        read_run(rules, <uint8_t*>text.units, 0, text.length, True, token)
    elif text.unit == 2:
        read_run(rules, <uint16_t*>text.units, 0, text.length, True, token)
    else:
        read_run(rules, <uint32_t*>text.units, 0, text.length, True, token)


cdef inline Py_ssize_t scan_text(
    const Rules* rules, Text text, Token* tokens, Py_ssize_t most
) noexcept nogil:
    if text.unit == 1:
        return scan(rules, <uint8_t*>text.units, text.length, tokens, most)
    if text.unit == 2:
        return scan(rules, <uint16_t*>text.units, text.length, tokens, most)
    return scan(rules, <uint32_t*>text.units, text.length, tokens, most)


cdef inline Py_ssize_t room_for(Text text, Py_ssize_t most_tokens) noexcept nogil:
    return min(text.length - 2, most_tokens) + 2


cdef class FormHasher:
    """Gives Token.form of each word, taken as one token. Making one takes milliseconds."""

    cdef Rules rules

    def __init__(self, language):
        compile_rules(language, &self.rules)

    def hashes(self, words):
        cdef Token token
        forms = np.empty(len(words), dtype=np.uint32)
        for index, word in enumerate(words):
            read_whole(&self.rules, <str?>word, &token)
            forms[index] = token.form
        return forms


def hash_forms(words, language=ENGLISH):
    return FormHasher(language).hashes(words)


cdef inline uint32_t ending_form(uint32_t suffix, int letters, bint capital) noexcept nogil:
    """The key of an ending's class, which shares the table of forms."""
    # The mask keeps a byte for each letter: for two it is 0x0000FFFF, so "king" leaves "ng".
    suffix &= <uint32_t>-1 >> 8 * (4 - letters)
    return digest(absorb(absorb(0, NO_CHARACTER + capital), suffix))


cdef inline uint16_t word_class(const Token* token) noexcept nogil:
    if token.shape & Shape.NUMBER:
        return Reserved.ANY_NUMBER
    if not token.shape & Shape.WORD:
        return Reserved.ANY_ADDRESS if token.shape & Shape.ADDRESS else Reserved.ANY_SYMBOL
    if token.shape & Shape.CAPITALISED:
        return Reserved.RARE_NAME
    if token.listed & (Listed.DICTIONARY | Listed.RARE):
        return Reserved.RARE_WORD
    return Reserved.UNKNOWN_WORD


cdef class Tokeniser:
    cdef object storage
    cdef Entry* entries
    cdef uint32_t mask
    cdef Rules rules
    cdef int longest_ending
    cdef uint16_t loan
    cdef object clitics

    def __init__(self, lexicon):
        cdef const uint32_t[::1] forms = lexicon.forms
        cdef const uint16_t[::1] words = lexicon.form_words, flags = lexicon.form_flags
        cdef Py_ssize_t index
        cdef int known
        cdef uint32_t form
        compile_rules(lexicon.language, &self.rules)
        self.clitics = frozenset(lexicon.language.clitics)
        self.loan = lexicon.loan
        self.mask = (1 << (2 * (len(forms) + len(lexicon.ending_classes)) + 1).bit_length()) - 1
        self.storage = np.zeros((self.mask + 1) * sizeof(Entry), dtype=np.uint8)
        cdef uint8_t[::1] raw = self.storage
        self.entries = <Entry*>&raw[0]
        # Vocabulary words go in first, so that the common lookups seldom probe twice.
        for known in range(1, -1, -1):
            for index in range(forms.shape[0]):
                if (words[index] != 0) == known:
                    self.find(forms[index])[0] = Entry(forms[index], words[index], flags[index])
        for (ending, capital), word in lexicon.ending_classes.items():
            form = ending_form(suffix_of(ending), len(ending), capital)
            self.find(form)[0] = Entry(form, word, 0)
            self.longest_ending = max(self.longest_ending, len(ending))

    cdef inline Entry* find(self, uint32_t form) noexcept nogil:
        cdef uint32_t slot = form & self.mask
        while self.entries[slot].form != form and self.entries[slot].form:
            slot = (slot + 1) & self.mask
        return self.entries + slot

    cdef uint16_t back_off(self, const Token* token) noexcept nogil:
        """The class of a token outside the vocabulary: by its longest listed ending, if any."""
        cdef bint capital = token.shape & Shape.CAPITALISED != 0
        cdef int letters = min(self.longest_ending, <int>(token.end - token.start) - 1)
        cdef uint16_t word
        if token.shape & (Shape.WORD | Shape.NON_LATIN | Shape.HAS_DIGIT) == Shape.WORD:
            while letters > 0:
                word = self.find(ending_form(token.suffix, letters, capital)).word
                if word:
                    return word
                letters -= 1
        return word_class(token)

    cdef void look_up(self, Token* tokens, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t index
        cdef Entry* entry
        for index in range(min(count, <Py_ssize_t>LOOKAHEAD)):
            __builtin_prefetch(self.entries + (tokens[index].form & self.mask))
        for index in range(count):
            if index + LOOKAHEAD < count:
                __builtin_prefetch(self.entries + (tokens[index + LOOKAHEAD].form & self.mask))
            entry = self.find(tokens[index].form)
            tokens[index].listed = entry.listed
            tokens[index].word = entry.word if entry.word else self.back_off(tokens + index)
        if self.rules.caseless:
            level_words(tokens, tokens + count, self.loan, Shape.UNSPACED * self.rules.unspaced)
            mark_openings(tokens, tokens + count)

    def analyse(
        self, texts, Py_ssize_t most_tokens=MAX_CHARACTERS, Py_ssize_t most_sentences=MAX_CHARACTERS
    ):
        """Tokens and sentences of a batch of strings. The GIL is released for the whole batch.

        A text with more than either limit raises TextTooLarge, before it takes more memory.
        """
        if min(most_tokens, most_sentences) < 0:
            raise ValueError("a limit cannot be negative")
        if self.rules.unspaced:
            # A token then takes three bytes of UTF-8 in place of four, and less of the string.
            most_tokens += most_tokens // 3
        texts = tuple(texts)
        cdef Py_ssize_t count = len(texts), characters = 0, most_room = 1, room = 1, index
        cdef Py_ssize_t token_count = 0, sentence_count = 0, first, added
        cdef Text text
        for index in range(count):
            if not isinstance(texts[index], str):
                raise TypeError(f"expected str, got {type(texts[index]).__name__}")
            characters += str.__len__(texts[index])
            added = room_for(text_at(<PyObject*>texts, index), most_tokens)
            most_room, room = most_room + added, max(room, added)
        if characters >= MAX_CHARACTERS:
            raise ValueError(f"a batch holds under {MAX_CHARACTERS} characters")
        # The allocator reuses this much from batch to batch. Room for the worst case comes as
        # new pages, which must be cleared, though those that are never written take no memory.
        room = min(room + characters // USUAL_CHARACTERS_A_TOKEN, most_room)
        documents = np.empty((count, 2), dtype=np.int32)
        cdef int32_t[:, ::1] bounds = documents
        cdef Analysis out = Analysis(texts, np.empty(room, TOKEN), np.empty(most_room, SENTENCE), documents)
        with nogil:
            for index in range(count):
                text, first = text_at(<PyObject*>texts, index), token_count
                if first + room_for(text, most_tokens) > out.token_count:
                    with gil:
                        tokens = np.empty(most_room, TOKEN)
                        tokens[:first] = out.tokens[:first]
                        out = Analysis(texts, tokens, out.sentences, documents)
                added = scan_text(&self.rules, text, out.token + first, most_tokens)
                if added > most_tokens:
                    raise TextTooLarge(index, most_tokens, "tokens")
                self.look_up(out.token + first, added)
                token_count += added
                added = split(
                    &self.rules, out.token, first, &token_count, index,
                    out.sentence + sentence_count, most_sentences,
                )
                if added > most_sentences:
                    raise TextTooLarge(index, most_sentences, "sentences")
                bounds[index, 0], bounds[index, 1] = sentence_count, sentence_count + added
                sentence_count += added
        return Analysis(texts, out.tokens[:token_count], out.sentences[:sentence_count], documents)

    def analyse_tokenised(self, documents):
        """The same from a treebank's own tokens and sentences, joined by single spaces."""
        documents = [
            [words for words in document if words] for document in documents
        ]
        ends = np.cumsum([0] + [len(document) for document in documents], dtype=np.int32)
        cdef Analysis analysis = Analysis(
            tuple(" ".join(" ".join(words) for words in document) for document in documents),
            np.zeros(sum(len(words) for document in documents for words in document), TOKEN),
            np.zeros(ends[len(documents)], SENTENCE),
            np.stack([ends[:len(documents)], ends[1:]], axis=1),
        )
        cdef Token* token = analysis.token
        cdef Sentence* sentence = analysis.sentence
        cdef uint32_t offset
        for index, document in enumerate(documents):
            offset = 0
            for words in document:
                sentence.first = token - analysis.token
                for word in words:
                    read_whole(&self.rules, word, token)
                    token.start, token.end = offset, offset + len(word)
                    offset = token.end + 1
                    if word.lower().replace("’", "'") in self.clitics:
                        token.shape = Shape.WORD | Shape.CLITIC | Shape.JOINED
                    elif "://" in word or "@" in word[1:]:
                        token.shape = Shape.SYMBOL | Shape.ADDRESS
                    token += 1
                sentence.end, sentence.document = token - analysis.token, index
                sentence.ending = Ending.TERMINATED if is_stop(token - 1) else Ending.LINE_END
                sentence += 1
        self.look_up(analysis.token, analysis.token_count)
        return analysis
