from libc.stdint cimport int64_t


cdef inline double rate(double count, int64_t total) noexcept nogil:
    return count / (total if total > 0 else 1)
