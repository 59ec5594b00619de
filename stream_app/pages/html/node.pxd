"""What node.h defines, and the characters that a node holds."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libcpp.string cimport string

cimport stream_app.pages.traits as t
from stream_app.pages.html.references cimport decode
from stream_app.pages.text cimport Slice


cdef extern from "stream_app/pages/html/node.h" nogil:
    const int FARTHEST

    ctypedef struct Attribute:
        uint32_t name
        int name_start, start, size

    cppclass Node:
        const uint8_t* start
        const Attribute* attributes
        uint32_t tag
        uint8_t name_count, model_name_count
        uint16_t attribute_count
        int length, to_parent, count, first_name, traits, styles
        int held_traits, held_styles, size, prose, shown_prose, blocks
        Node* parent()
        Node* end()
        Slice source()
        int all_traits()
        int all_styles()
        bint is_text()
        bint has_text()
        Slice attribute(const char* name)
        bint has(const char* name)
        bint is_a(const char* name)
        Slice first_text()
        Slice text_after()
        Node* next_sibling()
        Node* previous_sibling()


cdef enum:
    LONGEST_MARK = 64  # bytes


cdef inline int append_text(Node* node, string& out) except -1 nogil:
    """Appends a text, or the texts inside an element but outside its hidden descendants."""
    cdef Node* inner = node + (node.tag != 0)
    while inner < node.end():
        if not inner.tag and inner.traits & t.RAW:
            out.append(<const char*>inner.start, inner.length)
        elif not inner.tag:
            decode(inner.source(), False, out)
        inner = inner.end() if inner.styles & (t.UNSEEN | t.HIDDEN | t.STRUCK | t.DROP) else inner + 1
    return 0


cdef inline int read_short_text(Node* node, string& scratch, Slice* text) except -1 nogil:
    """Sets `text` to that of a small element, which then lies in `scratch`. A large one has none."""
    scratch.clear()
    if node.size <= LONGEST_MARK and node.count <= FARTHEST:
        append_text(node, scratch)
    text[0] = Slice(scratch).stripped()
    return 0
