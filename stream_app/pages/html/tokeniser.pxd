"""The tokeniser of the WHATWG standard. A token is a slice of the source, and nothing is copied.

Doctypes and comments are passed over. Character references are left for `references` to decode.
A NUL follows the source, as in any `bytes`, so a loop may stop on it instead of counting.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport strncasecmp

from stream_app.pages.html.node cimport Attribute
from stream_app.pages.text cimport HASH_SEED, Slice, hashed, is_letter, is_white, lowered


cdef enum:
    END_OF_PAGE, TEXT, START_TAG, END_TAG, COMMENT

cdef enum:
    MAX_ATTRIBUTES = 64  # of one tag; the others are ignored


cdef struct Token:
    int kind, size, name_size, attribute_count
    uint32_t name
    bint closes_itself
    Attribute attributes[MAX_ATTRIBUTES + 1]


cdef inline bint ends_name(uint8_t c) noexcept nogil:
    return c <= c'>' and (c == c'>' or c == c'/' or is_white(c))


cdef inline bint _opens_markup(Slice rest, int at) noexcept nogil:
    """Whether the "<" here is more than text."""
    cdef uint8_t c = rest.start[at + 1]
    return is_letter(c) or c == c'!' or c == c'?' or (c == c'/' and at + 2 < rest.size)


cdef inline void read_token(Slice rest, Token* token) noexcept nogil:
    """Reads the token that opens the rest of a page."""
    if not rest.size:
        token.kind = END_OF_PAGE
    elif rest.start[0] != c'<' or not _opens_markup(rest, 0):
        token.kind, token.size = TEXT, rest.find(c'<', 1)
        while token.size < rest.size and not _opens_markup(rest, token.size):
            token.size = rest.find(c'<', token.size + 1)
    elif is_letter(rest.start[1]) or (rest.start[1] == c'/' and is_letter(rest.start[2])):
        _read_tag(rest.start, rest.size, token)
    else:
        token.kind, token.size = COMMENT, _comment_size(rest)


cdef inline int _comment_size(Slice rest) noexcept nogil:
    """A comment ends with "-->", which may share its dashes with "<!--", or with "--!>"."""
    cdef int at = rest.find(c'>', 2)
    while at < rest.size and rest.starts_with("<!--") and not rest.after(at - 2).starts_with("--"):
        if at >= 7 and rest.after(at - 3).starts_with("--!"):
            break
        at = rest.find(c'>', at + 1)
    return at + 1


cdef inline void _read_tag(const uint8_t* source, int size, Token* token) noexcept nogil:
    cdef uint32_t name = HASH_SEED
    cdef int at = 1 + (source[1] == c'/'), count = 0
    token.kind = START_TAG if at == 1 else END_TAG
    while at < size and not ends_name(source[at]):
        name, at = hashed(name, lowered(source[at])), at + 1
    token.name, token.name_size, token.closes_itself = name, at - 1, False
    while at < size and source[at] != c'>':
        token.closes_itself = source[at] == c'/'
        if ends_name(source[at]):
            at += 1
        else:
            at = _read_attribute(source, at, size, &token.attributes[count])
            count += count < MAX_ATTRIBUTES
    token.size, token.attribute_count = at + 1, count
    if at >= size:  # The standard drops a tag that the end of the page cuts off.
        token.kind = END_OF_PAGE


cdef inline int _read_attribute(const uint8_t* source, int at, int size, Attribute* attribute) noexcept nogil:
    """Gives its end."""
    cdef uint32_t name = hashed(HASH_SEED, lowered(source[at]))
    attribute.name_start, at = at, at + 1
    while at < size and source[at] != c'=' and not ends_name(source[at]):
        name, at = hashed(name, lowered(source[at])), at + 1
    attribute.name, attribute.start, attribute.size = name, at, 0
    while is_white(source[at]):
        at += 1
    if source[at] != c'=':
        return at
    at += 1
    while is_white(source[at]):
        at += 1
    if source[at] in b"\"'":
        attribute.start, attribute.size = at + 1, Slice(source, size).find(source[at], at + 1) - at - 1
        return at + attribute.size + 2
    attribute.start = at
    while at < size and source[at] != c'>' and not is_white(source[at]):
        at += 1
    attribute.size = at - attribute.start
    return at


cdef inline bint _opens_with_name(Slice text, Slice name) noexcept nogil:
    return ends_name(text[name.size]) and not strncasecmp(<char*>text.start, <char*>name.start, name.size)


cdef inline int raw_text_size(Slice rest, Slice name) noexcept nogil:
    """The bytes before the end tag of a script, a style sheet or the like.

    Inside "<!--", a script may write another one, whose end tag does not count.
    """
    cdef int at = 0
    cdef bint is_script = name.equals("script"), is_escaped = False, is_nested = False
    while (at := at if is_escaped else rest.find(c'<', at)) < rest.size:
        if rest.start[at] != c'<':
            if rest.start[at] == c'>' and rest.after(at - 2).starts_with("--"):
                is_escaped = is_nested = False
        elif rest.start[at + 1] == c'/' and _opens_with_name(rest.after(at + 2), name):
            if not is_nested:
                return at
            is_nested = False
        elif is_escaped:
            is_nested = is_nested or _opens_with_name(rest.after(at + 1), name)
        else:
            is_escaped = is_script and rest.start[at + 1] == c'!' and rest.after(at).starts_with("<!--")
        at += 1
    return rest.size
