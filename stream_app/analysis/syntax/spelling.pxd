from libc.stdint cimport uint32_t


cdef enum:
    LONGEST_SPELLING = 24


cdef class NearWords:
    cdef uint32_t[::1] slots
    cdef bint holds(self, const char* letters, int length) noexcept nogil
    cdef uint32_t* _slot(self, uint32_t key) noexcept nogil
