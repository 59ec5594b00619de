"""Rates of grammar, usage and spelling errors, standing in for e-rater's."""

from libc.math cimport exp
from libc.stdint cimport int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport WORD, Sentence, Token
from stream_app.analysis.syntax.codes cimport EVEN_ODDS, MISTAKE_COUNT, NO_MISTAKE, STEPS_PER_LOGIT
from stream_app.features.compiled cimport CompiledGroup
from stream_app.features.row cimport Row, put
from stream_app.features.tally cimport rate

from stream_app.analysis.syntax.codes import ERROR_KINDS

cdef float CHANCE[256]
CHANCE = [1 / (1 + exp((EVEN_ODDS - log_odds) / <double>STEPS_PER_LOGIT)) for log_odds in range(256)]


cdef class GrammarFeatures(CompiledGroup):
    """It reads what `ErrorFinder.annotate` filled."""

    def __init__(self):
        super().__init__(ERROR_KINDS[1:])

    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil:
        cdef int64_t kinds[MISTAKE_COUNT]
        cdef int64_t words = 0, errors = 0, unattested = 0, log_odds = 0, at
        cdef int64_t first = sentences[0].first if size else 0, end = sentences[size - 1].end if size else 0
        cdef double expected = 0
        memset(kinds, 0, sizeof(kinds))
        for at in range(first, end):
            words += tokens[at].shape & WORD
            log_odds += tokens[at].error_odds
            expected += CHANCE[tokens[at].error_odds]
            if tokens[at].error != NO_MISTAKE:
                kinds[tokens[at].error] += 1
                errors += 1
                unattested += tokens[at].order < 3  # It ends no trigram of the base model.
        for at in range(1, MISTAKE_COUNT):
            put(&row, "error_{}", rate(kinds[at], words))
        put(&row, "error_total", rate(errors, words))
        put(&row, "error_unattested", rate(unattested, words))
        put(&row, "error_expected", rate(expected, end - first))
        put(&row, "error_doubt", (rate(log_odds, end - first) - EVEN_ODDS) / STEPS_PER_LOGIT)
