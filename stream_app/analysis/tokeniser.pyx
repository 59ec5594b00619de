"""Texts to an Analysis: scan once, look each token up once, split sentences."""

from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from stream_app.analysis.layout cimport (
    Analysis, Ending, Listed, Reserved, Sentence, Shape, Token,
)
from stream_app.analysis.scanning cimport read_run, scan
from stream_app.analysis.sentences cimport is_stop, split

import numpy as np

from stream_app.analysis.characters import character_table
from stream_app.analysis.layout import SENTENCE, TOKEN

cdef extern from "Python.h":
    int PyUnicode_KIND(object)
    void* PyUnicode_DATA(object)
    Py_ssize_t PyUnicode_GetLength(object) except -1

cdef extern from * nogil:
    void __builtin_prefetch(const void*)

cdef enum:
    LOOKAHEAD = 16
    MAX_CHARACTERS = 0x7FFFFFFF

cdef struct Text:
    void* units
    Py_ssize_t length
    int width

cdef struct Entry:
    uint32_t form
    uint16_t word
    uint16_t listed

cdef const uint32_t[::1] CHARACTERS = character_table()


cdef Text view(text) except *:
    cdef Py_ssize_t length = PyUnicode_GetLength(text)
    return Text(PyUnicode_DATA(text), length, PyUnicode_KIND(text))


cdef void read_whole(str word, Token* token) except *:
    cdef Text text = view(word)
    if text.width == 1:
        read_run(&CHARACTERS[0], <uint8_t*>text.units, 0, text.length, True, token)
    elif text.width == 2:
        read_run(&CHARACTERS[0], <uint16_t*>text.units, 0, text.length, True, token)
    else:
        read_run(&CHARACTERS[0], <uint32_t*>text.units, 0, text.length, True, token)


def hash_forms(words):
    """Token.form of each word, taken as one token."""
    cdef Token token
    forms = np.empty(len(words), dtype=np.uint32)
    for index, word in enumerate(words):
        read_whole(word, &token)
        forms[index] = token.form
    return forms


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

    def __init__(self, lexicon):
        cdef const uint32_t[::1] forms = lexicon.forms
        cdef const uint16_t[::1] words = lexicon.form_words, flags = lexicon.form_flags
        cdef Py_ssize_t index
        cdef int known
        self.mask = (1 << (2 * len(forms) + 1).bit_length()) - 1
        self.storage = np.zeros((self.mask + 1) * sizeof(Entry), dtype=np.uint8)
        cdef uint8_t[::1] raw = self.storage
        self.entries = <Entry*>&raw[0]
        # Vocabulary words go in first, so that the common lookups seldom probe twice.
        for known in range(1, -1, -1):
            for index in range(forms.shape[0]):
                if (words[index] != 0) == known:
                    self.find(forms[index])[0] = Entry(forms[index], words[index], flags[index])

    cdef inline Entry* find(self, uint32_t form) noexcept nogil:
        cdef uint32_t slot = form & self.mask
        while self.entries[slot].form != form and self.entries[slot].form:
            slot = (slot + 1) & self.mask
        return self.entries + slot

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
            tokens[index].word = entry.word if entry.word else word_class(tokens + index)

    def analyse(self, texts):
        """Tokens and sentences of a batch of strings. The GIL is released for the whole batch."""
        texts = tuple(texts)
        cdef Py_ssize_t count = len(texts), characters = 0, index
        cdef Py_ssize_t token_count = 0, sentence_count = 0, first
        cdef Text* views = <Text*>PyMem_RawMalloc((count + 1) * sizeof(Text))
        cdef Text* text
        cdef const uint32_t* table = &CHARACTERS[0]
        cdef uint8_t[::1] token_bytes, sentence_bytes
        cdef int32_t[:, ::1] bounds
        cdef Token* tokens
        cdef Sentence* sentences
        if not views:
            raise MemoryError
        try:
            for index in range(count):
                if not isinstance(texts[index], str):
                    raise TypeError(f"expected str, got {type(texts[index]).__name__}")
                views[index] = view(texts[index])
                characters += views[index].length
            if characters >= MAX_CHARACTERS:
                raise ValueError(f"a batch holds under {MAX_CHARACTERS} characters")
            # Room for the worst case; pages that are never written take no memory.
            token_room = np.empty((characters + 1) * sizeof(Token), dtype=np.uint8)
            sentence_room = np.empty((characters + 1) * sizeof(Sentence), dtype=np.uint8)
            documents = np.empty((count, 2), dtype=np.int32)
            token_bytes, sentence_bytes, bounds = token_room, sentence_room, documents
            tokens, sentences = <Token*>&token_bytes[0], <Sentence*>&sentence_bytes[0]
            with nogil:
                for index in range(count):
                    text, first = views + index, token_count
                    if text.width == 1:
                        token_count += scan(table, <uint8_t*>text.units, text.length, tokens + first)
                    elif text.width == 2:
                        token_count += scan(table, <uint16_t*>text.units, text.length, tokens + first)
                    else:
                        token_count += scan(table, <uint32_t*>text.units, text.length, tokens + first)
                    self.look_up(tokens + first, token_count - first)
                    bounds[index, 0] = sentence_count
                    sentence_count += split(
                        tokens, first, &token_count, index, sentences + sentence_count
                    )
                    bounds[index, 1] = sentence_count
        finally:
            PyMem_RawFree(views)
        return Analysis(
            texts,
            token_room.view(TOKEN)[:token_count],
            sentence_room.view(SENTENCE)[:sentence_count],
            documents,
        )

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
                    read_whole(word, token)
                    token.start, token.end = offset, offset + len(word)
                    offset = token.end + 1
                    if word.lower().replace("’", "'") in CLITICS:
                        token.shape = Shape.WORD | Shape.CLITIC | Shape.JOINED
                    elif "://" in word or "@" in word[1:]:
                        token.shape = Shape.SYMBOL | Shape.ADDRESS
                    token += 1
                sentence.end, sentence.document = token - analysis.token, index
                sentence.ending = Ending.TERMINATED if is_stop(token - 1) else Ending.LINE_END
                sentence += 1
        self.look_up(analysis.token, analysis.token_count)
        return analysis


CLITICS = frozenset(("n't", "'s", "'re", "'ve", "'ll", "'d", "'m"))
