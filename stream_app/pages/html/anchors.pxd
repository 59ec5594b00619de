"""Tells an id that stands for a heading, and so says nothing of an element's part in the page."""

from libc.stdint cimport uint32_t
from libc.string cimport memcmp

cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport FARTHEST, Node
from stream_app.pages.html.references cimport is_in_reference
from stream_app.pages.text cimport HASH_SEED, Slice, hashed, is_letter, lowered


cdef enum:
    LONGEST_ANCHOR = 200  # bytes of an id, and of each text in its heading


cdef inline bint stands_for_heading(Node* node, Slice name) noexcept nogil:
    """Whether the element's first text is a heading with a permalink to the id, or with its words."""
    cdef Node* inner = node
    cdef Node* end = min(node.end(), node + FARTHEST)
    while inner < end and not (inner.traits & t.HEADING or inner.is_text()):
        inner += 1
    if inner == end or not inner.traits & t.HEADING or name.size > LONGEST_ANCHOR:
        return False
    cdef uint32_t letters = HASH_SEED
    end = min(end, inner.end())
    while inner < end:
        if inner.is_text():
            letters = _with_letters(letters, Slice(inner.start, min(inner.length, LONGEST_ANCHOR)))
        elif _is_permalink(inner, name):
            return True
        inner += 1
    return _is_a_phrase(name) and letters == _with_letters(HASH_SEED, name)


cdef inline bint _is_permalink(Node* node, Slice name) noexcept nogil:
    """A link with words or a count, such as "Comments" or "(12)", is furniture's."""
    cdef Slice target = node.attribute("href")
    if node.held_traits & t.LETTERS or target.size != name.size + 1:
        return False
    if node.size and _has_digits(node.first_text().before(LONGEST_ANCHOR).stripped()):
        return False
    return target[0] == c'#' and not memcmp(target.start + 1, name.start, name.size)


cdef inline bint _has_digits(Slice text) noexcept nogil:
    """Those of a reference such as "&#182;" do not count."""
    return not text.starts_with("&") and text.contains_any("0 1 2 3 4 5 6 7 8 9")


cdef inline bint _is_a_phrase(Slice name) noexcept nogil:
    """Furniture often repeats its heading in one word or with a count: "comments", "recent-posts-2"."""
    cdef int at, words = 0
    for at in range(name.size):
        words += is_letter(name[at]) and not (at and is_letter(name[at - 1]))
    return words > 1 and is_letter(name[name.size - 1])


cdef inline uint32_t _with_letters(uint32_t state, Slice text) noexcept nogil:
    """Adds a text's letters to a hash, but not those of a character reference."""
    cdef bint in_reference = False
    cdef int at
    for at in range(text.size):
        if is_letter(text[at]) and not in_reference:
            state = hashed(state, lowered(text[at]))
        in_reference = is_in_reference(text[at], in_reference)
    return state
