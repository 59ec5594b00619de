from libc.stdint cimport int32_t, uint8_t, uint32_t

cdef extern from "stream_app/analysis/simd.h" nogil:
    void add_rows(
        int32_t* totals, int columns, const uint8_t* table, int width, const uint32_t* rows, int count
    )

cdef extern from * nogil:
    void __builtin_prefetch(const void*)

cdef enum:
    TOKENS_AHEAD = 64     # a batch's tokens outgrow the cache, so a pass over them prefetches
