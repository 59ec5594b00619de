from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from stream_app.pages.html.node cimport Node


cdef uint32_t hash_of_name(str name)
cdef int style_element(Node* node, vector[uint32_t]& names) except -1 nogil
