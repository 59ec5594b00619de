"""Tells a table of data from one that only lays out a page, and keeps each cell in its column."""

from libcpp.string cimport string
from libcpp.vector cimport vector

cimport stream_app.pages.blocks as b
cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport Node, append_text
from stream_app.pages.html.pictures cimport icon_label
from stream_app.pages.html.rendering cimport Reader
from stream_app.pages.text cimport Slice


cdef enum:
    # In bytes. Headers are good evidence of data, so a table that has some may hold more.
    LONGEST_CELL = 1000
    LONGEST_HEADED_CELL = 6000
    LONGEST_RICH_CELL = 200  # one that holds a heading, a table or many blocks
    LONGEST_REPEATED_CELL = 200
    MOST_CELLS = 1000  # of a row
    MOST_SPANNED_COLUMNS = 128
    MOST_SPANNED_ROWS = 65534

cdef enum:
    LAYOUT, DATA, MORE_ROWS  # The last goes on with the table before it.


cdef inline int purpose_of(Node* table, Reader reader) except -1 nogil:
    """A row is one block, so a table is read cell by cell if the user keeps only some of it."""
    cdef Node* node = table + 1
    cdef int rows = 0, cells = 0, filled = 0, widest = 0, columns = 0
    cdef int longest = 0, longest_rich = 0, longest_nested = 0
    cdef bint has_headers = False, has_code = False, has_lines = False, has_gutter = False
    if not table.size or table.traits & t.PRESENTATION or table.held_traits & t.MAIN:
        return LAYOUT
    while node < table.end():
        if node.traits & t.ROW:
            cells = filled = 0
        if not node.traits & (t.CELL | t.TABLE):
            node += 1
            continue
        cells, columns = cells + 1, max(columns, cells + 1)
        if cells > MOST_CELLS or (node.all_styles() & t.KEEP and not reader.setting.styles & t.KEEP):
            return LAYOUT
        if node.traits & t.CELL and (node.size or icon_label(node).size):
            rows, filled = rows + (filled == 0), filled + 1
            widest, longest = max(widest, filled), max(longest, node.size)
            has_headers |= node.traits & t.HEADER_CELL != 0
            has_gutter |= node.styles & (t.LINE_NUMBER | t.GUTTER) != 0
            if node.held_traits & t.CODE:
                has_code, has_lines = True, has_lines or not _is_one_line(node, reader.scratch)
            if node.held_traits & t.TABLE:
                longest_nested = max(longest_nested, node.size)
            if node.held_traits & (t.HEADING | t.ARTICLE) or node.blocks > 6:
                longest_rich = max(longest_rich, node.size)
        node = node.end()
    # A summary tells screen readers what a table's data are.
    if cells > 1 and table.attribute("summary").size and longest <= LONGEST_CELL:
        widest = max(widest, cells)
    if has_code and has_gutter:
        return LAYOUT
    cdef bint is_plain = longest <= LONGEST_CELL and longest_rich <= LONGEST_RICH_CELL
    is_plain &= not (has_lines or longest_nested)
    if is_plain and not has_headers and _follows_its_header(columns, reader):
        return MORE_ROWS
    if widest < 2:
        return has_headers and rows > 2 and longest <= LONGEST_RICH_CELL and not (has_code or longest_nested)
    if not has_headers:
        return rows > 1 and is_plain
    if rows < 3 and longest_rich > LONGEST_RICH_CELL:  # A forum's post has its date as the header.
        return LAYOUT
    return longest <= LONGEST_HEADED_CELL and longest_nested <= 2 * LONGEST_RICH_CELL


cdef inline int _is_one_line(Node* cell, string& scratch) except -1 nogil:
    """Such code loses nothing in a row."""
    if cell.size > LONGEST_RICH_CELL or cell.held_traits & (t.BREAK | t.TABLE):
        return False
    scratch.clear()
    append_text(cell, scratch)
    return not Slice(scratch).stripped().count(c'\n')


cdef inline bint _follows_its_header(int columns, Reader reader) noexcept nogil:
    """Sites give the header a table to itself, to keep it in view."""
    if not columns or columns != reader.lone_row_columns or reader.in_block:
        return False
    if <int>reader.built.blocks.size() != reader.lone_row_end:
        return False
    return reader.built.blocks.back().setting.container == reader.setting.container


cdef struct Span:  # a cell that reaches down into later rows
    int last_row, start, size  # Its text lies in `Blocks.text`.


cdef struct Grid:
    int styles  # of the table's setting
    int row, column  # of the next cell
    int tabs  # that the row has so far
    bint has_text, repeats
    vector[Span] spans  # by column


cdef inline int begin_cell(Grid* grid, Reader reader, int row_styles) except -1 nogil:
    """A row is one block, which its first cell begins."""
    cdef b.Setting inside = reader.setting
    if not grid.column:
        reader.setting.styles, reader.gap = row_styles, b.LINE_GAP if grid.has_text else b.PARAGRAPH_GAP
        reader.begin_block()
        reader.setting, grid.tabs = inside, 0
    while grid.column < <int>grid.spans.size() and grid.spans[grid.column].last_row >= grid.row:
        _repeat_span(grid, reader)
    return _move_to_column(grid, reader)


cdef inline int end_cell(Node* cell, Grid* grid, Reader reader) except -1 nogil:
    """The columns that a cell spans after its first are empty."""
    cdef int rows = min(cell.attribute("rowspan").number(1) or MOST_SPANNED_ROWS, <int>MOST_SPANNED_ROWS)
    cdef int end = min(grid.column + cell.attribute("colspan").number(1), <int>MOST_SPANNED_COLUMNS), at
    cdef int size = reader.built.text.size() - reader.line_start
    cdef Span span = Span(grid.row + rows - 1, reader.line_start, size * (size <= LONGEST_REPEATED_CELL))
    end = max(end, grid.column + 1)
    if rows > 1 and end <= MOST_SPANNED_COLUMNS:
        grid.spans.resize(max(<int>grid.spans.size(), end), Span(-1, 0, 0))
        for at in range(grid.column, end):
            grid.spans[at], span.size = span, 0
    grid.column = end
    return 0


cdef inline int end_row(Grid* grid, Reader reader) except -1 nogil:
    cdef size_t at
    if grid.column:
        while grid.column < <int>grid.spans.size():
            _repeat_span(grid, reader)
        grid.has_text |= reader.block.source_start >= 0
        reader.end_block()
        for at in range(grid.spans.size()):  # A blank row is taken back, with the text of its spans.
            if grid.spans[at].start >= <int>reader.built.text.size():
                grid.spans[at].size = 0
        grid.row, grid.column, reader.gap = grid.row + 1, 0, b.LINE_GAP
    return 0


cdef inline int _move_to_column(Grid* grid, Reader reader) except -1 nogil:
    reader.built.text.append(grid.column - grid.tabs, c'\t')
    grid.tabs, reader.line_start = grid.column, reader.built.text.size()
    reader.boundary = reader.gap = reader.breaks = 0
    return 0


cdef inline int _repeat_span(Grid* grid, Reader reader) except -1 nogil:
    """A cell holds for every row that it spans, so each row gets its text."""
    cdef Span span = grid.spans[grid.column]
    if grid.repeats and span.last_row >= grid.row and 0 < span.size <= reader.repeat_budget:
        reader.repeat_budget -= span.size
        _move_to_column(grid, reader)
        reader.built.text.append(reader.built.text, span.start, span.size)
    grid.column += 1
    return 0
