from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from stream_app.pages.html.node cimport Attribute, Node
from stream_app.pages.text cimport Slice


cdef class Tree:
    cdef readonly bytes source
    cdef readonly bint is_too_large
    cdef Slice text  # the source
    cdef vector[Node] nodes  # The first is the root.
    cdef vector[vector[Attribute]] attributes  # in stores that never grow, since nodes point into them
    cdef vector[uint32_t] names  # hashes of each element's tag and of the words that name it
    cdef vector[int] declarations  # the elements that may state metadata, and the drawings

    cdef int parse(self) except -1 nogil
