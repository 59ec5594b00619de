"""Gives training the entries that the compiled stages look up."""

import numpy as np

from stream_app.analysis.layout cimport Analysis

from stream_app.analysis.arrays import checked


def entry_count(vocabulary):
    return vocabulary + 2 * ENDINGS


def checked_endings(arrays):
    return checked(arrays, "endings", np.uint8, (ENDING_KEYS,))


def ending_keys(Analysis analysis not None):
    cdef int[::1] keys = np.empty(analysis.token_count, np.intc)
    cdef Py_ssize_t index
    for index in range(analysis.token_count):
        keys[index] = ending_key(analysis.token[index].suffix)
    return np.asarray(keys)


def entries(Analysis analysis not None, arrays, unsigned vocabulary):
    cdef const uint8_t[::1] endings = checked_endings(arrays)
    cdef int[::1] result = np.empty(analysis.token_count, np.intc)
    cdef Py_ssize_t index
    for index in range(analysis.token_count):
        result[index] = entry_of(analysis.token + index, &endings[0], vocabulary)
    return np.asarray(result)
