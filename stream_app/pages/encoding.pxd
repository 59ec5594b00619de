"""Strings as UTF-8. Python's encoder takes one character at a time, where most of a page is ASCII."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.string cimport string

from stream_app.pages.text cimport put_character

ctypedef fused Unit:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    PIECE = 1024  # characters


cdef inline int append_utf8(str text, string& out) except -1:
    """A lone surrogate becomes one question mark, so that offsets still hold."""
    cdef char buffer[4 * PIECE]
    cdef void* data = PyUnicode_DATA(text)
    cdef Py_ssize_t at, size
    for at in range(0, len(text), PIECE):
        size = min(len(text) - at, PIECE)
        if PyUnicode_KIND(text) == 1:
            size = _encode(<uint8_t*>data + at, size, buffer)
        elif PyUnicode_KIND(text) == 2:
            size = _encode(<uint16_t*>data + at, size, buffer)
        else:
            size = _encode(<uint32_t*>data + at, size, buffer)
        out.append(buffer, size)
    return 0


cdef inline Py_ssize_t _encode(Unit* text, Py_ssize_t size, char* out) noexcept:
    cdef Py_ssize_t at = 0, written = 0, end, step
    # A character beyond ASCII has one of these bits, wherever it stands in eight bytes.
    # For units of 16 bits, the quotient is 0x0001000100010001 and the mask 0xFF80FF80FF80FF80.
    cdef uint64_t high = <uint64_t>-1 // <Unit>-1 * <Unit>~0x7F
    cdef uint64_t eights[2]
    while at < size:
        end = at
        while (size - end) * sizeof(Unit) >= sizeof(eights):
            memcpy(eights, text + end, sizeof(eights))
            if (eights[0] | eights[1]) & high:
                break
            end += sizeof(eights) // sizeof(Unit)
        for step in range(end - at):
            out[written + step] = <char>text[at + step]
        written, at = written + end - at, min(end + <Py_ssize_t>(sizeof(eights) // sizeof(Unit)), size)
        for step in range(end, at):
            written += put_character(c'?' if 0xD800 <= text[step] < 0xE000 else text[step], out + written)
    return written
