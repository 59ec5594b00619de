# distutils: language = c++
"""Feeds the builder from libxml2's HTML5 tokeniser, from pyromark's events, or from lines."""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp, memcpy, strcmp, strlen, strncasecmp
from libcpp.vector cimport vector

from stream_app.documents.blocks cimport libxml
from stream_app.documents.blocks.builder cimport HTML, MARKDOWN, PLAIN, Builder
from stream_app.documents.blocks.characters cimport (
    Py_UNICODE_ISLOWER,
    character_at,
    is_full_stop,
    last_mark,
)

from stream_app.errors import ReadgateError


cdef enum:
    # The Markdown parser holds a node, and gives Python an event, for each mark and table cell.
    _MAX_MARKS = 600_000
    WIDEST_WRAP = 200  # bytes
    SHORTEST_JUMP = 600  # bytes; starting the tokeniser again costs about as much as reading these

MAX_MARKS = _MAX_MARKS
_FORMS = {"text": PLAIN, "markdown": MARKDOWN, "html": HTML}
_MARKDOWN_TAGS = {
    "Paragraph": b"p", "BlockQuote": b"blockquote", "CodeBlock": b"pre", "List": b"ul",
    "Item": b"li", "Table": b"table", "TableHead": b"tr", "TableRow": b"tr", "TableCell": b"td",
    "Emphasis": b"em", "Strong": b"strong", "Strikethrough": b"s", "Link": b"a",
    "HtmlBlock": b"div",
}


def read_blocks(documents):
    """The blocks of documents that are one page each. Only Markdown holds the GIL."""
    # A lone surrogate becomes one question mark, so that offsets still hold.
    sources = [document.text.encode(errors="replace") for document in documents]
    cdef Builder builder = Builder(sources)
    cdef vector[Source] waiting
    for document, source in zip(documents, sources):
        if document.form != "text" and _library.parse == NULL:
            _load_library()
        if document.form == "markdown":
            _read_waiting(builder, waiting)
            _read_markdown(builder, source)
        else:
            waiting.push_back(Source(<bytes>source, len(source), _FORMS[document.form]))
    _read_waiting(builder, waiting)
    return builder.built


cdef struct Source:
    const uint8_t* text
    int size, form


cdef _read_waiting(Builder builder, vector[Source]& waiting):
    """Lets go of the GIL once for many pages, since getting it back can take milliseconds."""
    cdef Source page
    if waiting.empty():
        return
    with nogil:
        for page in waiting:
            if page.form == HTML:
                builder.begin_page(HTML, 0)
                _read_html(builder, page.text, 0, page.size)
            else:
                builder.begin_page(PLAIN, _wrap_width(page.text, page.size))
                _read_lines(builder, page.text, page.size)
            builder.end_page()
    waiting.clear()


cdef inline int _line_end(const uint8_t* text, int start, int size) noexcept nogil:
    cdef const uint8_t* end = <const uint8_t*>memchr(text + start, c'\n', size - start)
    return size if end == NULL else end - text


cdef int _read_lines(Builder builder, const uint8_t* text, int size) except -1 nogil:
    cdef int start = 0, end
    while start < size:
        end = _line_end(text, start, size)
        builder.add_text(text + start, end - start, start, end)
        builder.breaks += 1
        start = end + 1
    return 0


cdef int _wrap_width(const uint8_t* text, int size) noexcept nogil:
    """The mean length of the lines that stop in mid-sentence, if they hold a third of the text."""
    cdef int start = 0, end, following, length, open_length = 0, lines = 0
    cdef long total = 0, wrapped = 0
    while start < size:
        end = _line_end(text, start, size)
        following = end + 1
        while start < end and text[start] <= c' ':
            start += 1
        while start < end and text[end - 1] <= c' ':
            end -= 1
        if length := end - start:
            total += length
            # Scripts without capitals show their wrapping only by lines of even length.
            if open_length and (
                Py_UNICODE_ISLOWER(character_at(text + start))
                or (length >= 50 and 8 * abs(length - open_length) <= length)
            ):
                wrapped, lines = wrapped + open_length, lines + 1
            open_length = length
            if length > WIDEST_WRAP or is_full_stop(last_mark(text + start, text + end)):
                open_length = 0
        start = following
    return wrapped // lines if 3 * wrapped > total else 0


cdef libxml.Library _library
cdef void* _handler[libxml.HANDLER_WORDS]


cdef struct Walk:
    void* builder
    void* parser
    const uint8_t* source
    int offset, size  # of the stretch that is being parsed
    int end  # of the last token
    int resume  # where to start again after a jump, or 0
    int unfinished  # calls to the builder, which fail only for want of memory


cdef _load_library():
    """lxml's wheels hold libxml2. Its Python interface has neither offsets nor bare tokens."""
    import ctypes

    from lxml import etree

    library = ctypes.CDLL(etree.__file__)
    names = (
        "htmlNewSAXParserCtxt", "htmlCtxtReadMemory", "xmlByteConsumed", "xmlStopParser",
        "htmlFreeParserCtxt",
    )
    if etree.LIBXML_VERSION < (2, 14) or not all(hasattr(library, name) for name in names):
        found = ".".join(map(str, etree.LIBXML_VERSION))
        raise ReadgateError(
            f"reading HTML needs an lxml that exports libxml2 2.14 or later, as its wheels do; "
            f"this one has {found}: run `pip install --force-reinstall --only-binary lxml lxml`"
        )
    cdef size_t addresses[5]
    addresses = [ctypes.cast(library[name], ctypes.c_void_p).value for name in names]
    _handler[<int>libxml.ON_START_TAG] = <void*>_on_start_tag
    _handler[<int>libxml.ON_END_TAG] = <void*>_on_end_tag
    _handler[<int>libxml.ON_TEXT] = <void*>_on_text
    _handler[<int>libxml.ON_COMMENT] = <void*>_on_comment
    memcpy(&_library, addresses, sizeof(_library))


cdef int _read_html(Builder builder, const uint8_t* source, int start, int end) except -1 nogil:
    cdef Walk walk = Walk(<void*>builder, NULL, source, start, end - start, start, 0, 0)
    walk.parser = _library.new_parser(_handler, &walk)
    while walk.parser != NULL:
        _library.parse(
            walk.parser, source + walk.offset, walk.size, NULL, b"UTF-8",
            libxml.TOKENS_ONLY | libxml.IGNORE_CHARSET | libxml.NO_LIMITS | libxml.NO_REPORTS,
        )
        if not walk.resume:
            _library.free_parser(walk.parser)
            break
        walk.offset, walk.size, walk.resume = walk.resume, end - walk.resume, 0
    if walk.parser == NULL or walk.unfinished:
        with gil:
            raise MemoryError
    return 0


cdef inline int _position(Walk* walk) noexcept nogil:
    return walk.offset + min(max(_library.consumed(walk.parser), 0), walk.size)


cdef void _on_start_tag(Walk* walk, const char* tag, const char** attributes) noexcept nogil:
    cdef int at = _position(walk)  # of the tag's ">" or "/>"
    cdef bint empty = walk.source[at] == c'/'
    walk.end = min(at + 1 + empty, walk.offset + walk.size)
    walk.unfinished += 1
    (<Builder>walk.builder).open(tag, attributes, empty)
    walk.unfinished -= 1
    if not empty and (strcmp(tag, b"script") == 0 or strcmp(tag, b"style") == 0):
        at = _end_tag(walk, tag)
        if at - walk.end >= SHORTEST_JUMP:
            walk.resume = at
            _library.stop(walk.parser)


cdef int _end_tag(Walk* walk, const char* tag) noexcept nogil:
    """Where a script or style sheet ends, or 0 if only the tokeniser can tell.

    They are nearly half of a page's bytes, and the tokeniser would read each of them.
    """
    cdef int length = strlen(tag), last = walk.offset + walk.size - length - 2
    cdef const char* source = <const char*>walk.source
    cdef const char* at = source + walk.end
    while at < source + last and (at := <const char*>memchr(at, c'<', source + last - at)):
        if memcmp(at, b"<!--", 4) == 0:
            break
        if at[1] == c'/' and strncasecmp(at + 2, tag, length) == 0:
            return at - source if at[length + 2] == c'>' else 0
        at += 1
    return 0


cdef void _on_end_tag(Walk* walk, const char* tag) noexcept nogil:
    walk.end = _position(walk)
    (<Builder>walk.builder).close(tag)


cdef void _on_comment(Walk* walk, const char* comment) noexcept nogil:
    walk.end = _position(walk)


cdef void _on_text(Walk* walk, const uint8_t* text, int size) noexcept nogil:
    cdef int start = walk.end, end = _position(walk)
    if end - start > size and memcmp(walk.source + end - size, text, size) == 0:
        start = end - size  # A doctype or white space came first.
    # White space is reported apart from the text that it opens, but at that text's end.
    if not _is_white(text, size):
        while start < end and walk.source[start] <= c' ' < text[0]:
            start += 1
        walk.end = end
    walk.unfinished += 1
    (<Builder>walk.builder).add_text(text, size, start, end)
    walk.unfinished -= 1


cdef inline bint _is_white(const uint8_t* text, int size) noexcept nogil:
    cdef int at = 0
    while at < size and text[at] <= c' ':
        at += 1
    return at == size


cdef _read_markdown(Builder builder, bytes source):
    import pyromark

    cdef int marks, cells
    marks, cells = _markdown_size(source, len(source))
    builder.begin_page(MARKDOWN, _wrap_width(source, len(source)))
    has_tables = marks + cells <= _MAX_MARKS
    builder.page.load = (marks + has_tables * cells) / <float>_MAX_MARKS
    if marks > _MAX_MARKS:
        builder.page.too_large = True
    else:
        flags = pyromark.Options
        options = flags.ENABLE_STRIKETHROUGH | flags.ENABLE_YAML_STYLE_METADATA_BLOCKS
        if has_tables:
            options |= flags.ENABLE_TABLES
        _follow(builder, pyromark.events_with_range(source.decode(), options=options), source)
    builder.end_page()


cdef (int, int) _markdown_size(const uint8_t* text, int size) noexcept:
    """Bounds on the parser's work: marks, and cells once it has padded every table's short rows."""
    cdef int at, marks = 0, bars = 0, widest = 0, indented = 1
    cdef long cells = 0
    for at in range(size):
        if text[at] == c'\n' or text[at] == c'\r':
            widest = max(widest, bars)
            cells += widest
            if text[at] == c'\n' and at and text[at - 1] == c'\n':
                widest = 0
            marks, bars, indented = marks + 1, 0, True
        elif text[at] in b"*_[]<>`~\\&!|\0":
            marks, bars = marks + 1, bars + (text[at] == c'|')
        elif indented:  # Each of these may open a list inside a list.
            marks += text[at] in b"-+.)"
            indented = text[at] in b"-+.) \t0123456789"
    return marks, min(cells + max(widest, bars), _MAX_MARKS + 1)


cdef _follow(Builder builder, events, bytes source):
    cdef int start, end, unseen = 0
    cdef bytes text
    for event, place in events:
        if type(event) is str:
            if event == "Rule":
                builder.open(b"hr", NULL, True)
            elif not unseen:
                builder.breaks += 1
            continue
        kind, value = (<dict>event).popitem()
        start, end = place["start"], place["end"]
        if kind == "Start" or kind == "End":
            name = value if type(value) is str else next(iter(value))
            if name == "Image" or name == "MetadataBlock":
                unseen += 1 if kind == "Start" else -1
                builder.images += kind == "Start" and name == "Image"
            elif unseen:
                pass
            elif kind == "End":
                builder.close(<bytes>_MARKDOWN_TAGS.get(name, b"h1"))
                builder.after_end_tag = name == "Link"
            elif name == "Heading":
                builder.open(<bytes>value[name]["level"].lower().encode(), NULL, False)
            else:
                builder.open(<bytes>_MARKDOWN_TAGS[name], NULL, False)
                if name == "HtmlBlock":
                    _read_html(builder, source, start, end)
        elif unseen:
            pass
        elif kind == "InlineHtml":
            _read_html(builder, source, start, end)
        elif kind != "Html":
            text = value.encode()
            builder.add_text(text, len(text), start, end)
