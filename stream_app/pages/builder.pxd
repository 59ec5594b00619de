cimport stream_app.pages.blocks as b
from stream_app.pages.text cimport Slice


cdef class Builder:
    cdef b.Blocks built
    cdef b.Page page
    cdef b.Setting setting
    cdef b.Block block
    cdef bint in_block
    cdef int wrap_width, line_start
    cdef int gap, breaks, boundary  # since the last text; `spacing` has the boundary's flags
    cdef int outermost  # of the elements that the reader has been in since the block began
    cdef int images, controls  # since the last block began

    cdef int begin_page(self, int form, int wrap_width) except -1 nogil
    cdef int end_page(self) except -1 nogil
    cdef int add_text(self, Slice text, int start, int end, bint is_verbatim) except -1 nogil
    cdef int add_code(self, Slice text, int start, int end) except -1 nogil
    cdef int begin_block(self) except -1 nogil
    cdef int end_block(self) except -1 nogil
    cdef Slice line(self) noexcept nogil
    cdef Slice last_word(self) noexcept nogil
    cdef Py_UCS4 last_character(self) noexcept nogil
