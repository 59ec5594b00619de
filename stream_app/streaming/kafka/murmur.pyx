"""The hash by which Kafka's Java client picks a key's partition. aiokafka's takes 9 µs for a URL."""

from libc.stdint cimport uint32_t

cdef uint32_t SEED = 0x9747B28C, FACTOR = 0x5BD1E995


def murmur2(bytes key not None):
    cdef const unsigned char* data = key
    cdef Py_ssize_t at, rest = len(key) % 4, end = len(key) - rest
    cdef uint32_t word, state = SEED ^ <uint32_t>len(key)
    for at in range(0, end, 4):
        word = _little_endian(data + at, 4) * FACTOR
        state = state * FACTOR ^ (word ^ word >> 24) * FACTOR
    if rest:
        state = (state ^ _little_endian(data + end, rest)) * FACTOR
    state = (state ^ state >> 13) * FACTOR
    return state ^ state >> 15


cdef inline uint32_t _little_endian(const unsigned char* data, int size) noexcept:
    """The first byte is the lowest, so 01 02 gives 0x0201."""
    cdef uint32_t number = 0
    cdef int at
    for at in range(size):
        number |= <uint32_t>data[at] << 8 * at
    return number
