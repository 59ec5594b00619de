# distutils: language = c++
"""Strings as UTF-8. Python's encoder takes one character at a time, where most of a page is ASCII."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from stream_app.pages.text cimport put_character

ctypedef fused Unit:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    STRIDE = 16  # characters that the compiler tests and copies at once


def encoded(str text not None):
    """A lone surrogate becomes one question mark, so that offsets still hold."""
    if text.isascii():
        return text.encode()
    cdef bytes room = PyBytes_FromStringAndSize(NULL, min(PyUnicode_KIND(text) + 1, 4) * len(text))
    if PyUnicode_KIND(text) == 1:
        return room[: _encode(<uint8_t*>PyUnicode_DATA(text), len(text), room)]
    if PyUnicode_KIND(text) == 2:
        return room[: _encode(<uint16_t*>PyUnicode_DATA(text), len(text), room)]
    return room[: _encode(<uint32_t*>PyUnicode_DATA(text), len(text), room)]


cdef Py_ssize_t _encode(Unit* text, Py_ssize_t size, char* out) noexcept:
    cdef Py_ssize_t start, at, written = 0
    cdef Unit bits
    for start in range(0, size, STRIDE):
        bits = 0 if start + STRIDE <= size else 128
        for at in range(0 if bits else STRIDE):
            bits |= text[start + at]
            out[written + at] = <char>text[start + at]
        if bits < 128:
            written += STRIDE
            continue
        for at in range(start, min(start + STRIDE, size)):
            written += put_character(c'?' if 0xD800 <= text[at] < 0xE000 else text[at], out + written)
    return written
