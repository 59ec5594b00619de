from libcpp.string cimport string

from stream_app.pages.text cimport Slice


cdef int decode(Slice text, bint in_attribute, string& out) except -1 nogil


cdef inline bint is_in_reference(Py_UCS4 last, bint was_inside) noexcept nogil:
    """Whether the byte after `last` belongs to a reference, given whether `last` did."""
    return last == c'&' or (was_inside and last > c' ' and last != c';')
