from libc.stdint cimport int8_t, int16_t, int32_t, uint16_t, uint32_t

from stream_app.analysis.layout cimport FIRST_WORD, Sentence, Token


cpdef enum:
    DIMENSIONS = 128
    UNIT_LENGTH = 8192    # of a sentence vector, which is kept in whole numbers


cdef class LsaSpace:
    cdef const uint16_t[::1] stems
    cdef const int32_t[::1] rows
    cdef const float[::1] weights
    cdef const int8_t[:, ::1] vectors

    cdef void embed_tokens(self, const Token* token, const Token* end, int16_t* out) noexcept nogil


cdef inline uint32_t term_of(const uint16_t* stems, const Token* token) noexcept nogil:
    # Words outside the vocabulary share an id, so their spelling tells them apart.
    return stems[token.word] if token.word >= FIRST_WORD else token.form


cdef inline int earlier_sentences(const Sentence* sentences, Py_ssize_t index, int most) noexcept nogil:
    # How many sentences of its own document stand before this one, up to `most`.
    cdef int count = min(most, index)
    while sentences[index - count].document != sentences[index].document:
        count -= 1
    return count


cdef inline float as_cosine(int32_t dot) noexcept nogil:
    return <float>dot / <float>(UNIT_LENGTH * UNIT_LENGTH)
