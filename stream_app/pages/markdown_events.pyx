# distutils: language = c++
"""Writes the events of the Markdown parser as pieces of HTML."""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint8_t, uint32_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from stream_app.pages.pieces cimport Pieces
from stream_app.pages.text cimport Cursor, characters_before, hash_of, is_digit, is_letter

import re
from html import escape


cdef enum:
    LONGEST_ADDRESS = 120  # More tells nothing about a link or a picture.
    SMALLEST_YEAR = 1000

cpdef enum:  # The parser leaves these alone, so they stand in for marks that are text.
    LESS_THAN = 0x1A
    DOLLAR = 0x1B

cdef bint _IS_MARK[256]
_IS_MARK = [chr(byte) in "\n\r*_[]<>`~\\&!|$\0" for byte in range(256)]

_NUMBER = re.compile(rb"[ \t]*+(\d{1,9})[.)]")
_SPECIAL_METHOD = re.compile(rb"__[a-z]{2,20}__")
_PART_OF_A_WORD = re.compile(rb"[A-Za-z]\*[a-z]{2,20}\*")
_BAR = re.compile(r"(?<!\\)\|")


def work(bytes source, long enough):
    """Bounds on the marks, and on the cells once the parser has padded every table's short rows.

    Rough bounds are given if their sum is within `enough`.
    """
    cdef const uint8_t* text = source
    cdef long at, marks = 0, cells = 0, bars = 0, widest = 0
    cdef int all_bars = 0, lines = 1
    cdef bint is_indented = True
    for at in range(len(source)):
        all_bars, lines = all_bars + (text[at] == c'|'), lines + (text[at] <= c'\r')
    if len(source) + <long>all_bars * lines <= enough:
        return len(source), <long>all_bars * lines
    for at in range(len(source)):
        marks += _IS_MARK[text[at]]
        bars += text[at] == c'|'
        if text[at] == c'\n' or text[at] == c'\r':
            widest = max(widest, bars)
            cells, bars, is_indented = cells + widest, 0, True
            if text[at] == c'\n' and text[at + 1 + (text[at + 1] == c'\r')] == c'\n':
                widest = 0  # A blank line ends a table.
        elif is_indented:  # Each of these may open a list inside a list.
            marks += text[at] in b"-+.)"
            is_indented = text[at] in b"-+.)>* \t0123456789"
    return marks, cells + max(widest, bars)


def follow(events, bytes source, int shift):
    """The HTML in UTF-8, and its pieces. The source starts at the page's code point `shift`."""
    cdef Writer writer = Writer(source, shift)
    cdef PyObject* start
    cdef PyObject* end
    cdef Py_ssize_t position
    cdef dict span
    for event, span in events:
        position = 0  # The keys are new strings each time, which makes a look-up slow.
        if not (PyDict_Next(span, &position, NULL, &start) and PyDict_Next(span, &position, NULL, &end)):
            raise ValueError("expected the start and the end of an event")
        writer.read(event, <object>start, <object>end)
    return <bytes>writer.html, writer.pieces


cdef inline _details(value, uint32_t* name):
    """The parser gives a name alone, or a dict of one name and its details. The name is hashed."""
    cdef PyObject* key = <PyObject*>value
    cdef PyObject* details = <PyObject*>None
    cdef Py_ssize_t position = 0
    if type(value) is dict:
        PyDict_Next(value, &position, &key, &details)
    name[0] = hash_of(PyUnicode_AsUTF8AndSize(<object>key, NULL))
    return <object>details


@cython.final
cdef class Writer:
    cdef bytes source
    cdef string html
    cdef Pieces pieces
    cdef Cursor in_source
    cdef int continuations  # the bytes of the HTML that open no character
    cdef vector[const char*] closers  # of the open elements
    cdef list lists  # the first number and the range of each open one
    cdef int cell_end, in_images
    cdef bint in_head

    def __cinit__(self, bytes source, int shift):
        self.source, self.in_source, self.lists = source, Cursor(0, shift), []
        self.html.reserve(2 * len(source))
        self.pieces = Pieces([0], [], [])

    cdef int read(self, event, int start, int end) except -1:
        """Each event becomes one piece."""
        cdef uint32_t kind, name
        value = _details(event, &kind)
        if kind == hash_of("Text"):
            self._write(value, True)
        elif kind == hash_of("Start"):
            details = _details(value, &name)
            self._start(name, details, start, end)
            end = start
        elif kind == hash_of("End"):
            _details(value, &name)
            start = self._end(name, end)
        elif kind == hash_of("Code"):
            self._tag("<code>")
            self._write(value, True)
            self._tag("</code>")
        elif kind == hash_of("InlineMath") or kind == hash_of("DisplayMath"):
            self._write(f"${value}$" if kind == hash_of("InlineMath") else f"$${value}$$", True)
        elif kind == hash_of("FootnoteReference"):
            self._tag("<sup>[1]</sup>")
        elif value is None:
            self._tag("<hr>" if kind == hash_of("Rule") else "<br>")
        else:
            self._write(value, False)
        self.pieces.bounds.push_back(self.html.size() - self.continuations)
        self.pieces.starts.push_back(characters_before(&self.in_source, self.source, start))
        self.pieces.ends.push_back(characters_before(&self.in_source, self.source, end))
        return 0

    cdef int _start(self, uint32_t name, details, int start, int end) except -1:
        cdef str address
        self.in_head = name == hash_of("TableHead") or (self.in_head and name == hash_of("TableCell"))
        if name == hash_of("Link"):
            address = (<dict>details)["dest_url"]
            if "#" not in address:
                return self._open('<a href="">', "</a>")
            address = address[address.index("#") :][:LONGEST_ADDRESS].replace('"', "")
            self._write(f'<a href="{address}', False)
            return self._open('">', "</a>")
        if name == hash_of("Image"):
            address = (<dict>details)["dest_url"][:LONGEST_ADDRESS].replace('"', "")
            self._write(f'<img src="{address}', False)
            self._open('" alt="', '">')
            self.in_images += 1
        elif name == hash_of("Item"):
            self._item(start, end)
        elif name == hash_of("Paragraph"):
            self._open("<p>", "</p>")
        elif name == hash_of("List"):
            self.lists.append((details, start, end))
            self._write("<ul" if details is None else f"<ol start={details}", False)
            self._open(">", "</ul>" if details is None else "</ol>")
        elif name == hash_of("Heading"):
            self._write(f"<{details['level']}", False)
            self._open(">", "</h1>")  # It ends a heading of any level.
        elif name == hash_of("TableCell"):
            self._open("<th>" if self.in_head else "<td>", "</td>")
        elif name == hash_of("TableHead") or name == hash_of("TableRow"):
            self._open("<tr>", "</tr>")
        elif name == hash_of("Table"):
            self._open("<table>", "</table>")
        elif name == hash_of("BlockQuote"):
            self._open("<blockquote>", "</blockquote>")
        elif name == hash_of("CodeBlock"):
            self._open("<pre>", "</pre>")
        elif name == hash_of("HtmlBlock") or name == hash_of("FootnoteDefinition"):
            self._open("<hr>", "<hr>")
        else:
            self._emphasis(name, start, end)
        return 0

    cdef int _emphasis(self, uint32_t name, int start, int end) except -1:
        """The marks are text in the product "2*3*4", the name "__init__" and the range "~5 to~6"."""
        cdef const uint8_t* text = self.source
        cdef bint is_operator = start and _is_operand(text[start - 1]) and _is_operand(text[end])
        if name == hash_of("Strikethrough"):
            return self._open("<s>", "</s>") if text[start + 1] == c'~' else self._open("~", "~")
        if name == hash_of("Emphasis"):
            if is_operator and not _PART_OF_A_WORD.fullmatch(self.source, start - 1, end):
                return self._open("*", "*")
            return self._open("<em>", "</em>")
        if is_operator and is_digit(text[start - 1]):
            return self._open("**", "**")
        if text[start] == c'_' and _SPECIAL_METHOD.fullmatch(self.source, start, end):
            return self._open("__", "__")
        return self._open("<strong>", "</strong>")

    cdef int _item(self, int start, int end) except -1:
        """The parser takes a sentence that opens with "1984." or "25. Mai" for a list."""
        first, list_start, list_end = self.lists[len(self.lists) - 1]
        if first is None or not (marker := _NUMBER.match(self.source, start)):
            return self._open("<li>", "</li>")
        number = int(marker[1])
        if number >= SMALLEST_YEAR or (number > 1 and (start, end) == (list_start, list_end)):
            self._write(f"<div>{marker[0].decode()}", False)
            return self._open(" ", "</div>")
        self._write("<li" if number == first else f"<li value={number}", False)
        return self._open(">", "</li>")

    cdef int _end(self, uint32_t name, int end) except -1:
        """Gives the start of what the piece stands for."""
        cdef int start = end
        self.in_images -= name == hash_of("Image")
        if name == hash_of("TableCell"):
            self.cell_end = end
        elif name == hash_of("TableRow") and self.cell_end < end - 2:
            # The parser drops the cells that a row has beyond its header's.
            if rest := self.source[self.cell_end : end].decode().strip().removeprefix("|").removesuffix("|"):
                self._write(_BAR.sub("<td>", "|" + escape(rest)), False)
                start = self.cell_end
        elif name == hash_of("List"):
            self.lists.pop()
        self._tag(self.closers.back())
        self.closers.pop_back()
        return start

    cdef inline int _open(self, const char* opener, const char* closer) except -1:
        self.closers.push_back(closer)
        return self._tag(opener)

    cdef inline int _tag(self, const char* tag) except -1:
        """Inside a picture, only text counts, and it goes into an attribute."""
        if not self.in_images:
            self.html.append(tag)
        return 0

    cdef int _write(self, str piece, bint is_text) except -1:
        cdef Py_ssize_t size, at, copied = 0
        cdef const char* text = PyUnicode_AsUTF8AndSize(piece, &size)
        cdef uint8_t c, has_any = False
        if self.in_images and not is_text:
            return 0
        self.continuations += size - len(piece)
        for at in range(size):  # The compiler makes this test on many bytes at once.
            c = text[at]
            has_any |= (c == c'&') | (c == c'<') | (c == c'"') | (c == LESS_THAN) | (c == DOLLAR)
        for at in range(size if has_any else 0):
            c = text[at]
            if c in (LESS_THAN, DOLLAR) or (is_text and (c in b"&<" or (c == c'"' and self.in_images))):
                self.html.append(text + copied, at - copied).append(_reference(c))
                copied = at + 1
        self.html.append(text + copied, size - copied)
        return 0


cdef inline const char* _reference(uint8_t c) noexcept:
    return "$" if c == DOLLAR else "&amp;" if c == c'&' else "&quot;" if c == c'"' else "&lt;"


cdef inline bint _is_operand(uint8_t c) noexcept:
    return is_digit(c) or is_letter(c)
