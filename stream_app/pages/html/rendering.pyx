# distutils: language = c++
"""Walks a tree, and builds the blocks that a browser would show of it.

Here and in the rules, `before` is a node's last sibling with text, or NULL.
"""

from libc.string cimport strlen

cimport stream_app.pages.html.code as code
cimport stream_app.pages.html.edges as edges
cimport stream_app.pages.html.formulas as formulas
cimport stream_app.pages.html.lists as lists
cimport stream_app.pages.html.omissions as omissions
cimport stream_app.pages.html.raised as raised
cimport stream_app.pages.html.tables as tables
cimport stream_app.pages.spacing as spacing
cimport stream_app.pages.traits as t
from stream_app.pages.html.marks cimport parts_two_marks
from stream_app.pages.html.node cimport append_text, read_short_text
from stream_app.pages.html.pictures cimport icon_label
from stream_app.pages.html.references cimport decode
from stream_app.pages.text cimport is_alnum, is_lower, is_upper


cdef enum:
    LONGEST_HEADING = 400  # bytes; more is a heading that was left open
    INHERITED_TRAITS = (
        t.PARAGRAPH | t.HEADING | t.ITEM | t.CELL | t.LINK | t.EMPHASIS | t.QUOTE | t.CODE | t.INLINE_CODE
        | t.ARTICLE
    )
    KIND_TRAITS = t.ITEM | t.CODE | t.INLINE_CODE | t.TABLE | t.LIST | t.HEADING | t.CAPTION | t.QUOTE
    INHERITED_STYLES = t.HIDDEN | t.KEEPS_LINES | t.PULL_QUOTE | t.KEEP | t.DROP


cdef class Reader(Builder):
    """A builder with the state of a walk."""

    cdef int read(self, Tree tree, Node* node) except -1 nogil:
        """Adds what is inside a node of the tree to the page that has been begun."""
        self.source, self.names, self.page_size = tree.text.start, tree.names.data(), tree.nodes[0].size
        self.shown_prose, self.setting.styles = tree.nodes[0].shown_prose, tree.nodes[0].styles
        self.items, self.lone_row_columns, self.last_formula = List(b.BULLET, -1), 0, 0
        self.repeat_budget, self.page.is_too_large = 16 * min(tree.text.size, 250_000), tree.is_too_large
        _children(node, self)
        return 0 if self.setting.kind == b.HEADING else _read_asides(self, 0)  # A title has no side note.


cdef int _children(Node* node, Reader reader) except -1 nogil:
    cdef Node* child = node + 1
    cdef Node* before = NULL
    cdef Node* end = node.end()
    cdef bint keeps_white = reader.setting.kind == b.CODE or reader.setting.styles & t.KEEPS_LINES
    while child < end and not reader.page.is_too_large:
        if not (child.tag or child.size or keeps_white):
            reader.boundary, child = reader.boundary | spacing.WHITE_SPACE, child + 1
            continue
        if node.styles & t.FLEX and child.size and before:
            if not (edges.is_letter_box(before) and edges.is_letter_box(child)):
                reader.boundary |= spacing.SPACED
        _node(child, before, reader)
        before, child = child if child.has_text() else before, child.end()
    return 0


cdef int _node(Node* node, Node* before, Reader reader) except -1 nogil:
    if not node.tag:
        return _code_text(node, reader) if reader.setting.kind == b.CODE else _text(node, reader)
    cdef int fate = omissions.fate_of(node, before, reader)
    if fate == omissions.LEFT_OUT:
        return 0
    if fate != omissions.READ:
        return _set_aside(node, reader, t.DROP if fate == omissions.DROPPED else t.NOTE)
    if node.parent().all_styles() & t.FRACTION:
        is_below = formulas.is_fraction(before, node)
        if is_below or formulas.is_fraction(node, node.next_sibling()):
            return _fraction_part(node, reader, is_below)
    return _element(node, reader)


cdef int _text(Node* node, Reader reader) except -1 nogil:
    cdef Slice text = node.source(), line
    cdef bint keeps_lines = reader.setting.styles & t.KEEPS_LINES
    if reader.boundary & spacing.MARK_LEFT_OUT and parts_two_marks(node):
        return 0
    cdef bint is_verbatim = text.find(c'&', 0) == text.size
    cdef int start
    cdef Slice traced = text if is_verbatim else text.stripped()
    if not is_verbatim:
        reader.scratch.clear()
        append_text(node, reader.scratch)
        text = Slice(reader.scratch)
    while text.size:
        line = text.before(text.find(c'\n', 0)) if keeps_lines else text
        traced = line if is_verbatim else traced
        start = traced.start - reader.source
        reader.add_text(line, start, start + traced.size, is_verbatim)
        reader.breaks += line.size < text.size
        text = text.after(line.size + 1)
    return 0


cdef int _code_text(Node* node, Reader reader) except -1 nogil:
    cdef int start = node.source().stripped().start - reader.source
    # White space between the boxes of lines only lays out the source.
    if not node.size and node.parent().held_traits & t.BLOCK:
        if not node.parent().traits & (t.CODE | t.INLINE_CODE):
            return 0
    reader.scratch.clear()
    append_text(node, reader.scratch)
    cdef Slice text = Slice(reader.scratch)
    if (node - 1).traits & t.BREAK and not reader.setting.traits & t.CODE:
        text = text.after(2 if text.starts_with("\r\n") else text[0] in b"\r\n")
    return reader.add_code(text, start, start + node.size)


cdef int _put_value(Node* node, Reader reader, Slice value) except -1 nogil:
    reader.scratch.clear()
    decode(value, True, reader.scratch)
    return put(node, reader, Slice(reader.scratch))


cdef int _put_sign(Node* node, Reader reader, int before, const char* sign, int after) except -1 nogil:
    """Adds a sign between two boundaries."""
    reader.boundary |= before
    put(node, reader, Slice(sign, strlen(sign)))
    reader.boundary |= after
    return 0


cdef int _set_aside(Node* node, Reader reader, int styles) except -1 nogil:
    reader.asides.push_back(Aside(node, reader.setting.styles | styles))
    reader.boundary |= spacing.LEFT_OUT
    return 0


cdef int _read_asides(Reader reader, size_t first) except -1 nogil:
    """No aside shares a block with other text."""
    cdef int styles = reader.setting.styles
    cdef size_t at = first
    while at < reader.asides.size() and not reader.page.is_too_large:
        reader.end_block()
        reader.gap, reader.setting.styles = b.PARAGRAPH_GAP, reader.asides[at].styles
        _node(reader.asides[at].node, NULL, reader)
        reader.end_block()
        reader.gap, at = b.PARAGRAPH_GAP, at + 1
    reader.setting.styles = styles
    reader.asides.resize(first)
    return 0


cdef int _element(Node* node, Reader reader) except -1 nogil:
    cdef b.Setting outer = reader.setting
    cdef int shown_prose = reader.shown_prose
    cdef size_t asides = reader.asides.size()
    omissions.note_box(node, reader)
    if node.traits & t.BREAK:
        reader.breaks += outer.kind != b.CODE
        return _put_sign(node, reader, 0, "\n", 0) if outer.kind == b.CODE else 0
    edges.note_edge(node, reader, spacing.BEGAN)
    _enter(node, reader)
    reader.shown_prose += node.shown_prose if node.styles & t.HIDDEN else 0
    if not node.size or (node.held_styles & t.KEEP and not reader.setting.styles & t.KEEP):
        _block(node, reader)
    elif node.traits & t.FORMULA_SOURCE or node.styles & t.FORMULA:
        _formula(node, reader)
    elif node.traits & t.IMAGE:
        _picture(node, reader)
    elif node.styles & t.RAISED and not node.held_traits & t.BLOCK:
        _raised(node, reader)
    else:
        _lowered(node, reader) if node.styles & t.LOWERED else _block(node, reader)
    reader.shown_prose = shown_prose
    reader.setting, reader.outermost = outer, min(reader.outermost, outer.element)
    edges.note_edge(node, reader, spacing.ENDED)
    if asides < reader.asides.size() and node.traits & t.BLOCK and not omissions.is_one_block(outer.kind):
        _read_asides(reader, asides)
    return 0


cdef inline int _enter(Node* node, Reader reader) except -1 nogil:
    """Changes the setting to that inside an element."""
    cdef int first = reader.built.names.size(), count = node.model_name_count
    reader.setting.styles |= node.styles & INHERITED_STYLES
    if node.size:
        reader.built.names.make_room(count + 8)
        reader.built.names.append(reader.names + node.first_name, count)
        reader.built.elements.push_back(b.Element(reader.setting.element, first, first + count))
        reader.setting.element = reader.built.elements.size() - 1
        reader.setting.traits |= node.traits & INHERITED_TRAITS
    return 0


cdef inline int _block(Node* node, Reader reader) except -1 nogil:
    if node.traits & KIND_TRAITS or node.all_styles() & (t.CODE_BOX | t.CODE_LINE):
        return _block_of_a_kind(node, reader)
    return _children(node, reader) if node.count > 1 else 0


cdef int _block_of_a_kind(Node* node, Reader reader) except -1 nogil:
    """Reads an element that may give its blocks their kind."""
    cdef b.Setting* setting = &reader.setting
    cdef List outer = reader.items
    cdef int purpose
    if omissions.is_one_block(setting.kind):
        return _children(node, reader)
    if node.is_a("li"):
        lists.begin_item(node, reader)
    if node.size and code.is_code(node):
        setting.kind, setting.level, setting.group = b.CODE, 0, setting.element
        reader.gap, reader.boundary, reader.numbered_lines = b.PARAGRAPH_GAP, 0, 0
        reader.begin_block()
        _children(node, reader)
        reader.gap = b.PARAGRAPH_GAP
        return reader.end_block()
    if node.traits & t.TABLE and (purpose := tables.purpose_of(node, reader)):
        return _table(node, reader, purpose == tables.MORE_ROWS)
    if node.traits & t.LIST:
        lists.begin_list(node, reader)
        _children(node, reader)
        reader.items = outer
        return 0
    if node.traits & t.HEADING and 0 < node.size <= LONGEST_HEADING:
        setting.kind, setting.level = b.HEADING, node.start[2] - c'0'
    elif node.traits & t.CAPTION and node.size:
        setting.kind, setting.level = b.CAPTION, 0
    elif node.traits & t.QUOTE and node.size:
        lists.begin_container(reader, b.QUOTATION)
    return _children(node, reader)


cdef int _picture(Node* node, Reader reader) except -1 nogil:
    cdef Slice text = node.attribute("alt").stripped()
    cdef Py_UCS4 following = node.text_after().stripped().first()
    cdef bint is_drop_cap = (node.styles | node.parent().styles) & t.DROP_CAP
    if node.size == 1 and is_upper(text.first()):
        # It may also be an avatar, or an ornament before a word that is written in full.
        if text.first() == following or not (is_lower(following) or is_drop_cap):
            return 0
        node.styles |= t.DROP_CAP
    return _put_value(node, reader, text)


cdef int _formula(Node* node, Reader reader) except -1 nogil:
    """A page may hold a formula as a preview, drawn, as MathML, as TeX and as a picture."""
    if node.styles & t.FORMULA and formulas.tex_follows(node):
        return 0
    reader.scratch.clear()
    if formulas.is_formula(node):
        formulas.append_formula(node, reader.scratch)
    if reader.scratch.empty():
        return 0 if node.traits & t.FORMULA_SOURCE else _block(node, reader)
    if reader.boundary & spacing.FORMULA_ENDED and reader.line().size and node.tag != reader.last_formula:
        return 0
    reader.last_formula = node.tag
    if is_alnum(reader.last_character()) and reader.scratch[0] not in b"^_":
        reader.boundary |= spacing.SPACED
    put(node, reader, Slice(reader.scratch))
    reader.boundary |= spacing.TERM_ENDED | spacing.FORMULA_ENDED
    return 0


cdef int _raised(Node* node, Reader reader) except -1 nogil:
    cdef int meaning = raised.meaning_of(node, reader)
    cdef bint is_bracketed = meaning == raised.BRACKETED_EXPONENT
    if meaning == raised.FOOTNOTE:
        reader.boundary |= spacing.LEFT_OUT | spacing.MARK_LEFT_OUT
        return 0
    if meaning == raised.DEGREE:
        return _put_sign(node, reader, spacing.JOINED, b"\xc2\xb0", spacing.JOINED)
    if meaning not in (raised.SMALL_PRINT, raised.NUMERATOR):
        reader.boundary |= spacing.JOINED
    elif reader.last_character() != "-":
        reader.boundary |= spacing.SPACED
    if meaning in (raised.MASS_NUMBER, raised.EXPONENT) or is_bracketed:
        _put_sign(node, reader, 0, "^(" if is_bracketed else "^", spacing.NO_SPACE)
    _children(node, reader)
    if is_bracketed:
        _put_sign(node, reader, spacing.NO_SPACE, ")", 0)
    reader.boundary &= ~(spacing.JOINED | spacing.NO_SPACE | spacing.EXPONENT_ENDED)
    if meaning == raised.SMALL_PRINT:
        reader.boundary |= spacing.SPACED
    elif meaning >= raised.EXPONENT:
        reader.boundary |= spacing.TERM_ENDED
        if not (is_bracketed or node.held_styles & (t.RAISED | t.LOWERED)):
            reader.boundary |= spacing.EXPONENT_ENDED
    return 0


cdef int _lowered(Node* node, Reader reader) except -1 nogil:
    """An index joins its word, unless two numbers would fuse."""
    if reader.last_character() and spacing.would_fuse(reader.line(), node.first_text().stripped()):
        _put_sign(node, reader, spacing.JOINED, "_", 0)
    reader.boundary &= ~spacing.EXPONENT_ENDED
    _children(node, reader)
    reader.boundary &= ~spacing.EXPONENT_ENDED
    if spacing.would_fuse(reader.line(), node.text_after()):
        reader.boundary |= spacing.TERM_ENDED
    return 0


cdef int _fraction_part(Node* node, Reader reader, bint is_below) except -1 nogil:
    """Only their style stacks the two parts, so the bar is written in."""
    cdef Slice text
    read_short_text(node, reader.scratch, &text)
    cdef bint is_bracketed = not raised.is_one_term(text)
    reader.boundary |= spacing.NO_SPACE if is_below else spacing.SPACED
    if is_below:
        _put_sign(node, reader, 0, "/", spacing.NO_SPACE)
    if is_bracketed:
        _put_sign(node, reader, 0, "(", spacing.NO_SPACE)
    _children(node, reader)
    if is_bracketed:
        _put_sign(node, reader, spacing.NO_SPACE, ")", 0)
    reader.boundary = reader.boundary & ~spacing.NO_SPACE | spacing.TERM_ENDED
    return 0


cdef int _table(Node* node, Reader reader, bint goes_on) except -1 nogil:
    cdef tables.Grid grid
    cdef vector[b.Block]* blocks = &reader.built.blocks
    cdef size_t first = blocks.size() + reader.in_block
    grid.styles, grid.row, grid.column, grid.has_text = reader.setting.styles, 0, 0, goes_on
    grid.repeats = reader.setting.styles & t.KEEP or not node.held_styles & t.KEEP
    reader.setting.group = blocks.back().setting.group if goes_on else reader.setting.element
    _table_parts(node, reader, &grid)
    tables.end_row(&grid, reader)
    if blocks.size() == first + 1 and blocks.back().setting.kind == b.ROW:
        row = Slice(reader.built.text).before(blocks.back().end).after(blocks.back().start)
        reader.lone_row_end, reader.lone_row_columns = first + 1, row.count(c'\t') + 1
    return 0


cdef int _table_parts(Node* node, Reader reader, tables.Grid* grid) except -1 nogil:
    """A foot that is written before the body is shown after it."""
    cdef Node* child = node + 1
    cdef Node* foot = NULL
    cdef bint has_body = False
    while child < node.end() and not reader.page.is_too_large:
        has_body |= child.is_a("tbody") or child.traits & t.ROW != 0
        if child.is_a("tfoot") and not has_body and not foot:
            foot = child
        else:
            _table_part(child, reader, grid)
        child = child.end()
    return _table_part(foot, reader, grid) if foot else 0


cdef int _table_part(Node* node, Reader reader, tables.Grid* grid) except -1 nogil:
    """A browser shows outside a table what stands between its cells."""
    cdef b.Setting outer = reader.setting
    if node.traits & t.CAPTION:
        tables.end_row(grid, reader)
        _node(node, NULL, reader)
    elif node.traits & t.TABLE or not node.all_traits() & (t.ROW | t.CELL):
        if node.size:
            _set_aside(node, reader, 0)
    elif node.traits & t.CELL:
        _enter(node, reader)
        _cell(node, reader, grid, outer.styles & ~t.DROP | grid.styles)
    elif not (node.styles & t.STRUCK or omissions.is_hidden(node, NULL, reader)):
        _enter(node, reader)
        if node.traits & (t.ROW | t.TABLE_PART):
            tables.end_row(grid, reader)
        _table_parts(node, reader, grid)
        if node.traits & t.ROW and not grid.column:  # Cells above may span an empty row.
            grid.row += 1
        if node.traits & (t.ROW | t.TABLE_PART):
            tables.end_row(grid, reader)
        if node.traits & t.TABLE_PART and not node.traits & t.ROW:
            grid.spans.clear()  # No cell reaches from a table's head into its body.
    reader.setting, reader.outermost = outer, min(reader.outermost, outer.element)
    return 0


cdef int _cell(Node* node, Reader reader, tables.Grid* grid, int row_styles) except -1 nogil:
    cdef bint is_hidden = node.styles & t.HIDDEN and not node.styles & t.SCREEN_READER
    if is_hidden and not node.styles & t.TAKES_ROOM:
        return 0  # Only a cell that is not laid out at all gives up its column.
    reader.setting.kind, reader.setting.level = b.ROW, 0
    tables.begin_cell(grid, reader, row_styles)
    if reader.setting.styles & ~grid.styles & t.DROP:
        _set_aside(node, reader, 0)
    elif not (is_hidden or node.styles & t.STRUCK):
        _children(node, reader)
        if not node.size:
            _put_value(node, reader, icon_label(node))
    return tables.end_cell(node, grid, reader)
