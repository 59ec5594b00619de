from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector


cdef enum:  # tags.Trait
    TITLE = 1 << 0
    HEADING = 1 << 1
    ITEM = 1 << 2
    CELL = 1 << 3
    PARAGRAPH = 1 << 4
    CODE = 1 << 5
    LINK = 1 << 6
    EMPHASIS = 1 << 7
    BLOCK = 1 << 8
    LINE = 1 << 9
    LIST = 1 << 10
    TABLE = 1 << 11
    TABLE_PART = 1 << 12
    ENDS_SIBLING = 1 << 13
    VOID = 1 << 14
    UNSEEN = 1 << 15
    BREAK = 1 << 16
    IMAGE = 1 << 17
    CONTROL = 1 << 18
    PAGE_TITLE = 1 << 19

cdef enum:  # what stands between two blocks
    NO_GAP, CELL_GAP, LINE_GAP, PARAGRAPH_GAP

cdef enum:
    PLAIN, MARKDOWN, HTML

cdef enum:
    TAG_BITS = 9
    TAG_SLOTS = 1 << 9
    MAX_DEPTH = 256


cdef struct Block:
    int32_t start, end  # bytes of `Blocks.text`
    int32_t source_start, source_end  # bytes of the page as UTF-8
    int32_t element  # the innermost that holds all of it
    int32_t traits, gap
    int32_t links, link_bytes, emphasis_bytes
    int32_t images, controls  # since the block before


cdef struct Element:
    int32_t parent  # -1 for a page's root
    int32_t first_name, end_name  # in `Blocks.names`


cdef struct Page:
    int32_t form
    int32_t first_block, end_block, first_element, end_element
    int32_t title_start, title_end  # bytes of `Blocks.titles`
    int32_t too_large
    float load  # the share that it uses of what one record may hold


cdef struct Open:
    uint32_t hash
    int32_t family, element, traits, inherited
    # Depths of the innermost open elements of some kinds, so that no tag searches the stack.
    int32_t same_family, block, list, cell, table


cdef class Blocks:
    cdef vector[uint8_t] text, titles
    cdef vector[Block] blocks
    cdef vector[Element] elements
    cdef vector[uint32_t] names  # hashes of each element's tag and of the words in its attributes
    cdef vector[Page] pages
    cdef list sources


cdef class Builder:
    cdef Blocks built
    cdef Page page
    cdef int wrap_width
    cdef Open stack[MAX_DEPTH]
    cdef int32_t innermost[TAG_SLOTS]
    cdef int depth, used_elements
    cdef uint32_t unseen
    cdef int unseen_depth
    cdef bint in_title
    cdef Block block
    cdef bint in_block, space, after_end_tag, new_link
    cdef int gap, breaks, shallowest, line_start, images, controls

    cdef int begin_page(self, int form, int wrap_width) except -1 nogil
    cdef int end_page(self) except -1 nogil
    cdef int open(self, const char* tag, const char** attributes, bint empty) except -1 nogil
    cdef int close(self, const char* tag) except -1 nogil
    cdef int add_text(self, const uint8_t* text, int size, int start, int end) except -1 nogil
    cdef int _push(self, uint32_t hash, int family, int traits) except -1 nogil
    cdef void _pop_through(self, int depth) noexcept nogil
    cdef void _end_open(self, uint32_t hash, int family, int traits, bint sibling) noexcept nogil
    cdef void _part(self, int traits) noexcept nogil
    cdef int _name(self, const char* attribute, const char* value) except -1 nogil
    cdef int _join_or_begin(self, uint32_t following, int source_start) except -1 nogil
    cdef bint _runs_on(self, uint32_t following) noexcept nogil
    cdef int _end_block(self) except -1 nogil
