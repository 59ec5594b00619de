from libcpp.string cimport string
from libcpp.vector cimport vector

cimport stream_app.pages.blocks as b
from stream_app.pages.builder cimport Builder
from stream_app.pages.html.node cimport Node
from stream_app.pages.html.tree cimport Tree
from stream_app.pages.text cimport Slice


cdef struct Aside:  # a node that is read after the block that it stands in
    Node* node
    int styles


cdef struct List:
    int marker  # of the next item
    int last_item  # a container, or -1


cdef class Reader(Builder):
    cdef const unsigned char* source  # of the tree
    cdef const unsigned int* names  # of the tree
    cdef string scratch
    cdef vector[Aside] asides
    cdef List items
    cdef int page_size, shown_prose  # bytes of text
    cdef int numbered_lines  # of the code that is being read
    cdef int repeat_budget  # bytes that spanning cells may still add, so that the text stays linear
    cdef int lone_row_end, lone_row_columns  # of the last table of one row; the end counts blocks
    cdef unsigned int last_formula  # its tag

    cdef int read(self, Tree tree, Node* node) except -1 nogil


cdef inline int put(Node* node, Reader reader, Slice text) except -1 nogil:
    """Adds text that stands for an element, and traces it to that element."""
    cdef Node* last = node.end() - 1
    cdef int start = node.start - reader.source, end = last.start + last.length - reader.source
    if reader.setting.kind == b.CODE:
        return reader.add_code(text, start, end)
    return reader.add_text(text, start, end, False)
