"""Markdown as the HTML that it stands for, so that one reader serves both."""

import re
from collections.abc import Iterator

from stream_app.pages.html.meanings import TAG_STYLES, TAG_TRAITS
from stream_app.pages.markdown_events import DOLLAR, LESS_THAN, follow, work
from stream_app.pages.pieces import Pieces
from stream_app.pages.reading import encoded
from stream_app.pages.traits import Style, Trait

# The parser holds a node, and gives Python an event, for each mark and table cell.
MAX_MARKS = 600_000

# Only fields and their indented values, or else the lines are rules with text between them.
_FIELD = r"[\w\"'.-]++(?: \w++)?:(?:[ \t].*+|\r?)"
_FRONT_MATTER = re.compile(
    rf"\ufeff?---[ \t]*+\r?\n((?:#.*+\n)*+{_FIELD}\n(?:(?:{_FIELD}|(?:[ \t#]|- ).*+|\r?)\n)*+)"
    r"(?:---|\.\.\.)[ \t]*+\r?(?:\n|\Z)"
)
# A long sentence under a capitalised label, such as "Note:", is no field.
_REMARK = re.compile(
    r"^(?!Title|Desc|Summ|Sub|Exc|Abs)[A-Z][\w ]*+: (?:\S++ ){5}.*[.!?]\r?$", re.MULTILINE
)
_LONGEST_FRONT_MATTER = 100_000

_TAG = re.compile(rb"<(?<!\\<)(?<!\]\(<)(?:(/?)([A-Za-z][A-Za-z0-9-]*+)(?=[\s/>])|[!?])")
_WITH_ATTRIBUTES = re.compile(rb"[^<>=]{1,200}+(?:=|/>|(?<=/)>)")
_IN_A_SENTENCE = re.compile(rb"(?<=[\w,] )<\w++>(?:[.,;:]? \w|[.,;:]\s)")
_CALLED_A_TAG = re.compile(rb"<\w++ ?/?> (?:tag|element)")
_KNOWN_TAGS = {name.encode() for name in (*TAG_TRAITS, *TAG_STYLES, "span")}
_NEED_NO_END = {
    name.encode()
    for name, traits in TAG_TRAITS.items()
    if traits & (Trait.VOID | Trait.TABLE_PART | Trait.ITEM)
}
_SWALLOWING_TAGS = {b"plaintext", b"pre", b"xmp"} | {
    name.encode() for name, styles in TAG_STYLES.items() if styles & (Style.UNSEEN | Style.HIDDEN)
}
# A dollar before a number, unless it opens a formula such as "$2x$".
_PRICE = re.compile(rb"\$(?<![\\$]\$)(?=\d)(?![^$\n\]]{1,200}+(?<! )\$(?!\d))")


def front_matter(page: str) -> str:
    """The fields at the top of a page, which no reader sees."""
    match = _find_front_matter(page)
    return match[1] if match else ""


def _find_front_matter(page: str) -> re.Match[str] | None:
    match = _FRONT_MATTER.match(page, 0, _LONGEST_FRONT_MATTER)
    return None if match is None or _REMARK.search(match[1]) else match


def as_html(page: str) -> tuple[bytes, Pieces] | None:
    """The HTML in UTF-8 and the way back, or None for a page with more than `MAX_MARKS` marks."""
    import pyromark

    page = page if "\n" in page else page.replace("\r", "\n")
    skipped = match.end() if (match := _find_front_matter(page)) else page.startswith("\ufeff")
    source = encoded(page[skipped:])
    marks, cells = work(source, MAX_MARKS)
    if marks > MAX_MARKS:
        return None
    flags = pyromark.Options
    options = flags.ENABLE_STRIKETHROUGH | flags.ENABLE_FOOTNOTES | flags.ENABLE_MATH
    if marks + cells <= MAX_MARKS:
        options |= flags.ENABLE_TABLES
    changed = bytearray(source.replace(bytes([LESS_THAN]), b" ").replace(bytes([DOLLAR]), b" "))
    for at in _mentions(source) if b"<" in source else ():
        changed[at] = LESS_THAN
    # The parser would take all between two prices for a formula, the addresses of links too.
    for price in _PRICE.finditer(source) if b"$" in source else ():
        changed[price.start()] = DOLLAR
    return follow(pyromark.events_with_range(changed.decode(), options=options), source, skipped)


def _mentions(source: bytes) -> Iterator[int]:
    """Where prose only names a tag, as in "the <title> element" and "List<String>"."""
    unclosed: dict[bytes, list[int]] = {}
    last_comment_end = source.rfind(b"-->")
    for tag in _TAG.finditer(source):
        at, name = tag.start(), (tag[2] or b"").lower()
        if not name:
            if not source.startswith(b"<!--", at) or at > last_comment_end:
                yield at
        elif tag[1]:
            if unclosed.get(name):
                unclosed[name].pop()
            elif name not in _KNOWN_TAGS or (
                name not in _NEED_NO_END and source[at - 1 : at] == b" "
            ):
                yield at
        elif (_CALLED_A_TAG if name == b"br" else _IN_A_SENTENCE).match(source, at):
            yield at
        elif name not in _NEED_NO_END:
            unclosed.setdefault(name, []).append(at)
    for name, starts in unclosed.items():
        is_harmless = name in _KNOWN_TAGS and name not in _SWALLOWING_TAGS
        yield from (
            at for at in starts if not (is_harmless and _WITH_ATTRIBUTES.match(source, at + 1))
        )
