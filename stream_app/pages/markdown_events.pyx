# distutils: language = c++
"""Writes the events of the Markdown parser as pieces of HTML."""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint8_t
from libcpp.string cimport string

from stream_app.pages.pieces cimport Pieces
from stream_app.pages.text cimport Cursor, characters_before, is_digit, is_letter

import re
from html import escape


cdef enum:
    LONGEST_ADDRESS = 120  # More tells nothing about a link or a picture.
    SMALLEST_YEAR = 1000

cpdef enum:  # The parser leaves these alone, so they stand in for marks that are text.
    LESS_THAN = 0x1A
    DOLLAR = 0x1B

cdef dict _TAGS = {
    "Paragraph": ("<p>", "</p>"),
    "BlockQuote": ("<blockquote>", "</blockquote>"),
    "CodeBlock": ("<pre>", "</pre>"),
    "HtmlBlock": ("<hr>", "<hr>"),
    "FootnoteDefinition": ("<hr>", "<hr>"),
    "Table": ("<table>", "</table>"),
    "TableHead": ("<tr>", "</tr>"),
    "TableRow": ("<tr>", "</tr>"),
}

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


cdef inline _details(value, PyObject** name):
    """The parser gives a name alone, or a dict of one name and its details."""
    cdef PyObject* details = <PyObject*>None
    cdef Py_ssize_t position = 0
    name[0] = <PyObject*>value
    if type(value) is dict:
        PyDict_Next(value, &position, name, &details)
    return <object>details


@cython.final
cdef class Writer:
    cdef bytes source
    cdef string html
    cdef Pieces pieces
    cdef Cursor in_source
    cdef int continuations  # the bytes of the HTML that open no character
    cdef list closers  # of the open elements
    cdef list lists  # the first number and the range of each open one
    cdef int cell_end, in_images
    cdef bint in_head

    def __cinit__(self, bytes source, int shift):
        self.source, self.in_source, self.closers, self.lists = source, Cursor(0, shift), [], []
        self.html.reserve(2 * len(source))
        self.pieces = Pieces([0], [], [])

    cdef int read(self, event, int start, int end) except -1:
        """Each event becomes one piece."""
        cdef PyObject* name
        value = _details(event, &name)
        cdef str kind = <str>name
        if kind == "Text":
            self._write(value, True)
        elif kind == "Start":
            details = _details(value, &name)
            opener, closer = self._tags(<str>name, details, start, end)
            self._write(opener, False)
            self.closers.append(closer)
            self.in_images, end = self.in_images + (<str>name == "Image"), start
        elif kind == "End":
            _details(value, &name)
            start = self._end(<str>name, end)
        elif kind == "Code":
            self._write("<code>", False)
            self._write(value, True)
            self._write("</code>", False)
        elif kind == "InlineMath" or kind == "DisplayMath":
            self._write(f"${value}$" if kind == "InlineMath" else f"$${value}$$", True)
        elif kind == "FootnoteReference":
            self._write("<sup>[1]</sup>", False)
        else:
            self._write(value if value is not None else "<hr>" if kind == "Rule" else "<br>", False)
        self.pieces.bounds.push_back(self.html.size() - self.continuations)
        self.pieces.starts.push_back(characters_before(&self.in_source, self.source, start))
        self.pieces.ends.push_back(characters_before(&self.in_source, self.source, end))
        return 0

    cdef tuple _tags(self, str name, details, int start, int end):
        """What opens and what closes an element."""
        cdef str address
        self.in_head = name == "TableHead" or (self.in_head and name == "TableCell")
        if name == "Link":
            address = details["dest_url"]
            address = address[address.index("#") :][:LONGEST_ADDRESS] if "#" in address else ""
            return '<a href="' + address.replace('"', "") + '">' if address else '<a href="">', "</a>"
        if name == "Image":
            return '<img src="' + details["dest_url"][:LONGEST_ADDRESS].replace('"', "") + '" alt="', '">'
        if name == "Item":
            return self._item_tags(start, end)
        if name == "List":
            self.lists.append((details, start, end))
            return ("<ul>", "</ul>") if details is None else (f"<ol start={details}>", "</ol>")
        if name == "Heading":
            return f"<{details['level']}>", "</h1>"  # It ends a heading of any level.
        if name == "TableCell":
            return "<th>" if self.in_head else "<td>", "</td>"
        return _TAGS.get(name) or self._emphasis_tags(name, start, end)

    cdef tuple _emphasis_tags(self, str name, int start, int end):
        """The marks are text in the product "2*3*4", the name "__init__" and the range "~5 to~6"."""
        cdef const uint8_t* text = self.source
        cdef bint is_operator = start and _is_operand(text[start - 1]) and _is_operand(text[end])
        if name == "Strikethrough":
            return ("<s>", "</s>") if text[start + 1] == c'~' else ("~", "~")
        if name == "Emphasis":
            is_operator = is_operator and not _PART_OF_A_WORD.fullmatch(self.source, start - 1, end)
            return ("*", "*") if is_operator else ("<em>", "</em>")
        if is_operator and is_digit(text[start - 1]):
            return "**", "**"
        if text[start] == c'_' and _SPECIAL_METHOD.fullmatch(self.source, start, end):
            return "__", "__"
        return "<strong>", "</strong>"

    cdef tuple _item_tags(self, int start, int end):
        """The parser takes a sentence that opens with "1984." or "25. Mai" for a list."""
        first, list_start, list_end = self.lists[len(self.lists) - 1]
        if first is None or not (marker := _NUMBER.match(self.source, start)):
            return "<li>", "</li>"
        number = int(marker[1])
        if number >= SMALLEST_YEAR or (number > 1 and (start, end) == (list_start, list_end)):
            return f"<div>{marker[0].decode()} ", "</div>"
        return "<li>" if number == first else f"<li value={number}>", "</li>"

    cdef int _end(self, str name, int end) except -1:
        """Gives the start of what the piece stands for."""
        cdef int start = end
        self.in_images -= name == "Image"
        if name == "TableCell":
            self.cell_end = end
        elif name == "TableRow" and self.cell_end < end - 2:
            # The parser drops the cells that a row has beyond its header's.
            if rest := self.source[self.cell_end : end].decode().strip().removeprefix("|").removesuffix("|"):
                self._write(_BAR.sub("<td>", "|" + escape(rest)), False)
                start = self.cell_end
        elif name == "List":
            self.lists.pop()
        self._write(self.closers.pop(), False)
        return start

    cdef int _write(self, str piece, bint is_text) except -1:
        """Inside a picture, only text counts, and it goes into an attribute."""
        cdef Py_ssize_t size, at, copied = 0
        cdef const char* text = PyUnicode_AsUTF8AndSize(piece, &size)
        cdef char c
        if self.in_images and not is_text:
            return 0
        self.continuations += size - len(piece)
        for at in range(size):
            c = text[at]
            if c in (LESS_THAN, DOLLAR) or (c in b'&<"' and is_text and (c != c'"' or self.in_images)):
                self.html.append(text + copied, at - copied).append(_reference(c))
                copied = at + 1
        self.html.append(text + copied, size - copied)
        return 0


cdef inline const char* _reference(char c) noexcept:
    return "$" if c == DOLLAR else "&amp;" if c == c'&' else "&quot;" if c == c'"' else "&lt;"


cdef inline bint _is_operand(uint8_t c) noexcept:
    return is_digit(c) or is_letter(c)
