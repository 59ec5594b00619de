"""Whether neighbouring content words belong together, by their word vectors.

Spun text and bad translation are often grammatical, and use words that have nothing to do with
each other. The mean vector also tells the model the register: shop, science, story.
"""

from libc.math cimport sqrt
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint32_t
from libc.string cimport memcpy, memset

from stream_app.analysis.lanes cimport __builtin_prefetch
from stream_app.analysis.layout cimport (
    MAX_SENTENCE_TOKENS, Analysis, Listed, Reserved, Sentence, Shape, Token,
)
from stream_app.features.row cimport Row, filling, naming, put
from stream_app.features.tally cimport rate

import numpy as np

from stream_app.errors import BundleError
from stream_app.features.group import check_fill, labelled

cpdef enum:
    DIMENSIONS = 64
    UNIT = 120             # the length of every vector
    REGISTERS = 20
    # Dot products under which a word is a stranger to its neighbour, and over which it is kin.
    STRANGER = UNIT * UNIT // 20
    KIN = UNIT * UNIT * 9 // 20

cdef struct Tally:
    int64_t words, pairs, similarity, strangers, kin, unseen, unseen_similarity, unseen_strangers
    int64_t focused, links
    double focus, linkage, last_square
    int16_t last[DIMENSIONS]
    int32_t total[DIMENSIONS]


cdef inline int dot(const int16_t* first, const int16_t* second) noexcept nogil:
    cdef int lane
    cdef unsigned total = 0
    for lane in range(DIMENSIONS):
        total += first[lane] * second[lane]
    return <int>total


cdef inline double mean_similarity(double square, int64_t words) noexcept nogil:
    """Of all pairs of these words, from the squared length of their sum."""
    return rate(square / (UNIT * UNIT) - words, words * (words - 1)) if words > 1 else 0


cdef void count(
    const Token* token, int length, const int8_t* vectors, uint32_t last_word, Tally* tally
) noexcept nogil:
    cdef uint32_t ids[MAX_SENTENCE_TOKENS + 1]
    cdef int places[MAX_SENTENCE_TOKENS + 1]
    cdef int16_t summed[DIMENSIONS]
    cdef int16_t previous[DIMENSIONS]
    cdef int16_t current[DIMENSIONS]
    cdef int words = 0, at, lane, similarity, paired, unseen
    for at in range(min(length, <int>MAX_SENTENCE_TOKENS)):
        ids[words], places[words] = min(<uint32_t>token[at].word, last_word), at
        __builtin_prefetch(vectors + ids[words] * DIMENSIONS)
        words += (
            token[at].shape & Shape.WORD & (token[at].word >= Reserved.FIRST_WORD)
            & ((token[at].listed & Listed.STOP) == 0)
        )
    if not words:
        return
    for lane in range(DIMENSIONS):
        summed[lane] = previous[lane] = vectors[ids[0] * DIMENSIONS + lane]
    for at in range(1, words):
        for lane in range(DIMENSIONS):
            current[lane] = vectors[<size_t>ids[at] * DIMENSIONS + lane]
            summed[lane] += current[lane]
        similarity = dot(current, previous)
        memcpy(previous, current, sizeof(previous))
        paired = ids[at] != ids[at - 1]
        # No n-gram reaches from the one word to the other.
        unseen = paired & (token[places[at]].order <= places[at] - places[at - 1])
        tally.pairs += paired
        tally.similarity += similarity & -paired
        tally.strangers += paired & (similarity < STRANGER)
        tally.kin += paired & (similarity > KIN)
        tally.unseen += unseen
        tally.unseen_similarity += similarity & -unseen
        tally.unseen_strangers += unseen & (similarity < STRANGER)
    cdef double square = dot(summed, summed)
    if words > 1:
        tally.focus += words * mean_similarity(square, words)
        tally.focused += words
    if square > 0 and tally.last_square > 0:
        tally.linkage += dot(summed, tally.last) / sqrt(square * tally.last_square)
        tally.links += 1
    for lane in range(DIMENSIONS):
        tally.total[lane] += summed[lane]
        tally.last[lane] = summed[lane]
    tally.words += words
    tally.last_square = square


cdef inline void write(const Tally* tally, Row row) noexcept nogil:
    cdef double square = 0
    cdef int lane
    for lane in range(DIMENSIONS):
        square += <double>tally.total[lane] * tally.total[lane]
    put(&row, "meaning_neighbours", rate(tally.similarity, tally.pairs) / (UNIT * UNIT))
    put(&row, "meaning_strangers", rate(tally.strangers, tally.pairs))
    put(&row, "meaning_kin", rate(tally.kin, tally.pairs))
    put(
        &row, "meaning_unseen_neighbours",
        rate(tally.unseen_similarity, tally.unseen) / (UNIT * UNIT),
    )
    put(&row, "meaning_unseen_strangers", rate(tally.unseen_strangers, tally.pairs))
    put(&row, "meaning_sentence_focus", rate(tally.focus, tally.focused))
    put(&row, "meaning_sentence_links", rate(tally.linkage, tally.links))
    put(&row, "meaning_focus", mean_similarity(square, tally.words))
    for lane in range(REGISTERS):
        put(&row, "meaning_register_{}", rate(tally.total[lane], tally.words) / UNIT)


cdef Tally NOTHING
NAMES = []
write(&NOTHING, naming(NAMES))


cdef class MeaningFeatures:
    cdef const int8_t[:, ::1] vectors
    names = labelled(NAMES, range(REGISTERS))

    def __init__(self, vectors):
        if vectors.dtype != np.int8 or vectors.shape[1:] != (DIMENSIONS,) or not len(vectors):
            raise BundleError(f"word vectors must be rows of {DIMENSIONS} signed bytes")
        # Each vector on one cache line.
        room = np.empty(vectors.size + DIMENSIONS, dtype=np.int8)
        aligned = room[-room.ctypes.data & (DIMENSIONS - 1):][:vectors.size].reshape(vectors.shape)
        aligned[:] = vectors
        self.vectors = aligned

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef const Sentence* sentence
        cdef Tally tally
        cdef Py_ssize_t row, index
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                for index in range(ranges[row, 0], ranges[row, 1]):
                    sentence = analysis.sentence + index
                    count(
                        analysis.token + sentence.first, sentence.end - sentence.first,
                        &self.vectors[0, 0], self.vectors.shape[0] - 1, &tally,
                    )
                write(&tally, filling(&out[row, 0]))
