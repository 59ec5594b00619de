"""Which elements are blocks of code, and which only number their lines."""

cimport stream_app.pages.blocks as b
cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport FARTHEST, Node
from stream_app.pages.html.rendering cimport Reader
from stream_app.pages.text cimport Slice, is_digit, is_letter


cdef inline bint is_code(Node* node) noexcept nogil:
    """Some highlighters use no <pre>."""
    cdef Node* inner
    cdef bint is_in_box = node.parent().traits & (t.BLOCK | t.PARAGRAPH) == t.BLOCK
    if node.traits & t.CODE or node.styles & t.CODE_BOX:
        return True
    if node.is_a("code"):
        if node.held_traits & t.BREAK or node.held_styles & t.CODE_LINE or node.blocks > 1:
            return True
        if node.styles & t.KEEPS_LINES and node.styles & t.NEW_LINE:
            return True
        return is_in_box and node.parent().size == node.size and node.first_text().stripped().count(c'\n')
    if node.held_styles & t.CODE_LINE and node.blocks > 1 and not node.held_traits & (t.CODE | t.PARAGRAPH):
        if ((node + 1).styles | (node + 2).styles) & t.CODE_LINE:
            return node.attribute("class").contains_any("code fragment")
    if node.traits & t.TABLE and node.held_styles & t.LINE_NUMBER and not node.held_traits & t.HEADER_CELL:
        for inner in node[: min(node.count, FARTHEST)]:
            if inner.traits & t.CELL:
                return inner.styles & t.LINE_NUMBER
    return False


cdef inline bint is_line_number(Node* node, Node* before, Reader reader) noexcept nogil:
    """Whether an element holds one line's number, or a column of them."""
    cdef bint is_named = node.styles & (t.LINE_NUMBER | t.GUTTER), in_code = reader.setting.kind == b.CODE
    if node.held_traits & t.LETTERS or not (is_named or node.traits & (t.CELL | t.CODE)):
        return False
    cdef Slice text = node.first_text().stripped()
    while text.starts_with("&nbsp;"):
        text = text.after(6)
    if not is_digit(text[0]):
        return False
    cdef Node* after = node.next_sibling()
    cdef bint is_box = node.traits & t.INLINE_CODE or node.all_traits() & t.CODE
    cdef bint precedes_code = after != NULL and (
        after.traits & t.INLINE_CODE or after.all_traits() & t.CODE or after.all_styles() & t.CODE_BOX
    )
    if is_box or node.traits & t.CELL:
        # A block of code has such a class too, beside its language's, to ask for numbers.
        if before or not precedes_code or node.attribute("class").contains("lang"):
            return is_named and not is_box and in_code
        return is_named or _counts_up(node)
    if in_code:
        return node.styles & t.LINE_NUMBER or node.traits & t.BLOCK or reader.last_character() <= " "
    if precedes_code or (before and before.traits & t.CODE):
        return True
    return node.styles & t.LINE_NUMBER and after != NULL and not reader.line().size


cdef inline bint is_next_number(Node* node, Reader reader) noexcept nogil:
    """Whether an element with an unknown class, at the start of a line of code, numbers that line.

    The first must touch a word, as few numbers of the code itself do.
    """
    if node.held_traits & t.LETTERS or node.count != 2 or reader.last_character() not in "\0\n":
        return False
    cdef int number = reader.numbered_lines + 1
    cdef Slice text = node.first_text().stripped(), word = node.text_after(), name = node.attribute("class")
    if text.number(0) != number or text.size != 1 + (number > 9) + (number > 99) + (number > 999):
        return False
    if number > 1:
        return True
    if reader.line().size or not (is_letter(word[0]) or word[0] in b"#$@{"):
        return False
    # The word may be the rest of a number, as in "1e5", "1st" and "1px".
    if word[0] in b"eE" and word[1] in b"0123456789+-":
        return False
    if word.before(word.word_size(4)).is_among("st px pt em rem ms kb mb gb"):
        return False
    # Highlighters have these names for a number in the code.
    cdef bint is_literal = name.is_among("cm-number dv hljs-number il lit m mf mi pl-c1")
    return not (is_literal or name.contains_any("numeric token"))


cdef inline bint _counts_up(Node* node) noexcept nogil:
    """Whether an element opens with the numbers 1 and 2, each on a line."""
    cdef Slice text = node.first_text().stripped()
    if text.equals("1") and node.size > 1:
        while not node.is_text():
            node += 1
        return node.text_after().stripped().equals("2")
    return text.starts_with("1\n") and text.after(1).number(0) == 2
