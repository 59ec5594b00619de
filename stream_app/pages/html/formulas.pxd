"""A formula as one line of text: its TeX, its alternative text, or else its MathML written out."""

from libc.stdint cimport uint32_t
from libcpp.string cimport string

cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport FARTHEST, LONGEST_MARK, Node, append_text
from stream_app.pages.html.references cimport decode
from stream_app.pages.text cimport Slice, hash_of, is_digit, is_letter


cdef inline bint is_formula(Node* node) noexcept nogil:
    """Sites also give a formula's class to a paragraph that may hold some."""
    cdef Node* child = node + 1
    if node.traits & t.FORMULA_SOURCE:
        return True
    if node.all_traits() & t.BLOCK or node.held_styles & t.FORMULA:
        return False
    while child < node.end() and not child.is_text():
        child = child.end()
    return child == node.end()


cdef inline bint is_drawing_of_formula(Node* node, Node* before) noexcept nogil:
    """Whether an element is kept from screen readers because MathML beside it says the same."""
    if node.traits & t.BLOCK or node.all_traits() & t.FORMULA_SOURCE:
        return False
    cdef Node* beside = before if before else node.next_sibling()
    return beside and beside.all_traits() & t.FORMULA_SOURCE and node.attribute("aria-hidden").size


cdef inline bint is_fraction(Node* top, Node* bottom) noexcept nogil:
    """Whether two siblings are a fraction whose bar only a style sheet draws."""
    if not (top and bottom and top.tag and bottom.tag and top.size and bottom.size):
        return False
    if (top.all_styles() | bottom.all_styles()) & (t.HIDDEN | t.STRUCK | t.KEEP | t.DROP):
        return False
    cdef Slice divisor = bottom.first_text().stripped(), classes = top.parent().attribute("class")
    if max(top.size, bottom.size) > LONGEST_MARK or top.first_text().stripped().last() in "/⁄":
        return False
    if not divisor.word_size(1) or divisor.starts_with("of ") or divisor.starts_with("out of"):
        return False
    if bottom.styles & t.FRACTION and top.attribute("class").contains("num"):
        return bottom.attribute("class").contains("den")
    if (top.held_traits | bottom.held_traits) & t.LETTERS or not is_digit(divisor[0]):
        return False
    if not top.parent().styles & t.FRACTION or top.parent().size != top.size + bottom.size:
        return False
    return classes.contains("frac") and not classes.contains_any("amount money price")  # or it is the cents


cdef inline bint tex_follows(Node* node) noexcept nogil:
    """MathJax 2 puts a preview and a drawing before the script that holds the TeX."""
    cdef int _
    for _ in range(3):
        node = node.next_sibling()
        if not (node and node.styles & t.FORMULA):
            break
    return node and node.is_a("script")


cdef inline int append_formula(Node* node, string& out) except -1 nogil:
    """Writes the first source of a formula in the element, or nothing if there is none."""
    cdef Node* inner
    if node.held_styles & t.DROP and not node.traits & t.FORMULA_SOURCE:
        return 0
    for inner in node[: min(node.count, FARTHEST)]:
        if _append_value(inner.attribute("data-latex"), out):
            return 0
        if inner.is_a("mjx-math") or inner.traits & t.FORMULA_SOURCE:
            break
    for inner in node[: node.count]:
        if inner.traits & t.FORMULA_SOURCE:
            _append_source(inner, out)
            return _unwrap(out)
    for inner in node[: min(node.count, FARTHEST)]:  # A drawing has its text in one of these.
        if _append_value(inner.attribute("aria-label"), out):
            break
        if inner.is_a("title"):
            return append_text(inner, out)
        if inner.attribute("class").equals("katex-html"):
            _append_katex(inner, out)
            return _unwrap(out)
    return 0


cdef inline int _unwrap(string& tex) except -1 nogil:
    """MediaWiki wraps TeX in a command that sets its size, and PubMed Central in a whole document."""
    cdef size_t start = tex.find(<const char*>"\\begin{document}")
    if start < tex.size():
        tex.erase(0, start + 16)
        tex.resize(min(tex.find(<const char*>"\\end{document}"), tex.size()))
    cdef Slice text = Slice(tex).stripped()
    if (text.starts_with("{\\displaystyle ") or text.starts_with("{\\textstyle ")) and text.last() == "}":
        text = text.without_last().after(text.find(c' ', 0)).stripped()
    tex.assign(string(<const char*>text.start, text.size))
    return 0


cdef inline int _append_source(Node* node, string& out) except -1 nogil:
    cdef Node* inner
    if node.is_a("script"):
        return append_text(node, out)
    if node.traits & t.IMAGE:
        return _append_value(node.attribute("alt"), out)
    for inner in node[: node.count]:
        if inner.is_a("annotation") and inner.size and not inner.styles & t.DROP:
            if inner.attribute("encoding").contains("tex"):
                return append_text(inner, out)
    # Some publishers give every formula the same alternative text.
    cdef Slice alternative = node.attribute("alttext")
    if alternative.size and not (alternative.is_among("math formula") or alternative.starts_with("no alt")):
        return _append_value(alternative, out)
    return _append_mathml(node, out)


cdef inline int _append_value(Slice value, string& out) except -1 nogil:
    """Says whether an attribute has any text."""
    decode(value.stripped(), True, out)
    return value.stripped().size > 0


cdef inline int _append_katex(Node* node, string& out) except -1 nogil:
    """KaTeX may only draw a formula. It writes the parts of a stack from the bottom up."""
    cdef Slice name = node.attribute("class")
    cdef Node* child = node + 1
    cdef bint is_root = name.contains("sqrt")
    if not node.tag:
        return append_text(node, out)
    if node.count > 1 and name.is_among("mfrac msupsub"):
        return _append_stack(node, name.equals("mfrac"), out)
    out.append(name.equals("mspace") or (is_root and is_digit(Slice(out).from_end(1))), c' ')
    if is_root:
        out.append(b"\xe2\x88\x9a(")  # the radical sign
    while child < node.end():
        if child.attribute("class").equals("root"):
            _append_drawn_operand(child, "root ", out)
            out.append(" of ")
        elif (child.tag or child.size) and not child.styles & t.UNSEEN:
            _append_katex(child, out)
        if name.equals("vlist") and child.size and child.next_sibling():
            out.append("; ")
        child = child.end()
    out.append(is_root, c')')
    return 0


cdef inline int _append_stack(Node* node, bint has_bar, string& out) except -1 nogil:
    cdef Node* inner
    cdef Node* lower = node + 1
    cdef Node* upper = NULL
    cdef bint has_index = lower.attribute("class").contains("vlist-t2")
    for inner in node[: min(node.count - 1, 4)]:
        if inner.attribute("class").equals("vlist"):
            lower, upper = inner + 1, (inner + 1).next_sibling()
    if has_bar and upper:
        _append_drawn_operand(upper, " " if _ends_in_a_term(out) else "", out)
        # The bar stands between the two, unless they are a binomial coefficient.
        _append_drawn_operand(lower, "; " if lower.end() == upper else "/", out)
    else:
        _append_drawn_operand(lower, "_" if upper != NULL or has_index else "^", out)
        if upper:
            _append_drawn_operand(upper, "^", out)
    out.append(node.text_after().word_size(1), c' ')
    return 0


cdef inline int _append_drawn_operand(Node* node, const char* sign, string& out) except -1 nogil:
    cdef int start = out.append(sign).size()
    out.push_back(c'(')
    _append_katex(node, out)
    return _close_operand(start, False, out)


cdef inline bint _ends_in_a_term(string& text) noexcept nogil:
    return is_digit(Slice(text).from_end(1)) or is_letter(Slice(text).from_end(1))


cdef inline int _append_mathml(Node* node, string& out) except -1 nogil:
    cdef Node* child = node + 1
    cdef uint32_t tag = node.tag
    cdef int count = 0
    if not tag:
        return _append_token(node, out)
    cdef Slice bar = node.attribute("linethickness")
    if node.is_a("mfrac") and bar.number(1) == 0 and not bar.contains("."):  # a binomial coefficient
        tag = hash_of("mtable")
    cdef bint has_operands = _sign_before(tag, 1)[0] in b"/^_"
    cdef bint is_next_number = node.is_a("mn") and is_digit(Slice(out).last()) and not _is_next_digit(node)
    if node.is_a("mspace") or is_next_number or (tag == hash_of("mfrac") and _ends_in_a_term(out)):
        out.push_back(c' ')
    elif node.is_a("msqrt"):
        out.append(b"\xe2\x88\x9a(")  # the radical sign
    elif node.is_a("mfenced"):
        _append_value(node.attribute("open") if node.has("open") else Slice(<char*>"(", 1), out)
    while child < node.end():
        if child.is_a("mprescripts"):
            count = 1
        elif (child.size or child.tag) and not child.styles & (t.UNSEEN | t.HIDDEN | t.DROP):
            out.append(_sign_before(tag, count) if child.size or not has_operands else <const char*>"")
            _append_operand(child, out) if has_operands else _append_mathml(child, out)
            count += 1
        child = child.end()
    if node.is_a("mfenced") and node.has("close"):
        _append_value(node.attribute("close"), out)
    elif node.is_a("mroot") or node.is_a("msqrt") or node.is_a("mfenced"):
        out.push_back(c')')
    # What follows a fraction or an index must not read as part of it.
    child = node.next_sibling()
    if has_operands and child and not child.is_a("mo") and not _sign_before(node.parent().tag, 1)[0]:
        out.push_back(c' ')
    return 0


cdef inline bint _is_next_digit(Node* number) noexcept nogil:
    """Some converters give each digit an <mn>, and raise only the last, so "10^6" is "1" and "0^6"."""
    cdef Node* node = number - 1
    while number.size == 1 and number - node < 8 and node.to_parent:
        if node.tag and node.end() <= number:
            break
        if node.is_text():
            return node.parent().is_a("mn") and node.parent().parent().end() > number
        node -= 1
    return False


cdef inline const char* _sign_before(uint32_t tag, int child) noexcept nogil:
    if not child:
        return ""
    if tag == hash_of("mfrac"):
        return "/"
    if tag == hash_of("mroot"):
        return "^(1/"
    if tag in (hash_of("msup"), hash_of("mover")):
        return "^"
    if tag in (hash_of("msub"), hash_of("munder")):
        return "_"
    if tag in (hash_of("msubsup"), hash_of("munderover"), hash_of("mmultiscripts")):
        return "_" if child % 2 else "^"
    if tag in (hash_of("mfenced"), hash_of("mtr")):
        return ", "
    return "; " if tag == hash_of("mtable") else ""


cdef inline int _append_token(Node* node, string& out) except -1 nogil:
    cdef string text
    append_text(node, text)
    cdef Slice token = Slice(text) if node.parent().is_a("mtext") else Slice(text).stripped()
    # U+2061 to U+2064 are operators that are never drawn. All but the product's keep terms apart.
    if token.size == 3 and 0x2061 <= token.first() <= 0x2064:
        token = Slice(<char*>" ", token.first() != 0x2062)
    out.append(<const char*>token.start, token.size)
    return 0


cdef inline int _append_operand(Node* node, string& out) except -1 nogil:
    """It gets brackets unless it is one number, name or symbol, or has some already."""
    cdef Node* inner
    cdef int tokens = 0, start = out.size()
    for inner in node[: min(node.count, FARTHEST)]:
        tokens += inner.is_text()
    if tokens < 2 and node.count <= FARTHEST:
        return _append_mathml(node, out)
    out.push_back(c'(')
    _append_mathml(node, out)
    return _close_operand(start, tokens == 2, out)


cdef inline int _close_operand(int start, bint has_two_tokens, string& out) except -1 nogil:
    """Closes the bracket at `start`, or takes it back if the operand needs none."""
    cdef Slice text = Slice(out).after(start + 1)
    cdef int sign = 1 if text.first() == "-" else 3 if text.first() == "−" else 0, end = sign
    cdef bint has_brackets = text[0] == c'(' and text.before(2 * FARTHEST).find(c')', 0) == text.size - 1
    if text.size < 2 * FARTHEST:
        while text[end] in b"0123456789.":
            end += 1
        if end == text.size or not text.second() or (sign and has_two_tokens) or has_brackets:
            out.erase(start, 1)
            return 0
    out.push_back(c')')
    return 0
