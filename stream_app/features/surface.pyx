"""What shows without knowing a word: kinds of characters, case, and the shape of sentences."""

from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport Analysis, Ending, Sentence, Shape, Token
from stream_app.features.tally cimport rate

import numpy as np

from stream_app.analysis.syntax.arrays import check_fill

cpdef enum:
    LONG_WORD = 18
    # Past this many words, length says nothing more about how far to trust the other features.
    AMPLE_WORDS = 100
    UNUSUAL = (
        Shape.UPPER | Shape.MIXED_CASE | Shape.HAS_DIGIT | Shape.NON_LATIN | Shape.ACCENTED
        | Shape.SYMBOL | Shape.NUMBER
    )

NAMES = (
    "surface_length",
    "surface_word_length",
    "surface_long_words",
    "surface_capitalised",
    "surface_upper",
    "surface_mixed_case",
    "surface_letters_with_digits",
    "surface_other_script",
    "surface_accented",
    "surface_numbers",
    "surface_symbols",
    "surface_addresses",
    "surface_punctuation",
    "surface_commas",
    "surface_colons_and_brackets",
    "surface_loose_marks",
    "surface_glued_words",
    "surface_broken_words",
    "sentences_tiny",
    "sentences_short_unended",
    "sentences_unended",
    "sentences_long",
    "sentences_endless",
    "sentences_small_opening",
    "sentences_prose",
    "sentences_title_case",
    "sentences_unended_count",
    "sentences_unended_runs",
    "sentences_log_length",
    "sentences_stutter",
)

cdef struct Tally:
    int64_t sentences, tokens, words, letters, long_words, capitalised, upper, mixed, with_digits
    int64_t other_script, accented, numbers, symbols, addresses, marks, commas, brackets, loose
    int64_t glued, broken, tiny, short_unended, unended, long, endless, small_opening, prose
    int64_t title_case, unended_count, unended_runs, stutter, was_unended
    double log_length


cdef inline void count_unusual(unsigned shape, Tally* tally) noexcept nogil:
    tally.upper += (shape & Shape.UPPER) != 0
    tally.mixed += (shape & Shape.MIXED_CASE) != 0
    tally.with_digits += (shape & Shape.HAS_DIGIT) != 0
    tally.other_script += (shape & Shape.NON_LATIN) != 0
    tally.accented += (shape & Shape.ACCENTED) != 0
    tally.numbers += (shape & Shape.NUMBER) != 0
    tally.symbols += (shape & Shape.SYMBOL) != 0
    tally.addresses += (shape & Shape.ADDRESS) != 0


cdef inline void count_mark(const Token* token, const Token* last, Tally* tally) noexcept nogil:
    cdef unsigned mark = token.suffix & 0xFF
    cdef unsigned pause = (mark == c',') | (mark == c'.') | (mark == c';')
    tally.marks += 1
    tally.commas += mark == c','
    tally.brackets += (mark == c':') | (mark == c'(') | (mark == c'[')
    tally.loose += pause & ((token.shape & Shape.JOINED) == 0)
    if token < last and token[1].shape & Shape.WORD and token.shape & Shape.JOINED:
        tally.glued += pause & ((token[1].shape & Shape.JOINED) != 0) & (
            token[1].end - token[1].start > 1
        )
        tally.broken += (token.suffix == c'-') & ((token[1].shape & Shape.JOINED) == 0)


cdef void count(const Token* token, int length, int ending, Tally* tally) noexcept nogil:
    cdef int at, words = 0, capitalised = 0, stutter = 0
    cdef int64_t letters = 0
    cdef unsigned shape, size, word, last_form = 0
    for at in range(length):
        shape = token[at].shape
        word = shape & Shape.WORD
        size = (token[at].end - token[at].start) & -word
        words += word
        letters += size
        capitalised += (shape & Shape.CAPITALISED) != 0
        stutter += word & (token[at].form == last_form)
        last_form = token[at].form
        if size >= LONG_WORD:
            tally.long_words += size
        if shape & UNUSUAL:
            count_unusual(shape, tally)
        elif shape & Shape.PUNCTUATION:
            count_mark(token + at, token + length - 1, tally)
    cdef int unended = (ending & Ending.TERMINATED) == 0
    cdef int small_opening = token.shape & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD
    cdef int title_case = 2 * capitalised > words
    tally.sentences += 1
    tally.tokens += length
    tally.words += words
    tally.letters += letters
    tally.capitalised += capitalised
    tally.stutter += stutter
    tally.tiny += length * (words <= 3)
    tally.short_unended += length * (unended & (words <= 8))
    tally.unended += length * unended
    tally.long += length * (words > 45)
    tally.endless += length * (words > 80)
    tally.small_opening += length * small_opening
    tally.prose += length * ((words >= 6) & ((unended | small_opening | title_case) ^ 1))
    tally.title_case += length * title_case
    tally.unended_count += unended
    tally.unended_runs += length * (unended & tally.was_unended)
    tally.was_unended = unended
    tally.log_length += length * log2(length)


cdef void write(const Tally* tally, float[:] row) noexcept nogil:
    row[0] = log2(1 + min(tally.words, <int64_t>AMPLE_WORDS))
    row[1] = min(rate(tally.letters, tally.words), <double>LONG_WORD)
    row[2] = rate(tally.long_words, tally.letters)
    row[3] = rate(tally.capitalised, tally.words)
    row[4] = rate(tally.upper, tally.words)
    row[5] = rate(tally.mixed, tally.words)
    row[6] = rate(tally.with_digits, tally.words)
    row[7] = rate(tally.other_script, tally.words)
    row[8] = rate(tally.accented, tally.words)
    row[9] = rate(tally.numbers, tally.tokens)
    row[10] = rate(tally.symbols, tally.tokens)
    row[11] = rate(tally.addresses, tally.tokens)
    row[12] = rate(tally.marks, tally.tokens)
    row[13] = rate(tally.commas, tally.tokens)
    row[14] = rate(tally.brackets, tally.tokens)
    row[15] = rate(tally.loose, tally.tokens)
    row[16] = rate(tally.glued, tally.tokens)
    row[17] = rate(tally.broken, tally.tokens)
    row[18] = rate(tally.tiny, tally.tokens)
    row[19] = rate(tally.short_unended, tally.tokens)
    row[20] = rate(tally.unended, tally.tokens)
    row[21] = rate(tally.long, tally.tokens)
    row[22] = rate(tally.endless, tally.tokens)
    row[23] = rate(tally.small_opening, tally.tokens)
    row[24] = rate(tally.prose, tally.tokens)
    row[25] = rate(tally.title_case, tally.tokens)
    row[26] = rate(tally.unended_count, tally.sentences)
    row[27] = rate(tally.unended_runs, tally.tokens)
    row[28] = rate(tally.log_length, tally.tokens)
    row[29] = rate(tally.stutter, tally.words)


cdef class SurfaceFeatures:
    names = NAMES

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis.sentence_count, np.asarray(ranges), np.shape(out), len(NAMES))
        cdef const Sentence* sentence
        cdef Tally tally
        cdef Py_ssize_t row, index
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                for index in range(ranges[row, 0], ranges[row, 1]):
                    sentence = analysis.sentence + index
                    count(analysis.token + sentence.first, sentence.end - sentence.first, sentence.ending, &tally)
                write(&tally, out[row])
