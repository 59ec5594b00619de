cimport cython


# Neither can be part of a cycle, so the collector need not look at a batch's thousands of them.
@cython.final
@cython.no_gc
cdef class Container:
    cdef readonly Container parent
    cdef readonly bint is_item
    cdef readonly int list
    cdef readonly int number  # in a numbered list, or else negative


@cython.final
@cython.no_gc
cdef class Block:
    cdef public str kind, text
    cdef public Py_ssize_t source_start, source_end
    cdef public str gap  # the white space between it and the kept block before it
    cdef public int level  # the depth of a heading or an item
    cdef readonly int group  # shared by the blocks of one list or table
    cdef readonly Container container  # the innermost, or None
    cdef readonly bint is_pull_quote
    cdef public str cut  # why it was left out

    cpdef Block with_cut(self, str reason)


cpdef Py_ssize_t length_of(str text) except -1


cdef inline bint is_structured(Block block):
    return block.kind == "code" or block.kind == "row"
