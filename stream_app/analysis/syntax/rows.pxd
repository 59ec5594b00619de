from libc.stdint cimport int8_t, uint16_t, uint32_t


cdef extern from "stream_app/analysis/syntax/rows.h" nogil:
    void sum_rows(const int8_t** rows, int count, int width, int8_t* sums)
    int best_column(const int8_t** rows, int count, int width)
    void sum_four(const int8_t* table, const uint32_t* rows, int count, int8_t* sums)
    int best_of_eight(const int8_t* table, const uint16_t* rows, size_t stride, int count)


cdef inline unsigned masked(unsigned mask, unsigned chosen, unsigned other) noexcept nogil:
    """Chooses without a branch. A mask is all ones or all zeros, as -True and -False are.

    masked(-True, 5, 9) is 9 ^ (5 ^ 9) = 5, and masked(-False, 5, 9) is 9 ^ 0 = 9.
    """
    return other ^ ((chosen ^ other) & mask)


cdef inline unsigned frequent(unsigned word, unsigned limit) noexcept nogil:
    """Gives the id of one of the `limit` commonest words; all others share the last."""
    return word if word < limit else limit - 1
