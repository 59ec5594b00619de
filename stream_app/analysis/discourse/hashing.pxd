# Feature hashing, shared by the discourse models.

from libc.stdint cimport uint32_t

cdef extern from * nogil:
    int __builtin_clz(unsigned)


cdef inline uint32_t mix(uint32_t first, uint32_t second) noexcept nogil:
    cdef uint32_t scrambler = 0x2C1B3C6Du, golden_ratio = 0x9E3779B1u
    cdef uint32_t value = (first ^ (first >> 15)) * scrambler + second + 1u
    return (value ^ (value >> 13)) * golden_ratio


cdef inline void hash_to_slots(uint32_t* values, int count, int bits) noexcept nogil:
    # A value's index is its template, so equal values of two templates get different slots.
    cdef int template
    for template in range(count):
        values[template] = mix(values[template], template) >> (32 - bits)


cdef inline uint32_t bucket(uint32_t count) noexcept nogil:
    # The bit length puts counts into buckets: 0, 1, 2-3, 4-7, ... So 5 = 0b101 goes to bucket 3.
    return 32 - __builtin_clz(count) if count else 0
