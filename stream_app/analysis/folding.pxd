# Character kinds and the hash of a word form; characters.py fills the table.

from libc.stdint cimport uint32_t, uint64_t

cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISALPHA(Py_UCS4)
    bint Py_UNICODE_ISDECIMAL(Py_UCS4)
    bint Py_UNICODE_ISSPACE(Py_UCS4)

cdef enum:
    SPACE = 0
    NEWLINE = 1
    INVISIBLE = 2
    MARK = 3
    SIGN = 4
    DIGIT = 5
    LETTER = 6
    KIND = 7
    CAPITAL = 8
    ACCENT = 16
    OTHER_SCRIPT = 32
    SPACED = 64
    UNSPACED = 128        # with SIGN, a letter that is a token; with MARK, one that needs no space
    OPENING = CAPITAL     # with UNSPACED: it is read as if a space came before it
    COMBINING = SIGN | UNSPACED | ACCENT
    TABLE_SIZE = 0x2200
    WIDE_TABLE_SIZE = 0x10000  # for a caseless language; the others leave zeros there
    FIRST_LIGATURE = 0xFB00
    LAST_LIGATURE = 0xFB04
    FIRST_VARIATION_SELECTOR = 0xFE00
    LAST_VARIATION_SELECTOR = 0xFE0F
    BYTE_ORDER_MARK = 0xFEFF


cdef inline uint32_t describe(const uint32_t* table, uint32_t code) noexcept nogil:
    if code < TABLE_SIZE or code < WIDE_TABLE_SIZE and table[code]:
        return table[code]
    if FIRST_LIGATURE <= code <= LAST_LIGATURE:
        return code << 8 | LETTER
    if code == BYTE_ORDER_MARK or FIRST_VARIATION_SELECTOR <= code <= LAST_VARIATION_SELECTOR:
        return INVISIBLE
    if Py_UNICODE_ISALPHA(code):
        return code << 8 | LETTER | OTHER_SCRIPT
    if Py_UNICODE_ISDECIMAL(code):
        return code << 8 | DIGIT
    return SPACE if Py_UNICODE_ISSPACE(code) else code << 8 | SIGN


cdef inline uint64_t absorb(uint64_t state, uint32_t folded) noexcept nogil:
    cdef uint64_t golden_ratio = 0x9E3779B97F4A7C15ULL
    return (state + folded + 1) * golden_ratio


cdef inline uint64_t amend(uint64_t state, uint32_t absorbed, uint32_t folded) noexcept nogil:
    """The hash becomes what it would be if the last character had been `folded`."""
    return state - absorb(0, absorbed) + absorb(0, folded)


cdef inline uint32_t digest(uint64_t state) noexcept nogil:
    cdef uint64_t scrambler = 0xD6E8FEB86659FD93ULL
    return ((state ^ state >> 32) * scrambler) >> 32
