from stream_app.pages.builder cimport Builder
from stream_app.pages.text cimport Slice


cdef int read_lines(Builder builder, Slice text) except -1 nogil
cdef int wrap_width(Slice text) noexcept nogil
