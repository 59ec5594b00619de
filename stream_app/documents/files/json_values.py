"""A .json file: one array, indented objects or, as C4 and Dolma have it, JSON Lines."""

import io
import re
from collections.abc import Iterator

import numpy as np

from stream_app.documents import json_limits, lenient_json
from stream_app.documents.document import Unusable
from stream_app.documents.fields import as_json
from stream_app.documents.files import json_lines
from stream_app.documents.files.opening import CHUNK_BYTES, skip_byte_order_mark
from stream_app.documents.files.record import Record, record_of
from stream_app.documents.files.source import Source
from stream_app.documents.message import MessageReader
from stream_app.errors import FileError

# A bracket's mark is what it adds to the depth.
_OPEN, _CLOSE, _COMMA, _QUOTE = 1, -1, 2, 3
_MARK_OF = dict(zip(b'[{]},"', (_OPEN, _OPEN, _CLOSE, _CLOSE, _COMMA, _QUOTE), strict=True))
_MARKS = bytes(_MARK_OF.get(byte, 0) % 256 for byte in range(256))
# What stands around JSON that was pasted from a chat or a manual.
_PREAMBLE, _FENCE = re.compile(rb"(?:\s*+(?:```|//|#).*+\n)*+"), b"```"
# A first line that opens an object and leaves it open, then a line that opens with a key.
INDENTED_OBJECT = re.compile(rb'\s*+\{[^\n]{0,4096}(?<![}\s])[^\S\n]*+\n\s*+"')
ARRAY_OF_OBJECTS = re.compile(rb"\s*+\[\s*+(\{|\Z|\]\s*+\Z)")
# This is stricter, for a file named as JSON Lines: one whose first line is merely bad is no array.
SURELY_AN_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\[\s*+\{(?:\s*?\n|[^\n]*,\r?\n|[^\n]*+\s*+\Z)")


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    skip_byte_order_mark(stream)
    start = next(_PREAMBLE.finditer(stream.peek())).end()
    head = stream.peek()[start:]
    is_array = head.lstrip().startswith(b"[")
    if not is_array and not INDENTED_OBJECT.match(head):
        source.type = "jsonl"
        yield from json_lines.read(stream, source, reader)
        return
    stream.read(start)
    number, damage = 0, None
    try:
        for number, item in enumerate(_items(stream, int(is_array), reader.max_bytes), 1):
            try:
                message = _message(item) if item else reader.too_large()
            except ValueError as error:
                cause = getattr(error, "msg", None) or getattr(error, "reason", "a huge number")
                damage = damage or f"the JSON is invalid in record {number} ({cause})"
                message = Unusable("invalid_json", cause)
            yield record_of(message, source, number, reader)
    except EOFError as error:
        damage = damage or f"the JSON is cut off after record {number}, {error}"
    # A misplaced quote or bracket may have joined records, so a dead letter is not enough.
    if damage:
        raise FileError(damage)


def _message(item: bytes) -> bytes | Unusable:
    """Puts the item on one line. orjson would round its large integers."""
    if json_limits.has_too_many_values(item):
        return Unusable("too_large", json_limits.TOO_MANY)
    try:
        try:
            return as_json(lenient_json.loads(item))
        except UnicodeEncodeError:
            return as_json(lenient_json.loads(lenient_json.mended(item)))
    except RecursionError:
        return Unusable("invalid_json", "nested too deep")


def _items(stream: io.BufferedReader, level: int, limit: int) -> Iterator[bytes | None]:
    """Gives the values that are `level` deep, unparsed. None stands for one too long to keep."""
    parts: list[bytes] = []
    size = 0
    for part, is_last in _parts(stream, level):
        part = part if size else part.lstrip()
        size += len(part)
        if part and size <= limit:
            parts.append(part)
        if is_last and size:
            item, parts, size = b"".join(parts) if size <= limit else None, [], 0
            if not (item and item.startswith(_FENCE) and item.rstrip() == _FENCE):
                yield item


def _parts(stream: io.BufferedReader, level: int) -> Iterator[tuple[bytes, bool]]:
    """Cuts each read between the values, and says of each part whether it ends one.

    A parser would hold a whole string or key before it could tell how long that is.
    """
    depth, quotes, escaped = 0, 0, False
    while chunk := stream.read1(CHUNK_BYTES):
        # Without the escapes, a mark is in a string if an odd number of quotes comes before it:
        #   text    [ { "a," : 1 } , 2 ]
        #   marks   [ {          } ,   ]
        #   depths  1 2          1 1   0    so at level 1 the cuts are at [ } , and ]
        plain = (b"\\" * escaped + chunk).replace(b"\\\\", b"__").replace(b'\\"', b"__")[escaped:]
        marks = np.frombuffer(plain.translate(_MARKS), np.int8)
        at = np.flatnonzero(marks != 0)
        is_quote = marks[at] == _QUOTE
        at = at[~(is_quote | (np.logical_xor.accumulate(is_quote) ^ bool(quotes % 2)))]
        marks = marks[at]
        steps = np.where(marks == _COMMA, 0, marks)
        depths = depth + np.cumsum(steps, dtype=np.int64)
        # The bracket that ends a value belongs to it. Commas and outer brackets belong to none.
        ends_value = (marks == _CLOSE) & (depths == level)
        cuts = depths <= level
        start = 0
        for cut, is_kept in zip(at[cuts].tolist(), ends_value[cuts].tolist(), strict=True):
            yield chunk[start : cut + is_kept], True
            start = cut + 1
        yield chunk[start:], False
        depth += int(steps.sum())
        quotes += int(np.count_nonzero(is_quote))
        escaped = plain.endswith(b"\\")
    if depth or quotes % 2:
        raise EOFError("inside a string" if quotes % 2 else f"nested {depth:,} deep")
    yield b"", True
