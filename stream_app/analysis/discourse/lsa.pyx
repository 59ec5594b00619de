"""Latent semantic analysis (LSA): a sentence's topic as a direction in a space of words."""

import numpy as np

from libc.math cimport sqrtf
from libc.string cimport memset

from stream_app.analysis.discourse.kernels cimport AXES, add_weighted, dot_with_earlier
from stream_app.analysis.layout cimport MAX_SENTENCE_TOKENS, Analysis
from stream_app.analysis.simd cimport __builtin_prefetch

from stream_app.analysis.arrays import checked

# The word tables cover every possible id, so that no token can lead outside them.
WORD_IDS = 1 << 16

assert <int>AXES == <int>DIMENSIONS, "kernels.h has other sizes"


cdef class LsaSpace:
    """`stems` joins a word's inflections; `rows` is its row of `vectors`, or -1 for none.

    `weights` says how much a word tells about a topic, and is 0 for a function word.
    """

    def __init__(self, arrays):
        vectors = checked(arrays, "vectors", np.int8, (None, DIMENSIONS))
        self.vectors = vectors
        self.stems = checked(arrays, "stems", np.uint16, (WORD_IDS,))
        self.rows = checked(arrays, "rows", np.int32, (WORD_IDS,), -1, len(vectors) - 1)
        self.weights = checked(arrays, "weights", np.float32, (WORD_IDS,), 0, 1)

    def embed(self, Analysis analysis not None):
        """Gives each sentence a vector, which is all zeros if it has no word of the space."""
        vectors = np.empty((analysis.sentence_count, DIMENSIONS), np.int16)
        cdef int16_t[:, ::1] out = vectors
        cdef Py_ssize_t index, first, end
        with nogil:
            for index in range(analysis.sentence_count):
                first, end = analysis.sentence[index].first, analysis.sentence[index].end
                self.embed_tokens(analysis.token + first, analysis.token + end, &out[index, 0])
        return vectors

    cdef void embed_tokens(self, const Token* token, const Token* end, int16_t* out) noexcept nogil:
        cdef int32_t total[DIMENSIONS]
        cdef const int8_t* rows[<int>MAX_SENTENCE_TOKENS]
        cdef int16_t weights[<int>MAX_SENTENCE_TOKENS]
        cdef int axis, count = 0
        cdef long long squares = 0
        cdef float scale = 0
        end = min(end, token + MAX_SENTENCE_TOKENS)
        while token < end:
            if self.rows[token.word] >= 0:
                rows[count] = &self.vectors[self.rows[token.word], 0]
                weights[count] = <int16_t>(self.weights[token.word] * 255)
                __builtin_prefetch(rows[count])
                __builtin_prefetch(rows[count] + DIMENSIONS // 2)
                count += 1
            token += 1
        memset(total, 0, sizeof(total))
        add_weighted(total, rows, weights, count)
        for axis in range(DIMENSIONS):
            squares += <long long>total[axis] * total[axis]
        if squares:
            scale = UNIT_LENGTH / sqrtf(squares)
        for axis in range(DIMENSIONS):
            out[axis] = <int16_t>(total[axis] * scale)


def similarities(Analysis analysis not None, const int16_t[:, ::1] vectors not None, int reach):
    """Gives cosines (sentences, reach) with the sentence 1, 2, ... before; 0 outside the document."""
    if vectors.shape[0] != analysis.sentence_count or vectors.shape[1] != DIMENSIONS:
        raise ValueError("the vectors are not those of this analysis")
    cosines = np.zeros((analysis.sentence_count, reach), np.float32, order="F")
    cdef float[:, :] out = cosines
    cdef int32_t[::1] dots = np.empty(reach + 1, np.int32)
    cdef Py_ssize_t index
    cdef int lag, lags
    with nogil:
        for index in range(analysis.sentence_count):
            lags = earlier_sentences(analysis.sentence, index, reach)
            dot_with_earlier(&vectors[index, 0], lags, &dots[0])
            for lag in range(lags):
                out[index, lag] = as_cosine(dots[lag])
    return cosines
