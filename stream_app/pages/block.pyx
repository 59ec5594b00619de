# distutils: language = c++
"""A block of a page, and blocks written out as one text."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ

from stream_app.pages.text cimport is_wide

# What a cut leaves, so that no extractor reads two sentences as neighbours that never were.
PARAGRAPH_BREAK = "\n\n"


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(object)


@cython.final
@cython.no_gc
cdef class Container:
    """An item of a list, or a quotation."""


@cython.final
@cython.no_gc
cdef class Block:
    """A row's cells are parted by tabs. Source ranges count code points of the page as it came."""

    def __init__(
        self, str kind not None, str text not None, source_start, source_end, gap="\n\n", cut=None
    ):
        self.kind, self.text, self.gap, self.cut = kind, text, gap, cut
        self.source_start, self.source_end = source_start, source_end

    cpdef Block with_cut(self, str reason):
        """A copy of the block, with that reason."""
        cdef Block copy = Block.__new__(Block)
        copy.kind, copy.text, copy.gap, copy.cut = self.kind, self.text, self.gap, reason
        copy.source_start, copy.source_end = self.source_start, self.source_end
        copy.level, copy.group, copy.container = self.level, self.group, self.container
        copy.is_pull_quote = self.is_pull_quote
        return copy


@cython.final
cdef class Text:
    """Some blocks, written out. Each has its start and end in `text`."""

    cdef readonly str text
    cdef readonly list blocks, starts, ends

    def __init__(self, str text, list blocks, list starts, list ends):
        self.text, self.blocks, self.starts, self.ends = text, blocks, starts, ends

    @staticmethod
    def whole(str source, list blocks not None):
        """The source itself, with the blocks where they stand in it."""
        cdef Block block
        starts = [block.source_start for block in blocks]
        return Text(source, blocks, starts, [block.source_end for block in blocks])

    @staticmethod
    def join(list blocks not None, set left_out=None):
        """A paragraph break stands for the blocks that are `left_out`."""
        cdef list parts = [], kept = [], starts = [], ends = []
        cdef Py_ssize_t size = 0
        cdef bint is_adjacent = True
        cdef Block block
        cdef str gap
        for block in blocks:
            if left_out and block in left_out:
                is_adjacent = False
                continue
            gap, is_adjacent = "" if not kept else block.gap if is_adjacent else "\n\n", True
            parts.append(gap)
            parts.append(block.text)
            kept.append(block)
            starts.append(size + len(gap))
            size += len(gap) + len(block.text)
            ends.append(size)
        return Text("".join(parts), kept, starts, ends)

    def entries(self, type kind):
        """Each block gives a tuple of that type: its range, its source range, its kind and level."""
        cdef list entries = []
        cdef Block each
        make = tuple.__new__  # A named tuple's own constructor is Python code.
        for each, start, end in zip(self.blocks, self.starts, self.ends):
            level = each.level if each.level else None
            entry = make(kind, (start, end, each.source_start, each.source_end, each.kind, level))
            PyObject_GC_UnTrack(entry)  # Python does this only for plain tuples of numbers and strings.
            entries.append(entry)
        return entries


def has_structure(list blocks not None):
    """A table's rows and code count as structure."""
    cdef Block block
    for block in blocks:
        if is_structured(block):
            return True
    return False


cpdef Py_ssize_t length_of(str text) except -1:
    """Limits are set in characters of English, and one of Chinese or Japanese says as much as three."""
    cdef int kind = PyUnicode_KIND(text), size = len(text), wide = 0, at
    cdef void* data = PyUnicode_DATA(text)
    for at in range(size if kind > 1 else 0):
        wide += is_wide(PyUnicode_READ(kind, data, at))
    return size + 2 * wide


def size_of(list blocks not None):
    """The length of their texts."""
    cdef Block block
    return sum([length_of(block.text) for block in blocks])
