"""Rates of grammar, usage and spelling errors, standing in for e-rater's."""

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport WORD, Analysis, Token
from stream_app.analysis.syntax.codes cimport (
    EVEN_ODDS, MISTAKE_COUNT, NO_MISTAKE, STEPS_PER_LOGIT,
)

from stream_app.analysis.syntax.arrays import check_fill
from stream_app.analysis.syntax.codes import ERROR_KINDS

NAMES = (
    *[f"error_{kind}" for kind in ERROR_KINDS[1:]],
    "error_total",
    "error_unattested",
    "error_expected",
    "error_doubt",
)

cdef float CHANCE[256]
CHANCE = [1 / (1 + exp((EVEN_ODDS - doubt) / <double>STEPS_PER_LOGIT)) for doubt in range(256)]


cdef struct Tally:
    int64_t kinds[MISTAKE_COUNT]
    int64_t tokens, words, errors
    int64_t unattested    # errors that end no three words known to the base model
    int64_t doubt
    double expected


cdef void _count(const Token* token, Py_ssize_t length, Tally* tally) noexcept nogil:
    cdef int64_t words = 0, doubt = 0
    cdef double expected = 0
    cdef Py_ssize_t at
    for at in range(length):
        words += token[at].shape & WORD
        doubt += token[at].doubt
        expected += CHANCE[token[at].doubt]
        if token[at].error != NO_MISTAKE:
            tally.kinds[token[at].error] += 1
            tally.errors += 1
            tally.unattested += token[at].order < 3
    tally.tokens, tally.words, tally.doubt, tally.expected = length, words, doubt, expected


cdef void _write(const Tally* tally, float[:] row) noexcept nogil:
    cdef double words = max(tally.words, 1), tokens = max(tally.tokens, 1)
    cdef int kind
    for kind in range(1, MISTAKE_COUNT):
        row[kind - 1] = tally.kinds[kind] / words
    row[MISTAKE_COUNT - 1] = tally.errors / words
    row[<int>MISTAKE_COUNT] = tally.unattested / words
    row[MISTAKE_COUNT + 1] = tally.expected / tokens
    row[MISTAKE_COUNT + 2] = (tally.doubt / tokens - EVEN_ODDS) / STEPS_PER_LOGIT


cdef class GrammarFeatures:
    """Reads what `ErrorFinder.annotate` filled."""

    names = NAMES

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis.sentence_count, np.asarray(ranges), np.shape(out), len(NAMES))
        cdef Tally tally
        cdef Py_ssize_t row, first, end
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                first = analysis.sentence[ranges[row, 0]].first
                end = analysis.sentence[ranges[row, 1] - 1].end
                _count(analysis.token + first, end - first, &tally)
                _write(&tally, out[row])
