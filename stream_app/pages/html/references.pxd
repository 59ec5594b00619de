from libcpp.string cimport string

from stream_app.pages.text cimport Slice


cdef int decode(Slice text, bint in_attribute, string& out) except -1 nogil
