# distutils: language = c++
"""Plain text to blocks: paragraphs, the rows of tables, and fenced or indented code.

`rest` is the text from the start of some line on.
"""

cimport stream_app.pages.blocks as b
from stream_app.pages.text cimport is_full_stop, is_letter, is_lower, last_mark


cdef enum:
    WIDEST_WRAP = 200  # bytes
    WIDEST_ROW = 20_000
    WIDEST_CELL = 60  # on average; a longer text after a tab is a numbered paragraph or a speech


cdef int read_lines(Builder builder, Slice text) except -1 nogil:
    cdef int start = 0, size, after_rows = 0
    cdef bint may_be_fenced = True, opens_paragraph = True
    while start < text.size and not builder.page.is_too_large:
        rest = text.after(start)
        line = rest.before(rest.find(c'\n', 0))
        if may_be_fenced and _is_fence(line) and (may_be_fenced := (size := _fenced_size(rest)) > 0):
            _add_whole(builder, rest.before(size), start, b.CODE, start)
        elif start >= after_rows and _is_table(text, start, &after_rows):
            rest, size, opens_paragraph = text.before(after_rows).after(start), after_rows - start - 1, False
            while rest.size and not builder.page.is_too_large:
                line = rest.take(c'\n')
                _add_whole(builder, line, line.start - text.start, b.ROW, start)
        elif opens_paragraph and (size := _code_size(rest)):
            _add_whole(builder, rest.before(size), start, b.CODE, start)
        else:
            size, opens_paragraph = line.size, not line.stripped().size
            builder.add_text(line, start, start + size, True)
            builder.breaks += 1
        start += size + 1
    return 0


cdef int _add_whole(Builder builder, Slice text, int start, int kind, int group_start) except -1 nogil:
    """Adds a block that keeps its spacing. Its group has no element, and so a negative number."""
    text.size -= text.from_end(1) == c'\r'
    builder.setting.kind, builder.setting.group = kind, -1 - group_start
    builder.gap = b.PARAGRAPH_GAP if start == group_start else b.LINE_GAP
    builder.begin_block()
    builder.add_code(text, start, start + text.size)
    builder.setting.kind, builder.setting.group, builder.gap = b.PARAGRAPH, 0, b.PARAGRAPH_GAP
    return builder.end_block()


cdef inline bint _is_fence(Slice line) noexcept nogil:
    return line.starts_with("```") and line.count(c'`') == 3


cdef int _fenced_size(Slice text) noexcept nogil:
    """The bytes up to the end of the closing fence's line, or 0."""
    cdef Slice rest = text.after(text.find(c'\n', 0) + 1)
    while rest.size:
        line = rest.take(c'\n')
        if _is_fence(line):
            return line.start + line.size - text.start
    return 0


cdef int _cells(Slice line, int* filled) noexcept nogil:
    """How many cells a line has between tabs or bars, or 0 if it does not look like a row."""
    cdef char sign = c'|' if line[0] == c'|' else c'\t'
    cdef int at, cells = 1
    cdef bint is_empty = True
    filled[0] = 0
    if line.size > WIDEST_ROW or line.find(sign, 0) == line.size:
        return 0
    for at in range(line.size):
        if line[at] == sign and not (at and sign == c'|' and line[at - 1] == c'\\'):
            cells, is_empty = cells + 1, True
        elif line[at] > c' ' and is_empty:
            filled[0], is_empty = filled[0] + 1, False
    return cells if sign == c'|' or line.size <= WIDEST_CELL * filled[0] else 0


cdef bint _is_table(Slice text, int start, int* after) noexcept nogil:
    """A table is a run of lines from `start` on with equally many cells. A tab may only indent."""
    cdef Slice rest = text.after(start)
    cdef int filled, rows = 0, full_rows = 0, cells = _cells(rest.before(rest.find(c'\n', 0)), &filled)
    while cells and rest.size and _cells(rest.take(c'\n'), &filled) == cells:
        after[0], rows, full_rows = text.size - rest.size, rows + 1, full_rows + (filled > 1)
    return full_rows > 1 or (full_rows and rows > 1 and cells > 2)


cdef int _code_size(Slice text) noexcept nogil:
    """The bytes of the code that opens the text. It goes on over blank lines while it is indented."""
    cdef int size = _code_paragraph_size(text, False), more = size
    cdef Slice rest = text.after(size + 1), following
    while more and rest.size:
        following = rest
        if rest.take(c'\n').stripped().size:
            more = _code_paragraph_size(following, True) if _is_indented(following) else 0
            size = following.start + more - text.start if more else size
            rest = following.after(more + 1)
    return size


cdef int _code_paragraph_size(Slice text, bint follows_code) noexcept nogil:
    """The bytes of the first paragraph if it has indentation and reads as code, or else 0."""
    cdef Slice rest = text, line = rest.take(c'\n')
    cdef int size = 0, lines = 0, signs = 0, sentences = 0
    cdef bint is_indented = False
    while line.stripped().size:
        if line.size > WIDEST_WRAP or _is_fence(line):
            return 0
        size, is_indented = line.start + line.size - text.start, is_indented or _is_indented(line)
        line = rest.take(c'\n')
    rest = text.before(size if is_indented else 0)
    while rest.size:
        line, lines = rest.take(c'\n'), lines + 1
        signs += _reads_as_code(line.stripped())
        sentences += is_full_stop(last_mark(line.without_last() if line.from_end(1) == c'\r' else line))
    return size if (follows_code and not sentences) or (signs > 4 * sentences and 3 * signs >= lines) else 0


cdef inline bint _is_indented(Slice line) noexcept nogil:
    return line.size > 1 and (line[0] == c'\t' or line.starts_with("  "))


cdef bint _reads_as_code(Slice line) noexcept nogil:
    """It has a call, an assignment, a brace or a prompt, or opens a block as "else:" and "name:" do."""
    cdef int at
    if line.first() == "•":
        return False
    if line.last() in "{}" or line.contains(" = ") or line.starts_with("$ ") or line.starts_with(">>> "):
        return True
    for at in range(1, line.size if line.from_end(1) in b"):;," else 0):
        if line[at] == c'(' and is_letter(line[at - 1]):
            return not line.contains("(s)")  # Contracts write a possible plural so.
    return line.from_end(1) == c':' and c'a' <= line[0] <= c'z' and line.count(c' ') < 4


cdef int wrap_width(Slice rest) noexcept nogil:
    """The mean length of the lines that stop in mid-sentence, if they hold a third of the text."""
    cdef int open_length = 0, lines = 0
    cdef long total = 0, wrapped = 0
    cdef bint is_even
    while rest.size:
        line = rest.take(c'\n').stripped()
        if line.size:
            # Scripts without capitals show their wrapping only by lines of even length.
            is_even = line.size >= 50 and 8 * abs(line.size - open_length) <= line.size
            if open_length and (is_even or is_lower(line.first())):
                wrapped, lines = wrapped + open_length, lines + 1
            total += line.size
            open_length = 0 if line.size > WIDEST_WRAP or is_full_stop(last_mark(line)) else line.size
    return wrapped // lines if 3 * wrapped > total else 0
