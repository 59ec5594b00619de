"""What raised text is: a footnote's mark, the end of a word, or an exponent."""

cimport stream_app.pages.spacing as spacing
cimport stream_app.pages.traits as t
from stream_app.pages.html.marks cimport LONGEST_NUMBER, is_bracketed
from stream_app.pages.html.node cimport FARTHEST, LONGEST_MARK, Node, read_short_text
from stream_app.pages.html.rendering cimport Reader
from stream_app.pages.text cimport Slice, is_alnum, is_alpha, is_digit, is_full_stop, is_upper, width_of


cdef enum:
    FOOTNOTE  # is left out
    SUFFIX  # 3rd
    DEGREE  # a raised "o" before "C"
    SMALL_PRINT  # stands apart
    NUMERATOR  # 1 1/2
    MASS_NUMBER  # ^14C
    EXPONENT  # 10^9
    BRACKETED_EXPONENT  # 2^(n+1)
    REST_OF_EXPONENT  # after a part that was raised by itself


cdef inline int meaning_of(Node* node, Reader reader) except -1 nogil:
    cdef bint has_letters = node.held_traits & t.LETTERS
    cdef Py_UCS4 before = reader.last_character()
    cdef Slice text, word = reader.last_word() if before else Slice()
    read_short_text(node, reader.scratch, &text)
    if _is_marked_up_as_footnote(node, text, before):
        return FOOTNOTE
    if not text.size:
        return SMALL_PRINT
    if is_bracketed(text) or text.is_among("[ ]") or text.first() in "†‡":
        return FOOTNOTE
    if (text[0] == c'*' and word.size > 1) or (reader.boundary & spacing.MARK_LEFT_OUT and not has_letters):
        return FOOTNOTE
    if (reader.boundary & spacing.TERM_ENDED and before in "+-–−") or _goes_on(node, text, reader):
        return REST_OF_EXPONENT
    if is_digit(text[0]) and not has_letters:
        if _is_over_a_denominator(node.end()):
            return NUMERATOR
        if (is_full_stop(before) or before in ",;:\"”»，") and not _takes_an_exponent(word, text):
            return MASS_NUMBER if before != "." and _is_symbol(_touching_text(node)) else FOOTNOTE
        if not is_alnum(before) and before != ")" and _is_symbol(node.text_after()):
            return MASS_NUMBER
    if text.equals("o") and is_digit(reader.line().last()):
        scale = _touching_text(node).stripped()
        if scale.word_size(2) == 1 and scale[0] in b"CFKNSEW":  # or a bearing
            return DEGREE
    if _is_suffix(text, word, before):
        return SUFFIX
    if has_letters and (not before or text.is_among("tm sm")):
        return SMALL_PRINT
    if text.contains(" ") and not text.contains_any(b"+ - * / = \xe2\x88\x92"):  # the minus sign
        return SMALL_PRINT if has_letters else FOOTNOTE if text.contains(",") else BRACKETED_EXPONENT
    return EXPONENT if is_one_term(text) else BRACKETED_EXPONENT


cdef inline bint _is_marked_up_as_footnote(Node* node, Slice text, Py_UCS4 before) noexcept nogil:
    cdef Node* parent = node.parent()
    cdef bint fills_a_link = parent.traits & t.LINK and parent.size <= node.size + 2 * (before in "[(")
    cdef bint is_named = node.all_styles() & (t.NOTE | t.CITATION)
    cdef bint is_short = not node.held_traits & t.LETTERS or 0 < text.size <= LONGEST_NUMBER
    if not (node.all_traits() & t.LINK or fills_a_link):
        return is_named and is_short
    cdef Node* link = parent if fills_a_link else node
    while not link.traits & t.LINK and link + 1 < node + min(node.count, FARTHEST):
        link += 1
    if not (is_named or _may_lead_to_a_note(link.attribute("href"), before)):
        return False
    return is_short or (node.size <= LONGEST_MARK and not fills_a_link)


cdef inline bint _may_lead_to_a_note(Slice target, Py_UCS4 before) noexcept nogil:
    """An exponent may link to the page about it. A button has no target."""
    if target.start == NULL or target.starts_with("#") or target.starts_with("javascript:"):
        return True
    return target.contains_any("note #fn -fn ftn #ref #cit #bib" if is_digit(before) else "#")


cdef inline bint _goes_on(Node* node, Slice text, Reader reader) noexcept nogil:
    """Editors split one exponent into several elements."""
    if not reader.boundary & spacing.EXPONENT_ENDED or not reader.last_character():
        return False
    if reader.boundary & (spacing.LEFT_OUT | spacing.SPACED) or text[0] not in b"0123456789.,":
        return False
    return is_one_term(text) and not node.held_styles & (t.RAISED | t.LOWERED | t.STRUCK)


cdef inline bint _is_price(Slice word) noexcept nogil:
    return word.first() in "$£€" and is_digit(word.second())


cdef inline bint _takes_an_exponent(Slice word, Slice text) noexcept nogil:
    """A factorial, a unit, or a price before its cents, only seems to end a phrase."""
    if word.size > 1 and word.from_end(1) == c'!' and (word.size == 2 or word.from_end(2) in b"0123456789)"):
        return True
    if _is_price(word) and text.size == 2:
        return is_digit(word.from_end(2)) and not word.without_last().contains(".")
    return word.is_among("in. ft. yd. mi. cm. mm. km. m. sec.")


cdef inline Slice _touching_text(Node* node) noexcept nogil:
    """The text after an element, unless a block or a line ends there."""
    if node.end() == node.parent().end() or node.end().traits & t.BLOCK or not node.end().size:
        return Slice()
    return node.text_after()


cdef inline bint _is_symbol(Slice text) noexcept nogil:
    """Says whether the text opens with a chemical element's symbol."""
    return is_upper(text.first()) and text.word_size(3) < 3


cdef inline bint _is_suffix(Slice text, Slice word, Py_UCS4 before) noexcept nogil:
    cdef Py_UCS4 first = text.first()
    cdef bint is_short = word.size <= LONGEST_NUMBER and not word.contains_any(". ,")
    if text.is_one_character() and not (first < 128 and is_alnum(first)):
        # Signs such as the degree's read the same on the line. A charge does not.
        return first in "ªºè" or not (is_alpha(first) or first in "+-–−")
    # The bytes C3 A8 are an e with a grave accent.
    if text.is_among(b"st nd rd th er re \xc3\xa8re \xc3\xa8me eme i\xc3\xa8me nde ste de os as es"):
        return True
    if is_digit(before):
        # A lone letter may also mark a note, and only a short number is taken for a French ordinal.
        return (text.equals("e") and is_short) or (first in ".," and _is_price(word))
    if word.is_among("m mm n no d s st m. n. mc"):
        return text.is_among("c o r me mes lle lles gr te") and word[0] < c'a'
    return text.equals("e") and before in "IVX"


cdef inline bint _is_over_a_denominator(Node* bar) noexcept nogil:
    cdef bint is_slash = bar.source().is_among(b"/ \xe2\x81\x84 &frasl; &#8260; &#x2044;")
    return is_slash and (bar + 1).styles & t.LOWERED


cdef inline bint is_one_term(Slice text) noexcept nogil:
    """A term is letters and digits, with perhaps a sign at each end, or anything in brackets."""
    cdef Slice inner = text.without_last().after(width_of(text[0]))
    while is_alnum(inner.first()) or inner[0] in b".,":
        inner = inner.after(width_of(inner[0]))
    return text.size > 0 and (not inner.size or (text[0] == c'(' and text.from_end(1) == c')'))
