# What Unicode says of each character. The generic judge's bundle holds the table.

from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint32_t

cdef extern from "Python.h" nogil:
    PyObject* PyTuple_GET_ITEM(PyObject* items, Py_ssize_t index)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)
    int PyUnicode_KIND(PyObject* text)
    void* PyUnicode_DATA(PyObject* text)
    uint32_t PyUnicode_READ(int unit, const void* units, Py_ssize_t index)


cpdef enum Kind:
    LETTER                # small or without case, or a vowel sign
    CAPITAL
    DIGIT
    SPACE
    NEWLINE
    STOP
    PAUSE                 # commas, colons and semicolons
    BRACKET               # also quotation marks, dashes and emoji
    SYMBOL
    BROKEN                # controls, private or unassigned code points, and U+FFFD
    INVISIBLE


cpdef enum Trait:
    CASED = 1
    UNSPACED = 2          # a letter of a script that puts no spaces between words
    LATIN_1 = 4           # a letter of that set, outside ASCII
    LEAD = 8              # the first byte of a letter in UTF-8, as Windows-1252 shows it
    TRAIL = 16            # a later byte
    VOWEL = 32            # These two are of the Latin script alone.
    CONSONANT = 64


cpdef enum:
    LAST_CODE = 0x20000   # Its row also stands for all later code points.


cdef struct Character:
    uint8_t kind, traits, script
    uint8_t width         # how many letters of an alphabet it is worth


cdef struct Text:
    const char* units
    int unit              # bytes
    Py_ssize_t length


cdef inline Text text_at(PyObject* texts, Py_ssize_t index) noexcept nogil:
    cdef PyObject* text = PyTuple_GET_ITEM(texts, index)
    return Text(<char*>PyUnicode_DATA(text), PyUnicode_KIND(text), PyUnicode_GET_LENGTH(text))


cdef class CharacterTable:
    cdef object rows
    cdef const Character* table
