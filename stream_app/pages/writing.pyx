# distutils: language = c++
"""Blocks as GitHub-flavoured Markdown. A page's words are escaped, so they render as they read."""

cimport cython

from stream_app.pages.block cimport Block, Container, is_structured
from stream_app.pages.blocks cimport BULLET

import re

from stream_app.pages.block import Text
from stream_app.pages.escaping import escaped, offsets

_BAR = re.compile(r"(?<!\\)\|")
_RULE_ROW = re.compile(r"[\s|:-]+")
# Longer code stands outside its list, since indenting each line would multiply its size.
_MOST_INDENTED_LINES = 2000
_OTHER_SIGN = {"- ": "* ", "* ": "- ", ". ": ") ", ") ": ". "}


@cython.no_gc
cdef class _Open:
    """A list's item or a quotation that is being written."""

    cdef Container container
    cdef str marker  # opens its first line
    cdef str sign  # ends the marker
    cdef str indent  # opens its later lines, and covers the containers around it

    def __cinit__(self, Container container, _Open sibling, str outer):
        self.container, self.sign = container, _sign(container, sibling) if container.is_item else "> "
        self.marker = f"{container.number}{self.sign}" if container.number >= 0 else self.sign
        self.indent = outer + (" " * len(self.marker) if container.is_item else self.marker)


cdef class Markdown:
    """`written` has the text, and the range of each block's own words in it."""

    cdef readonly object written
    cdef list _blocks  # as they are written
    cdef list _open
    cdef list _indents  # of each block
    cdef dict _offsets

    def __init__(self, str title, list blocks not None):
        cdef list given = blocks, parts = [], starts = [], ends = []
        cdef Block block, before = None
        cdef Py_ssize_t size, at, first = 0, width = 0
        cdef int table, previous = 0
        cdef str opening, body, rule
        self._open, self._indents, self._offsets = [], [], {}
        # Plain text keeps its headline, which then serves as the title.
        if title and blocks and blocks[0].text == title and blocks[0].kind == "paragraph":
            blocks = [blocks[0].with_cut(None), *blocks[1:]]
            blocks[0].kind, blocks[0].level = "heading", 1
        elif title:
            parts.append(f"# {escaped(title, 'line')}")
        size = len(parts[0]) if parts else 0
        for at, block in enumerate(blocks):
            if (table := _table_of(block)) != previous:
                width, previous, first = _width(blocks, at) if table else 0, table, at
            opening = body = rule = ""
            if not (table < 0 and _is_rule(block.text, at == first + 1)):
                opening = self._begin(block, before, size > 0)
                body = _body(block, self._indent(), width)
                rule = f"\n{self._indent()}|{' --- |' * width}" if width else ""
                before, width = block, 0
            parts += (opening, body, rule)
            self._indents.append(self._indent())
            starts.append(size + len(opening))
            ends.append(size + len(opening) + len(body))
            size += len(opening) + len(body) + len(rule)
        self._blocks, self.written = blocks, Text("".join(parts), given, starts, ends)

    @cython.boundscheck(True)
    def offset(self, number, offset):
        """Where an offset in a block's text lies in the Markdown."""
        block, start = self._blocks[number], self.written.starts[number]
        if is_structured(block):
            return start if offset < len(block.text) / 2 else self.written.ends[number]
        if number not in self._offsets:
            self._offsets[number] = offsets(
                block.text, "line" if block.kind == "heading" else "lines", self._indents[number]
            )
        return start + self._offsets[number][offset]

    cdef str _indent(self):
        return (<_Open>self._open[len(self._open) - 1]).indent if self._open else ""

    cdef str _begin(self, Block block, Block before, bint follows_text):
        """All that stands between the words of the block before and those of this one."""
        cdef list opened = self._open, wanted = []
        cdef Container container = block.container
        cdef Py_ssize_t shared = 0
        if block.kind == "code" and block.text.count("\n") > _MOST_INDENTED_LINES:
            container = None
        while container:
            wanted.append(container)
            container = container.parent
        wanted.reverse()
        while shared < min(len(opened), len(wanted)) and (<_Open>opened[shared]).container is wanted[shared]:
            shared += 1
        cdef _Open sibling = opened[shared] if shared < len(opened) else None, new
        del opened[shared:]
        cdef str outer = self._indent(), opening = outer
        for container in wanted[shared:]:
            new = _Open.__new__(_Open, container, sibling if len(opened) == shared else None, self._indent())
            opened.append(new)
            opening += new.marker
        if block.kind == "heading":
            opening += "#" * block.level + " "
        new = opened[shared] if shared < len(opened) else None
        if before and _is_next_line(before, block, new, sibling):
            return ("\n" if new or block.kind == "row" else "  \n") + opening
        if follows_text:
            return f"\n{outer.rstrip()}\n{opening}" if opening else "\n\n"
        return opening


cdef int _table_of(Block block):
    return block.group if block.kind == "row" else 0


cdef Py_ssize_t _width(list blocks, Py_ssize_t at):
    """The columns of the table whose first row has that index."""
    cdef int table = _table_of(blocks[at])
    cdef Py_ssize_t tabs = 0
    while at < len(blocks) and _table_of(blocks[at]) == table:
        tabs, at = max(tabs, _cells(blocks[at]).count("\t")), at + 1
    return tabs + 1


cdef bint _is_rule(str row, bint is_second):
    """Single dashes are data, except under the header of a table with bars."""
    dashes = "-" if is_second and row.startswith("|") else "---"
    return dashes in row and _RULE_ROW.fullmatch(row) is not None


cdef bint _is_next_line(Block before, Block block, _Open new, _Open sibling):
    """Whether no blank line is needed. `sibling` is the container that `new` replaces."""
    if sibling:
        return new is not None and new.container.is_item and new.sign == sibling.sign
    if new:  # Only some lists may interrupt a paragraph.
        return before.kind == "item" and new.container.is_item and new.container.number in (BULLET, 1)
    if block.kind != before.kind:
        return False
    if block.kind == "row":
        return block.group == before.group
    return block.kind not in ("code", "heading") and block.gap == "\n"


cdef str _sign(Container item, _Open sibling):
    """A list counts on by itself, so a jump in the numbers starts another, with another sign."""
    sign = "- " if item.number == BULLET else ". "
    if sibling and sibling.sign in (sign, _OTHER_SIGN[sign]):
        sign, last = sibling.sign, sibling.container
        if last.list != item.list or (item.number != BULLET and last.number != item.number - 1):
            return _OTHER_SIGN[sign]
    return sign


cdef str _body(Block block, str indent, Py_ssize_t width):
    """`width` is the number of columns that a table's first row must have."""
    if block.kind == "row":
        cells = _cells(block)
        cells += "\t" * (width - 1 - cells.count("\t"))
        return f"| {escaped(cells, 'cells')} |"
    if block.kind == "code":
        code, fence = block.text, "```"
        if block.group < 0:  # Plain text has its line ends and any fences still.
            code = code.replace("\r\n", "\n")
            code = code.partition("\n")[2].rpartition("\n")[0] if code.startswith(fence) else code
        while fence in code:
            fence += "`" * (len(fence) // 3)
        return f"{fence}\n{code}\n{fence}".replace("\n", f"\n{indent}")
    return escaped(block.text, "line" if block.kind == "heading" else "lines", indent)


cdef str _cells(Block row):
    """They are parted by tabs, although plain text may have had bars."""
    if row.group >= 0 or not row.text.startswith("|"):
        return row.text
    cells = _BAR.split(row.text.replace("\t", " ").rstrip().removesuffix("|")[1:])
    return "\t".join([cell.strip().replace("\\|", "|") for cell in cells])
