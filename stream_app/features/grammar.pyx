"""Rates of grammar, usage and spelling errors, standing in for e-rater's."""

from libc.math cimport exp
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport WORD, Analysis, Token
from stream_app.analysis.syntax.codes cimport (
    EVEN_ODDS, MISTAKE_COUNT, NO_MISTAKE, STEPS_PER_LOGIT,
)
from stream_app.features.row cimport Row, filling, naming, put

from stream_app.analysis.syntax.codes import ERROR_KINDS
from stream_app.features.group import check_fill, labelled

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


cdef inline void _write(const Tally* tally, Row row) noexcept nogil:
    cdef double words = max(tally.words, 1), tokens = max(tally.tokens, 1)
    cdef int kind
    for kind in range(1, MISTAKE_COUNT):
        put(&row, "error_{}", tally.kinds[kind] / words)
    put(&row, "error_total", tally.errors / words)
    put(&row, "error_unattested", tally.unattested / words)
    put(&row, "error_expected", tally.expected / tokens)
    put(&row, "error_doubt", (tally.doubt / tokens - EVEN_ODDS) / STEPS_PER_LOGIT)


cdef Tally NOTHING
NAMES = []
_write(&NOTHING, naming(NAMES))


cdef class GrammarFeatures:
    """Reads what `ErrorFinder.annotate` filled."""

    names = labelled(NAMES, ERROR_KINDS[1:])

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef Tally tally
        cdef Py_ssize_t row, first, end
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                first = analysis.sentence[ranges[row, 0]].first
                end = analysis.sentence[ranges[row, 1] - 1].end
                _count(analysis.token + first, end - first, &tally)
                _write(&tally, filling(&out[row, 0]))
