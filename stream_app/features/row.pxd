# A group's one `write` function gives each feature's name beside its value. Run once on an empty
# tally, it lists the names; run on a window's, it fills that window's row.

from cpython.ref cimport PyObject


cdef struct Row:
    float* next
    PyObject* names       # a list, or NULL while filling


cdef inline Row naming(list names) noexcept:
    return Row(NULL, <PyObject*>names)


cdef inline Row filling(float* first) noexcept nogil:
    return Row(first, NULL)


cdef inline void put(Row* row, const char* name, double value) noexcept nogil:
    if row.names:
        _note(row.names, name)
    else:
        row.next[0] = value
        row.next += 1


cdef inline void _note(PyObject* names, const char* name) noexcept with gil:
    (<list>names).append(name.decode("ascii"))
