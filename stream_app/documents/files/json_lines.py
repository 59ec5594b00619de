"""JSON Lines. This is the hot path: a line is split off here and parsed only when scored."""

import codecs
import io
from collections.abc import Iterator

from stream_app.documents.files.opening import CHUNK_BYTES, chunks_of, skip_byte_order_mark
from stream_app.documents.files.record import Record, record_of
from stream_app.documents.files.source import Source
from stream_app.documents.message import MessageReader


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    skip_byte_order_mark(stream)
    name, read_json, number = source.name, reader.read_json, 0
    # The limit is on the record, so leave room for its line end.
    for lines in _lines(stream, reader.max_bytes + 2):
        records = []
        for line in lines:
            number += 1
            if line is None:
                records.append(record_of(reader.too_large(), source, number, reader))
            elif (message := line.strip(b" \t\r\n")) and message != codecs.BOM_UTF8:
                # A long line is not kept twice if a writer can restore it from its message.
                if len(line) > CHUNK_BYTES and line[len(message) :] == b"\n":
                    line = None
                records.append(Record(f"{name}:{number}", message, source, read_json, line))
        lines.clear()
        if records:
            records[-1].pauses = source.is_idle()
            yield from records


def _lines(stream: io.BufferedReader, limit: int) -> Iterator[list[bytes | None]]:
    """Gives the whole lines of each read. None stands for a line too long to keep in memory."""
    unfinished: list[bytes] = []
    size = 0
    ends_with_returns = b"\n" not in stream.peek() and b"}\r{" in stream.peek()
    for chunk in chunks_of(stream):
        if ends_with_returns:
            chunk = chunk.replace(b"\r", b"\n")
        # readlines() finds line ends with memchr, several times as fast as split().
        pieces = io.BytesIO(chunk).readlines()
        rest = b"" if chunk.endswith(b"\n") else pieces.pop()
        if pieces:
            lines = [b"".join([*unfinished, pieces[0]]) if size <= limit else None, *pieces[1:]]
            unfinished, size = [], 0
            yield lines
        size += len(rest)
        if size <= limit:
            unfinished.append(rest)
    if size:
        lines = [b"".join(unfinished) if size <= limit else None]
        unfinished.clear()
        yield lines
