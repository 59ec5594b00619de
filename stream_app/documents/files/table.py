"""CSV and TSV. The header is the first line that names a text column; it gives the separator."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from stream_app.documents.document import Document, Unusable
from stream_app.documents.fields import as_json
from stream_app.documents.files.opening import FileError, skip_byte_order_mark
from stream_app.documents.files.record import Record, unusable_record
from stream_app.documents.files.source import Source
from stream_app.documents.files.table_lines import MOST_PARTS, Lines, RowTooLarge
from stream_app.documents.message import DEFAULT_MAX_BYTES, MessageReader

_SEPARATORS = ",;\t|"
# With one column, a comma is part of the text.
_NO_SEPARATOR = "\x1f"
_MAX_TITLE_LINES = 20
_TOO_MANY = f"over the limit of {MOST_PARTS:,} lines and separators in a row"


class Header(NamedTuple):
    columns: list[str]
    separator: str
    line: bytes


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    skip_byte_order_mark(stream)
    limit = max(reader.max_bytes, DEFAULT_MAX_BYTES)
    csv.field_size_limit(max(csv.field_size_limit(), limit))
    lines = Lines(stream, limit)
    try:
        header = source.header = _find_header(lines, reader)
    except RowTooLarge:
        raise FileError(f"line {lines.number} is too long for a header") from None
    if header is None:
        return
    lines.separator = header.separator
    if source.encoding:  # A copy is UTF-8, which Excel knows only by this mark.
        source.header = header._replace(line=codecs.BOM_UTF8 + header.line)
    while True:
        place = f"{source.name}:{lines.number}"
        if (cells := _next_row(lines, header, reader)) is None:
            return
        original, message = lines.finish_row(), _message(cells, header)
        del cells  # A long text is not kept twice while it is scored.
        if isinstance(message, Unusable):
            yield unusable_record(place, source, message, original)
        elif message:
            yield Record(place, message, source, reader.read_json, original)


def _message(cells: list[str] | Unusable, header: Header) -> bytes | Unusable | None:
    if isinstance(cells, Unusable):
        return cells
    cells = [cell.strip() for cell in cells]
    # Joined files repeat their header, and a fence closes a table that was pasted from a chat.
    if not any(cells) or cells in (header.columns, ["```"]):
        return None
    try:
        return as_json({k: v for k, v in zip(header.columns, cells, strict=False) if k})
    except UnicodeError:
        return Unusable("no_text", "the row is not UTF-8; give --encoding")


def _next_row(lines: Lines, header: Header, reader: MessageReader) -> list[str] | Unusable | None:
    width = len(header.columns)
    try:
        cells = next(
            csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True), None
        )
    except RowTooLarge as error:
        problem = Unusable("too_large", _TOO_MANY) if error.is_crowded else reader.too_large()
        # The last line is cut short.
        if len(lines.taken) > 2 and _are_unquoted_rows(lines.taken[:-1], header):
            return _first_line(lines, header)
        if lines.skip_row() or not lines.take_line():
            return problem
        return _first_line(lines, header)
    except csv.Error:
        return _first_line(lines, header)
    if (
        cells
        and (len(lines.taken) > 1 or len(cells) < width)
        and _are_unquoted_rows(lines.taken, header)
    ):
        return _first_line(lines, header)
    if cells and any(cell.strip() for cell in cells[width:]):
        cause = f"{len(cells)} cells under {width} columns; quote a text that holds the separator"
        return Unusable("no_text", cause)
    return cells


def _first_line(lines: Lines, header: Header) -> list[str] | Unusable:
    """A stray quote must not swallow the rows after it."""
    lines.keep_only_first()
    # Much TSV has no quoting at all, so that a text may open with a quotation.
    cells = lines.taken[0].split(header.separator)
    if header.separator in ("\t", _NO_SEPARATOR) and len(cells) == len(header.columns):
        return cells
    return Unusable("no_text", "a quote in the row is misplaced or never closed")


def _are_unquoted_rows(lines: list[str], header: Header) -> bool:
    """Whether each line is a row of a TSV, so that the quotes around them are only text.

    The lines of a quoted cell lack the row's other cells, though a tab may indent them.
    """
    tabs = len(header.columns) - 1
    if header.separator != "\t" or lines[0].count("\t") != tabs:
        return False
    if b'"' in header.line or any('""' in line for line in lines):
        return False  # Only a writer that quotes leaves these.
    return all(0 < line.lstrip("\t").count("\t") <= tabs for line in lines[1:] if line.strip())


def _find_header(lines: Lines, reader: MessageReader) -> Header | None:
    """None for a file with nothing in it."""
    passed: list[str] = []
    for line in lines:
        original = lines.finish_row()
        if not line.strip(_SEPARATORS + " \r\n"):
            continue
        readings = [
            Header(columns, separator if len(columns) > 1 else _NO_SEPARATOR, original)
            for separator in _SEPARATORS
            for columns in [_cells(line, separator)]
            if any(_is_text(name, reader) for name in columns)
        ]
        if readings:
            return _checked(max(readings, key=lambda header: len(header.columns)))
        passed.append(line.strip()[:80])
        if len(passed) > _MAX_TITLE_LINES:
            break
    if not passed:
        return None
    raise FileError(
        f"no header names a text column ('{reader.text_field or 'text'}'); the first line is "
        f"{passed[0]!r}. Add a header, or name the column with --text-field"
    )


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:65536]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _is_text(column: str, reader: MessageReader) -> bool:
    return isinstance(reader.read_record({column: "words"}), Document)


def _checked(header: Header) -> Header:
    for name, count in Counter(column.lower() for column in header.columns).items():
        if name and count > 1:
            raise FileError(f"it is ambiguous: {count} columns are named {name!r}; rename one")
    return header
