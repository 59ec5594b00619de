# distutils: language = c++
"""Cuts consent dialogs by their markup, since their lists of firms look like content."""

from libc.stdint cimport int8_t
from libcpp.vector cimport vector

from stream_app.pages.blocks cimport Element
from stream_app.pages.html.styles cimport hash_of_name
from stream_app.pages.text cimport NameTable, Slice

from stream_app.pages.html.meanings import CONSENT_DIALOGS


cdef enum:
    UNKNOWN, OUTSIDE, INSIDE


cdef NameTable[int] _dialogs
for _name in CONSENT_DIALOGS:
    _dialogs.add(hash_of_name(_name), True)


cdef int cut_consent_dialogs(
    Description page, uint8_t* reasons, uint8_t reason, float least_prose
) except -1 nogil:
    """What wraps an article may have such a name too.

    So more prose must be kept outside than inside, and a headline too if one is kept inside.
    """
    cdef vector[int8_t] states = vector[int8_t](page.nodes.size())
    cdef vector[int] inside
    cdef int at, words, words_inside = 0, words_outside = 0
    cdef bint is_headline, has_headline_inside = False, has_headline_outside = False
    for at in range(page.count):
        if reasons[at]:
            continue
        words = page.tallies[at].words if page.rows[at].local.prose > least_prose else 0
        is_headline = page.rows[at].local.is_title != 0
        if _is_inside(page, page.blocks[at].setting.element, states.data()):
            if _is_a_heading_about_dialogs(page, at):
                return 0
            inside.push_back(at)
            words_inside += words
            has_headline_inside |= is_headline
        else:
            words_outside += words
            has_headline_outside |= is_headline
    if words_outside > words_inside and (has_headline_outside or not has_headline_inside):
        for at in inside:
            reasons[at] = reason
    return 0


cdef inline bint _is_a_heading_about_dialogs(Description page, int at) noexcept nogil:
    """A manual may give the id `cookie-modal` to a section such as "Using the modal"."""
    cdef Slice text = Slice(page.text + page.blocks[at].start, page.blocks[at].end - page.blocks[at].start)
    return page.rows[at].local.heading != 0 and text.contains_any("dialog modal")


cdef bint _is_inside(Description page, int number, int8_t* states) noexcept nogil:
    cdef Element* element = &page.batch.elements[number]
    cdef int8_t* state = states + number - page.root
    cdef int at
    if state[0] == UNKNOWN:
        state[0] = INSIDE if element.parent >= 0 and _is_inside(page, element.parent, states) else OUTSIDE
        for at in range(element.first_name, element.end_name):
            state[0] = INSIDE if _dialogs.get(page.batch.names[at]) else state[0]
    return state[0] == INSIDE
