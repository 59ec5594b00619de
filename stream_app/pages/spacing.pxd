"""Whether a reader sees a space between two texts, although a style sheet may be all that makes it."""

from stream_app.pages.text cimport Slice, is_alnum, is_alpha, is_digit, is_lower, is_unspaced, is_upper


cdef enum:  # A boundary is all that the markup holds between two texts.
    WHITE_SPACE = 1 << 0
    TAG = 1 << 1  # of any inline element
    ENDED = 1 << 2  # an element that is more than formatting
    BEGAN = 1 << 3
    NAMED = 1 << 4  # One of those has a class.
    IN_SENTENCE = 1 << 5  # One of those is short, and has bare text on both sides.
    LINK_ENDED = 1 << 6
    LINK_BEGAN = 1 << 7
    SPACED = 1 << 8  # by an element's style
    LEFT_OUT = 1 << 9  # something that takes up room, such as a picture
    MARK_LEFT_OUT = 1 << 10  # a footnote's
    TERM_ENDED = 1 << 11  # an exponent or a formula
    FORMULA_ENDED = 1 << 12
    DROP_CAP_ENDED = 1 << 13
    JOINED = 1 << 14  # Only white space parts the texts.
    NO_SPACE = 1 << 15  # Not even that does.
    EXPONENT_ENDED = 1 << 16  # one that more raised text may go on with

cdef enum:
    SHORTEST_WORD = 4  # bytes; less is often a part of one, such as "Mc"


cdef inline bint is_parted(int boundary, Slice word, Slice following) noexcept nogil:
    """`word` is the last before the boundary. Neither text is empty."""
    cdef Py_UCS4 before = word.last(), after = following.first()
    cdef bint hugs = before in "([“" or (after in ".,;:!?)]" and not is_alnum(following.second()))
    if boundary & NO_SPACE:
        return False
    if boundary & WHITE_SPACE:
        return not (boundary & LEFT_OUT and hugs)
    if boundary & JOINED or hugs or _takes_no_space(before) or _takes_no_space(after):
        return False
    if (before in "$£€" and not is_digit(word[0])) or word.equals('"') or after in "'’”":
        return False
    if boundary & SPACED:
        return True
    if not is_alnum(after):
        return boundary & (TERM_ENDED | LEFT_OUT) and would_fuse(word, following)
    if boundary & TERM_ENDED:
        return True
    if not (is_alnum(before) or before in ".,;:!?)]\"%”"):
        return False
    if boundary & LEFT_OUT:
        return True
    return _parts_number(boundary, word) if is_digit(after) else _parts_word(boundary, word, following)


cdef inline bint would_fuse(Slice before, Slice after) noexcept nogil:
    """Whether two texts would make one number of two."""
    if before.from_end(1) in b".,":
        return is_digit(before.from_end(2)) and is_digit(after[0])
    return is_digit(before.from_end(1)) and is_digit(after[after[0] in b".,"])


cdef inline bint _takes_no_space(Py_UCS4 c) noexcept nogil:
    """The unspaced ranges also hold digits, and Korean's lone letters and units, which take spaces."""
    return is_unspaced(c) and not ("ㄱ" <= c <= "㏿" or (is_alnum(c) and not is_alpha(c)))


cdef inline bint _has_all(int boundary, int flags) noexcept nogil:
    return boundary & flags == flags


cdef inline bint _parts_number(int boundary, Slice word) noexcept nogil:
    """Two numbers that are fused make a false one, so a class is evidence enough."""
    if not boundary & NAMED:
        return False
    if is_digit(word.from_end(1)) or _has_all(boundary, LINK_ENDED | LINK_BEGAN):
        return True
    if is_digit(word.from_end(2)):  # Shops write "12." and "99" apart.
        return boundary & LINK_BEGAN
    cdef int shortest = 2 if _has_all(boundary, ENDED | BEGAN) else SHORTEST_WORD
    return word.size >= shortest and not is_upper(word.last())


cdef inline bint _parts_word(int boundary, Slice word, Slice following) noexcept nogil:
    cdef int following_size = following.word_size(SHORTEST_WORD)
    cdef Py_UCS4 before = word.last()
    cdef bint is_capital = is_upper(following.first()), is_word = word.size >= SHORTEST_WORD
    cdef bint is_capitalised = is_capital and is_lower(following.second())
    cdef bint are_links = _has_all(boundary, LINK_ENDED | LINK_BEGAN)
    cdef bint are_named = _has_all(boundary, ENDED | BEGAN | NAMED)
    cdef bint is_prefix = word[0] >= c'a' if word.size == 1 else before == "c"  # iPhone, McDonald, MacBook
    if not is_alnum(before):
        if is_capital and (are_named or (is_word and boundary & NAMED)):
            return True
        return are_links or (is_capitalised and is_word and boundary & TAG)
    if not is_alpha(before):
        return (are_named and following_size > 1) or (is_capitalised and boundary & NAMED)
    if not is_capital:
        return are_links and is_word and following_size == SHORTEST_WORD
    if are_links:
        return word.size > 1 or following_size > 1
    if are_named and (is_capitalised or is_lower(before)):
        return is_word or (following_size > 1 and not is_prefix)
    if boundary & IN_SENTENCE or not is_lower(before):
        return False
    return is_word and (boundary & NAMED or _has_all(boundary, ENDED | BEGAN))
