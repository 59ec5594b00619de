# distutils: language = c++
"""Puts a backslash before each character that GitHub-flavoured Markdown would take for a mark.

A text is a heading's one "line", a paragraph's "lines", or a row's "cells" between tabs.
"""

from cpython.unicode cimport PyUnicode_AsEncodedString
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp, strncasecmp
from libcpp.string cimport string

from stream_app.pages.text cimport character_at, is_alnum, is_continuation, is_digit, is_letter, is_white

from array import array


cdef enum:
    LONGEST_REFERENCE = 32
    LONGEST_NUMBER = 9  # of an item

cdef bint _MAY_MATTER[256]
_MAY_MATTER = [chr(byte) in "\t\n\r#&*.:<[\\_`|~" for byte in range(256)]


def escaped(str text, str kind, str indent=""):
    """`indent` opens each line after the first."""
    return _escape(text, kind, indent, NULL)


def offsets(str text, str kind, str indent):
    """Where each offset in the text, its end too, lies once the text is escaped."""
    moved = array("i", [0]) * (len(text) + 1)
    cdef int32_t[::1] view = moved
    moved[len(text)] = len(_escape(text, kind, indent, &view[0]))
    return moved


cdef str _escape(str content, str kind, str indent, int32_t* moved):
    cdef bytes source = PyUnicode_AsEncodedString(content, "utf-8", "surrogatepass")
    cdef const uint8_t* text = source
    cdef bint has_lines = kind == "lines", has_cells = kind == "cells", opens_line = has_lines
    cdef uint8_t sign = c'*' if has_lines else c'|' if has_cells else c'#'
    cdef string out
    cdef long at = 0, size = len(source), run, opener = -1, stop = 0, continuations = 0
    cdef uint8_t c
    out.reserve(size + 16)
    while at < size:
        run = at
        while not (moved or opens_line or opener >= at) and run < size and not _MAY_MATTER[text[run]]:
            run += 1
        out.append(<const char*>text + at, run - at)
        if (at := run) == size:
            break
        c = text[at]
        if is_continuation(c):
            continuations += 1
        elif moved:
            moved[0], moved = out.size() - continuations, moved + 1
        if opens_line and not is_white(c):
            opener, opens_line = _block_mark(text, at), False
        if opens_line:
            pass
        elif c == c'\n' or c == c'\r':
            out.append(<string>(f"\n{indent}" if has_lines else " ").encode())
            opens_line = has_lines
        elif c == c'\t' and has_cells:
            out.append(b" | ")
        else:
            if at == opener or _is_inline_mark(text, at, sign):
                out.push_back(c'\\')
            elif _opens_address(text, at):
                # An address that became a link would show the backslashes inside it.
                stop = stop if stop > at else _next_mark_or_space(text, at, size, sign)
                if stop < size and not is_white(text[stop]):
                    out.push_back(c'\\')
            out.push_back(c)
        at += 1
    if <long>out.size() == size and memcmp(out.data(), text, size) == 0:
        return content
    return out.decode("utf-8", "surrogatepass")


cdef inline bint _is_alphanumeric(const uint8_t* text, long at) noexcept:
    while at > 0 and is_continuation(text[at]):
        at -= 1
    return at >= 0 and is_alnum(character_at(text + at))


cdef inline bint _is_inline_mark(const uint8_t* text, long at, uint8_t sign) noexcept:
    """`sign` is a mark only in this kind of text. A NUL follows the text, as in any `bytes`."""
    cdef uint8_t c = text[at]
    cdef long end = at + 1
    if c == c'\\':
        return not _is_alphanumeric(text, end)
    if c == c'_':
        return not (_is_alphanumeric(text, at - 1) and _is_alphanumeric(text, end))
    if c == c'<':
        return not is_white(text[end])
    if c == c'&':
        end += text[end] == c'#'
        while end - at <= LONGEST_REFERENCE and (is_letter(text[end]) or is_digit(text[end])):
            end += 1
        return text[end] == c';'
    return c in b"`*[~" or (c == sign and not (c == c'#' and _is_alphanumeric(text, end)))


cdef inline long _block_mark(const uint8_t* text, long start) noexcept:
    """The mark that would make a heading, an item or the like of the line that starts here, or -1."""
    cdef long at = start
    if text[at] in b">|" or (text[at] in b"#+-:=" and not _is_alphanumeric(text, at + 1)):
        return at
    while at - start < LONGEST_NUMBER and is_digit(text[at]):
        at += 1
    return at if at > start and text[at] in b".)" and text[at + 1] <= c' ' else -1


cdef inline bint _opens_address(const uint8_t* text, long at) noexcept:
    if text[at] == c':':
        return text[at + 1] == c'/' and text[at + 2] == c'/'
    return text[at] == c'.' and at >= 3 and strncasecmp(<const char*>text + at - 3, "www", 3) == 0


cdef inline long _next_mark_or_space(const uint8_t* text, long at, long size, uint8_t sign) noexcept:
    while at < size and not (is_white(text[at]) or _is_inline_mark(text, at, sign)):
        at += 1
    return at
