"""Sites give the same classes to a tooltip, to the term that has one, and to what holds both."""

cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport Node
from stream_app.pages.html.rendering cimport Reader
from stream_app.pages.text cimport Slice, is_alnum, is_upper


cdef enum:  # in bytes
    LONGEST_TERM = 60
    SHORTEST_TOOLTIP = 12


cdef inline bint is_tooltip(Node* node, Node* before, Reader reader) noexcept nogil:
    cdef Node* parent = node.parent()
    cdef int term_size = parent.size - node.size
    if not node.styles & (t.POPUP | t.POPUP_BODY):
        return parent.styles & t.POPUP and before != NULL and _is_second_half(node, reader)
    cdef bint touches_term = is_alnum(reader.last_character()) or reader.last_character() in ".?)"
    if node.traits & t.LINK or node.all_traits() & t.MAIN or _names_its_tooltip(node):
        return False
    if node.attribute("class").contains_any("-trigger _trigger -toggle -target"):
        return False
    if node.styles & t.POPUP_BODY:
        if node.traits & t.BLOCK or touches_term or node.size > LONGEST_TERM:
            return touches_term or node.traits & t.BLOCK or not node.held_styles & t.POPUP_BODY
        if before:
            return before.tag != 0 or not parent.traits & t.BLOCK
        return parent.size > node.size > parent.size // 2 and not parent.traits & t.BLOCK
    if not before or (not touches_term and _reads_on(node, reader.line(), term_size)):
        return False
    # A term and its tooltip share a wrapper, which is a part of a sentence.
    if not parent.traits & (t.BLOCK | t.FORMATTING) and term_size <= LONGEST_TERM:
        if touches_term or (node.size >= term_size and parent.parent().size > parent.size):
            return touches_term or before.tag != 0 or not node.next_sibling()
    if node.traits & t.BLOCK or node.held_styles & (t.POPUP | t.POPUP_BODY):
        return False
    return touches_term and node.size > SHORTEST_TOOLTIP


cdef inline bint _reads_on(Node* node, Slice line, int term_size) noexcept nogil:
    """A tip or a definition is often shown, after a label or as the rest of a sentence."""
    cdef Slice name = node.attribute("class")
    if not name.contains_any("definition glossary hint tip") or name.contains_any("toggletip tooltip"):
        return False
    cdef bint follows_label = line.size <= term_size or line.last() in ":-,–—"
    return follows_label or not is_upper(node.first_text().stripped().first())


cdef inline bint _is_second_half(Node* node, Reader reader) noexcept nogil:
    """Whether an element without such a class is the tooltip inside a term that has one."""
    if node.parent().traits & t.BLOCK or node.traits & (t.FORMATTING | t.LINK) or node.next_sibling():
        return False
    if node.size <= max(node.parent().size - node.size, SHORTEST_TOOLTIP):
        return False
    return is_alnum(reader.last_character()) and not _names_its_tooltip(node.parent())


cdef inline bint _names_its_tooltip(Node* node) noexcept nogil:
    cdef bint is_labelled = node.attribute("title").size or node.attribute("aria-label").size
    return is_labelled or node.attribute("data-tooltip").size or node.attribute("data-tip").size
