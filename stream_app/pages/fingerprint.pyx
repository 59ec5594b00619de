# distutils: language = c++
"""A hash that the copies of an article share."""

from libc.stdint cimport uint8_t
from libcpp.string cimport string

from stream_app.pages.block cimport Block
from stream_app.pages.text cimport character_at, lowered

import hashlib

from stream_app.pages.encoding import encoded


# What each byte becomes. Tabs stay, since they say which column a cell is in.
cdef uint8_t _plain[256]
_plain = [32 if byte in b"\r\n\f" else lowered(byte) for byte in range(256)]


def fingerprint(list blocks not None):
    """Line breaks, runs of spaces, the case of A to Z, and the style of marks do not count.

    An empty text has no fingerprint.
    """
    cdef Block block
    cdef string text = encoded(" ".join([block.text for block in blocks] + [""]))
    cdef Py_ssize_t size = _make_plain(<uint8_t*>text.data(), text.size())
    return hashlib.sha256(text.data()[:size]).hexdigest()[:32] if size else None


cdef Py_ssize_t _make_plain(uint8_t* text, Py_ssize_t size) noexcept:
    """Changes UTF-8 in place, and gives its new size."""
    cdef Py_ssize_t at = 0, kept = 0
    cdef const char* marks
    cdef uint8_t byte, last = c' '
    while at < size:
        if text[at] == 0xE2 and (marks := _plain_marks(character_at(text + at))):
            at += 3
            while marks[0]:
                text[kept], kept, marks = marks[0], kept + 1, marks + 1
                last = 0
        else:
            byte, at = _plain[text[at]], at + 1
            text[kept] = byte
            kept, last = kept + (byte != c' ' or last != c' '), byte
    return kept


cdef inline const char* _plain_marks(Py_UCS4 c) noexcept:
    if c in "“”‘’":
        return '"' if c in "“”" else "'"
    if c in "–—…\u202f":
        return "..." if c == "…" else "" if c == "\u202f" else "-"
    return NULL
