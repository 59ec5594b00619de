"""Section 5.3 of Kate et al., and finer kinds of known and unknown words. All are shares of words."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.lanes cimport add_rows
from stream_app.analysis.layout cimport Analysis, Listed, Shape, Token
from stream_app.features.row cimport Row, filling, naming, put
from stream_app.features.tally cimport rate

import numpy as np

from stream_app.analysis.characters import suffix_of
from stream_app.analysis.lexicon import MAX_WORDS
from stream_app.features.group import check_fill

cdef enum:
    KNOWN = Listed.DICTIONARY | Listed.RARE | Listed.NAME
    ENDING_BITS = 18
    CHUNK = 256

cdef struct Tally:
    int64_t words, function, known, closed, common, unknown_small, unknown_capitalised
    int64_t odd_ending, obscure, stray, small_name, common_capitalised


cdef inline uint32_t ending_slot(uint32_t suffix) noexcept nogil:
    cdef uint32_t golden_ratio = 0x9E3779B1u
    return (suffix * golden_ratio) >> (32 - ENDING_BITS)


cdef inline void count(
    const Token* token, const uint8_t* endings, const uint8_t* classes, Tally* tally
) noexcept nogil:
    cdef unsigned listed = token.listed, shape = token.shape
    cdef unsigned word = shape & Shape.WORD
    cdef unsigned small = (shape & (Shape.WORD | Shape.CAPITALISED)) == Shape.WORD
    tally.words += word
    tally.function += (listed & Listed.FUNCTION) != 0
    tally.closed += (listed & Listed.STOP) != 0
    tally.common += (listed & Listed.COMMON) != 0
    tally.known += word & ((listed & KNOWN) != 0)
    tally.common_capitalised += (
        ((listed & (Listed.COMMON | Listed.NAME)) == Listed.COMMON)
        & ((shape & Shape.CAPITALISED) != 0)
    )
    tally.stray += small & (token.end - token.start <= 2) & ((listed & Listed.STOP) == 0)
    if word & ((listed & Listed.COMMON) == 0):
        tally.small_name += small & ((listed & Listed.PROPER) != 0)
        if classes[token.word] and not listed & Listed.DICTIONARY:
            if listed & KNOWN:
                tally.obscure += small
            else:
                tally.unknown_small += small
                tally.unknown_capitalised += 1 - small
                tally.odd_ending += not endings[ending_slot(token.suffix)]


cdef inline void write(const Tally* tally, Row row) noexcept nogil:
    put(&row, "function_word_ratio", rate(tally.function, tally.words))
    put(&row, "known_word_ratio", rate(tally.known, tally.words))
    put(&row, "words_closed_class", rate(tally.closed, tally.words))
    put(&row, "words_common", rate(tally.common, tally.words))
    put(&row, "words_unknown_small", rate(tally.unknown_small, tally.words))
    put(&row, "words_unknown_capitalised", rate(tally.unknown_capitalised, tally.words))
    put(&row, "words_odd_ending", rate(tally.odd_ending, tally.words))
    put(&row, "words_obscure_small", rate(tally.obscure, tally.words))
    put(&row, "words_stray_short", rate(tally.stray, tally.words))
    put(&row, "words_name_in_small", rate(tally.small_name, tally.words))
    put(&row, "words_common_capitalised", rate(tally.common_capitalised, tally.words))


cdef Tally NOTHING
NAMES = []
write(&NOTHING, naming(NAMES))


cdef class LexicalFeatures:
    cdef const uint8_t[:, ::1] top_words
    cdef uint8_t[::1] endings      # whether a word of the vocabulary ends in these four letters
    cdef uint8_t[::1] classes      # whether an id stands for a class of tokens
    cdef int models
    cdef readonly tuple names

    def __init__(self, genres, top_words, lexicon):
        self.models = len(genres)
        self.names = (*[f"oov_{genre}" for genre in genres], *NAMES)
        classes = np.zeros(MAX_WORDS + 1, dtype=np.uint8)
        classes[lexicon.class_ids] = 1
        self.classes = classes
        top_words = np.pad(top_words, ((0, 0), (0, -len(genres) & 15)))
        top_words[[*lexicon.ending_classes.values()]] = 0
        self.top_words = top_words
        self.endings = np.zeros(1 << ENDING_BITS, dtype=np.uint8)
        unaccented = str.maketrans("", "", lexicon.language.alphabet)
        for ending in {
            word[len(word) - 4:] for word in lexicon.words
            if len(word) > 3 and (word.isascii() or word.translate(unaccented).isascii())
        }:
            self.endings[ending_slot(suffix_of(ending))] = 1

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(self.names))
        cdef int32_t[::1] top = np.empty(self.models, dtype=np.int32)
        cdef uint32_t ids[CHUNK]
        cdef uint32_t last_word = self.top_words.shape[0] - 1
        cdef const uint8_t* endings = &self.endings[0]
        cdef const uint8_t* classes = &self.classes[0]
        cdef const Token* token
        cdef const Token* end
        cdef Tally tally
        cdef Py_ssize_t row, size, at
        cdef int models = self.models
        with nogil:
            for row in range(ranges.shape[0]):
                token = analysis.token + analysis.sentence[ranges[row, 0]].first
                end = analysis.token + analysis.sentence[ranges[row, 1] - 1].end
                memset(&tally, 0, sizeof(tally))
                memset(&top[0], 0, models * sizeof(int32_t))
                while token < end:
                    size = min(end - token, <Py_ssize_t>CHUNK)
                    for at in range(size):
                        count(token + at, endings, classes, &tally)
                        ids[at] = min(<uint32_t>token[at].word, last_word)
                    add_rows(
                        &top[0], models, &self.top_words[0, 0], self.top_words.shape[1], ids, size
                    )
                    token += size
                for at in range(models):
                    out[row, at] = rate(tally.words - top[at], tally.words)
                write(&tally, filling(&out[row, models]))
