"""Parquet. A few bytes of it can stand for gigabytes, so the sandbox unpacks it."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from stream_app.documents.document import Unusable
from stream_app.documents.files import sandbox
from stream_app.documents.files.record import Record, record_of
from stream_app.documents.files.source import Source
from stream_app.documents.message import MessageReader
from stream_app.errors import FileError

_LIMITS = sandbox.Limits(cpu_seconds=30, wall_seconds=300, megabytes=700)


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    try:
        import pyarrow  # noqa: F401

        from stream_app.documents.files import parquet_rows
    except ImportError as error:
        raise FileError("Parquet needs an extra: pip install 'readgate[parquet]'") from error
    if source.path is None or source.size is None:
        raise FileError("Parquet keeps its index at the end, so it cannot be read from a pipe")
    path, unread = str(source.path.resolve()), source.size - len(stream.peek())
    try:
        ((source.header, ends),) = sandbox.run(_LIMITS, parquet_rows.layout, path)
        rows = _rows(parquet_rows.batches, path, ends, reader)
        for number, (message, row, size) in enumerate(rows, 1):
            source.advance(unread * number // ends[-1] - unread * (number - 1) // ends[-1])
            record = record_of(message, source, number, reader, row)
            record.row_bytes = size
            yield record
    except (sandbox.OverLimit, sandbox.Crashed) as error:
        raise FileError(f"reading its index {error}") from None


def _rows(
    batches: Any, path: str, ends: list[int], reader: MessageReader
) -> Iterator[tuple[bytes | Unusable, Any, int]]:
    """Gives each row's message, the row, and its share of its batch's bytes.

    A row group that runs into a limit is read again row by row. A row that then does so is lost,
    and so is the rest of its group if there is no way past it.
    """
    done, singly_until = 0, 0
    while done < ends[-1]:
        has_arrived = False
        try:
            for batch in sandbox.run(_LIMITS, batches, path, done, done < singly_until, reader):
                has_arrived = batch.has_arrived
                for index, message in enumerate(batch.messages):
                    done += 1
                    row = None if batch.rows is None else batch.rows.slice(index, 1)
                    yield message, row, batch.size // len(batch.messages)
            return
        # An allocation that fails may crash the reader.
        except (sandbox.OverLimit, sandbox.Crashed) as error:
            if done >= singly_until:
                singly_until = ends[min(bisect_right(ends, done), len(ends) - 1)]
                continue
            cause = f"reading the row {error}; it or its page holds a huge value, or too many"
            for _ in range(1 if has_arrived else singly_until - done):
                done += 1
                yield Unusable("too_large", cause), None, 0
