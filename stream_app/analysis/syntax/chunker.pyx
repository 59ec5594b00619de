"""A greedy linear chunker over tags and the commonest words."""

import numpy as np

from libc.stdint cimport int8_t, uint8_t, uint32_t

from stream_app.analysis.layout cimport Analysis, Token
from stream_app.analysis.syntax.codes cimport CHUNK_COUNT, NO_TAG, OUTSIDE, TAG_COUNT, continues_chunk
from stream_app.analysis.syntax.rows cimport best_column, frequent

from stream_app.analysis.arrays import aligned_rows, checked


cdef enum:
    COLUMNS = 16
    WORDS = 2048

    THIS_WORD = 0
    WORD_BEFORE = THIS_WORD + WORDS
    TAGS_BEFORE = WORD_BEFORE + WORDS
    TAGS_AFTER = TAGS_BEFORE + TAG_COUNT * TAG_COUNT
    TAGS_AROUND = TAGS_AFTER + TAG_COUNT * TAG_COUNT
    NEXT_TAGS = TAGS_AROUND + TAG_COUNT * TAG_COUNT
    CHUNK_AND_TAG = NEXT_TAGS + TAG_COUNT * TAG_COUNT
    ROWS = CHUNK_AND_TAG + CHUNK_COUNT * TAG_COUNT
    FEATURES = 7

# The shape of each feature's table, in the order of the rows.
TABLES = ((WORDS,), (WORDS,), *[(TAG_COUNT, TAG_COUNT)] * 4, (CHUNK_COUNT, TAG_COUNT))

# By the chunk before and the best column: only an open chunk of its own type can be continued.
cdef uint8_t ALLOWED[CHUNK_COUNT][COLUMNS]
ALLOWED = [
    [chunk - (continues_chunk(chunk) and before not in (chunk, chunk - 1)) for chunk in range(COLUMNS)]
    for before in range(CHUNK_COUNT)
]


cdef inline void _features(
    const Token* token, Py_ssize_t at, Py_ssize_t count, unsigned chunk, uint32_t* rows
) noexcept nogil:
    cdef unsigned tag = token[at].tag
    cdef unsigned before = token[at - 1].tag if at else NO_TAG
    cdef unsigned after = token[at + 1].tag if at + 1 < count else NO_TAG
    cdef unsigned second = token[at + 2].tag if at + 2 < count else NO_TAG
    rows[0] = THIS_WORD + frequent(token[at].word, WORDS)
    rows[1] = WORD_BEFORE + (frequent(token[at - 1].word, WORDS) if at else 0)
    rows[2] = TAGS_BEFORE + before * TAG_COUNT + tag
    rows[3] = TAGS_AFTER + tag * TAG_COUNT + after
    rows[4] = TAGS_AROUND + before * TAG_COUNT + after
    rows[5] = NEXT_TAGS + after * TAG_COUNT + second
    rows[6] = CHUNK_AND_TAG + chunk * TAG_COUNT + tag


cdef class Chunker:
    cdef const int8_t[:, ::1] weights

    def __init__(self, arrays):
        self.weights = aligned_rows(checked(arrays, "chunk_weights", np.int8, (ROWS, CHUNK_COUNT)), COLUMNS)

    def annotate(self, Analysis analysis not None):
        cdef const int8_t* weights = &self.weights[0, 0]
        cdef const int8_t* chosen[FEATURES]
        cdef uint32_t rows[FEATURES]
        cdef Token* token
        cdef unsigned chunk
        cdef Py_ssize_t index, count, at, feature
        with nogil:
            for index in range(analysis.sentence_count):
                token = analysis.token + analysis.sentence[index].first
                count = analysis.sentence[index].end - analysis.sentence[index].first
                chunk = OUTSIDE
                for at in range(count):
                    _features(token, at, count, chunk, rows)
                    for feature in range(FEATURES):
                        chosen[feature] = weights + rows[feature] * COLUMNS
                    chunk = ALLOWED[chunk][best_column(chosen, FEATURES, COLUMNS)]
                    token[at].chunk = chunk


def features(Analysis analysis not None):
    """Gives training each token's rows, from the tags and chunks that the analysis holds now."""
    cdef uint32_t[:, ::1] rows = np.empty((analysis.token_count, FEATURES), np.uint32)
    cdef Token* token
    cdef unsigned before
    cdef Py_ssize_t index, first, count, at
    for index in range(analysis.sentence_count):
        first = analysis.sentence[index].first
        count = analysis.sentence[index].end - first
        token = analysis.token + first
        for at in range(count):
            before = token[at - 1].chunk if at else OUTSIDE
            _features(token, at, count, before, &rows[first + at, 0])
    return np.asarray(rows)
