from libc.stdint cimport uint32_t

from stream_app.pages.html.node cimport Node
from stream_app.pages.text cimport Array


# A page repeats most of its class attributes, and what one means is worked out once.
cdef struct Classes:
    const unsigned char* start
    int size, styles
    int first_name, name_count  # in `Tree.names`
    int names_before  # of its element, which may have only so many


cdef enum:
    CLASSES_BITS = 9
    ROOM_FOR_NAMES = 128  # for an element's words, one for each attribute, and what `append` overruns


cdef uint32_t hash_of_name(str name)
cdef void style_element(Node* node, Array[uint32_t]& names, Classes* recent) noexcept nogil
