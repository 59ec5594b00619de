"""The pictures that stand for text: formulas, capitals, ticks and emoji. Other pictures say nothing."""

cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport FARTHEST, Node
from stream_app.pages.text cimport Slice, is_alpha, is_digit, is_letter, width_of


cdef enum:
    LONGEST_ADDRESS = 120  # bytes that are searched
    LONGEST_SYMBOL = 4  # letters, as in "sinh"
    LONGEST_LABEL = 32  # bytes of an icon's, or of an emoji
    LONGEST_IN_WORDS = 60  # bytes, as in "x squared"


cdef inline void style_picture(Node* node) noexcept nogil:
    """Gives a size to a picture that stands for its alternative text."""
    cdef Slice text = node.attribute("alt").stripped()
    cdef Py_UCS4 first = text.first()
    if first >= 0x1F000 or 0x2600 <= first < 0x2800:
        node.size = text.size if text.size <= LONGEST_LABEL and _is_terse(text) else 0
    elif node.parent().traits & t.CELL and text.is_among("yes no true false included"):
        node.size = text.size
    elif text.size and _is_formula(node, text):
        node.traits |= t.FORMULA_SOURCE
    elif text.is_one_character() and ("A" <= first <= "Z" or "À" <= first <= "Þ"):
        node.size = 1


cdef inline bint _is_formula(Node* node, Slice text) noexcept nogil:
    cdef Node* before = node - 1
    cdef bint has_dollars = text.first() == text.last() == "$" and text.size > (4 if text[1] == c'$' else 2)
    if has_dollars or text.starts_with("\\") or text.starts_with("{\\"):
        return True
    if node.styles & t.MATHEMATICAL and (text.size <= LONGEST_IN_WORDS or text.contains_any("\\ = ^ _ {")):
        return True
    return _is_terse(text) and (
        (before.is_text() and before.parent() == node.parent() and _has_operator(text))
        or node.attribute("src").before(LONGEST_ADDRESS).contains_any("latex /math tex.cgi equation formula")
        or node.parent().attribute("class").before(64).contains_any("math equation formula")
    )


cdef inline Slice icon_label(Node* cell) noexcept nogil:
    """What the one icon in a cell without text is called, such as "Yes". A number is left to the page."""
    cdef Node* node = cell + 1
    cdef int labels = 0
    cdef Slice label, only
    while node < cell + min(cell.count, FARTHEST):
        label = node.first_text() if node.is_a("title") and node.size else node.attribute("aria-label")
        if node.traits & (t.LINK | t.CONTROL) or node.styles & t.HIDDEN:
            node = node.end()
        elif label.size:
            labels, only, node = labels + 1, label.stripped(), node.end()
        else:
            node += 1
    if labels != 1 or only.size > LONGEST_LABEL or only.contains_any("0 1 2 3 4 5 6 7 8 9 _ icon"):
        return Slice()
    return only


cdef inline bint _is_terse(Slice text) noexcept nogil:
    """Whether it has no word but TeX's, unlike "Latex gloves", which describes a photograph."""
    cdef int letters = 0
    while text.size and text[0] != c'\\' and letters <= LONGEST_SYMBOL:
        letters = letters + 1 if is_alpha(text.first()) else 0
        text = text.after(width_of(text[0]))
    return letters <= LONGEST_SYMBOL


cdef inline bint _has_operator(Slice text) noexcept nogil:
    """Any sign of mathematics counts. A plus at the end is a brand's."""
    cdef int at = 0
    cdef Py_UCS4 c
    while at < text.size:
        c = text.after(at).first()
        if c in "=^\\²³¼½¾" or "α" <= c <= "ω" or "∀" <= c <= "⋿":
            return True
        if c == "+" and 0 < at < text.size - 1 and text[at + 1] != c'+':
            return True
        if (c == "(" and is_letter(text[at - 1])) or (c == "/" and is_digit(text[at - 1]) and text.size <= 5):
            return True
        at += width_of(text[at])
    return False
