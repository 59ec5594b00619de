# distutils: language = c++
"""Character references, as the WHATWG standard decodes them."""

from cython.operator cimport dereference
from libcpp.unordered_map cimport unordered_map

from stream_app.pages.text cimport is_digit, is_letter, put_character

from html.entities import html5


cdef enum:
    LONGEST_NAME = 31
    LONGEST_BARE_NAME = 6  # of those that need no semicolon
    BEYOND_UNICODE = 0x110000

cdef unordered_map[string, string] _named = {name.encode(): text.encode() for name, text in html5.items()}
# The numbers from 128 to 159 mean what they do in Windows-1252.
cdef int _windows[32]
_windows = [ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)) for byte in range(128, 160)]


cdef int decode(Slice text, bint in_attribute, string& out) except -1 nogil:
    """Appends the text to `out`."""
    cdef int mark, size
    while (mark := text.find(c'&', 0)) < text.size:
        out.append(<const char*>text.start, mark)
        text = text.after(mark + 1)
        size = _by_number(text, out) if text[0] == c'#' else _by_name(text, in_attribute, out)
        if not size:
            out.push_back(c'&')
        text = text.after(size)
    out.append(<const char*>text.start, text.size)
    return 0


cdef int _by_name(Slice text, bint in_attribute, string& out) except -1 nogil:
    """Gives the size of the reference that opens the text, or 0 if there is none."""
    cdef int end = 0
    while end < LONGEST_NAME and (is_letter(text[end]) or is_digit(text[end])):
        end += 1
    if text[end] == c';' and _append_named(text.before(end + 1), out):
        return end + 1
    if in_attribute:  # In an address, "&copy=1" is a parameter.
        return 0 if text[end] == c'=' else _append_named(text.before(end), out)
    for end in range(min(end, <int>LONGEST_BARE_NAME), 1, -1):
        if _append_named(text.before(end), out):
            return end
    return 0


cdef int _append_named(Slice name, string& out) except -1 nogil:
    entry = _named.find(string(<const char*>name.start, name.size))
    if entry == _named.end():
        return 0
    out.append(dereference(entry).second)
    return name.size


cdef int _by_number(Slice text, string& out) except -1 nogil:
    cdef bint is_hex = text[1] in b"xX"
    cdef int code = 0, digit, at = 1 + is_hex
    cdef char character[4]
    while is_digit(text[at]) or (is_hex and text[at] in b"abcdefABCDEF"):
        digit = text[at] - c'0' if is_digit(text[at]) else (text[at] | 32) - c'a' + 10
        code, at = min(code * (16 if is_hex else 10) + digit, <int>BEYOND_UNICODE), at + 1
    if at == 1 + is_hex:
        return 0
    if code == 0 or code == BEYOND_UNICODE or 0xD800 <= code < 0xE000:
        code = 0xFFFD
    out.append(character, put_character(_windows[code - 128] if 128 <= code < 160 else code, character))
    return at + (text[at] == c';')
