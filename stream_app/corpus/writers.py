"""Writes records back as they were read: one class a file type."""

import contextlib
import gzip
from pathlib import Path
from typing import Any

from stream_app.corpus.draft import Draft
from stream_app.documents import Record
from stream_app.documents.files.source import Source, compression_of
from stream_app.errors import ReadgateError
from stream_app.scoring.verdict import Verdict

_ROW_GROUP_BYTES = 2**25
_ROW_GROUP_ROWS = 10_000


class Writer:
    """Copies each record's own bytes, as for a file that is one page."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._draft = Draft(path)
        self.file = self._open()

    def _open(self) -> Any:
        from xopen import xopen

        return xopen(
            self._draft.path, self._draft.mode, threads=0, format=compression_of(self.path)
        )

    def write(self, record: Record, verdict: Verdict) -> None:
        self.file.write(record.original)

    def close(self, sources: list[Source]) -> None:
        """`sources` give an output without records its header."""
        with self._draft:
            self.file.close()

    def discard(self) -> None:
        """Leaves the path as it was before the run."""
        self._draft.discard()
        if self.file:
            with contextlib.suppress(OSError):
                self.file.close()

    def _write_line(self, line: bytes) -> None:
        self.file.write(line if line.endswith((b"\n", b"\r")) else line + b"\n")

    def _refuse_other_columns(self, record: Record) -> None:
        raise ReadgateError(
            f"{record.source.name} has other columns than the records already in {self.path}; "
            "split into a folder or a .jsonl file"
        )


class JsonLinesWriter(Writer):
    """Takes any record: a line as it was, and others as they would be published."""

    def write(self, record: Record, verdict: Verdict) -> None:
        own_line = record.source.type == "jsonl" and record.original
        self._write_line(own_line or record.message)


class JsonArrayWriter(Writer):
    _started = False

    def write(self, record: Record, verdict: Verdict) -> None:
        self._write_item(record.message)

    def _write_item(self, item: bytes) -> None:
        self.file.write((b",\n" if self._started else b"[\n") + item)
        self._started = True

    def close(self, sources: list[Source]) -> None:
        self.file.write(b"\n]\n" if self._started else b"[]\n")
        super().close(sources)


class TableWriter(Writer):
    _header: Any = None

    def write(self, record: Record, verdict: Verdict) -> None:
        header = record.source.header
        if self._header is None:
            self._header = header
            self._write_line(header.line)
        if (header.columns, header.separator) != (self._header.columns, self._header.separator):
            self._refuse_other_columns(record)
        self._write_line(record.original)

    def close(self, sources: list[Source]) -> None:
        if self._header is None and sources[0].header:
            self._write_line(sources[0].header.line)
        super().close(sources)


class WarcWriter(Writer):
    """Tools that seek in a .warc.gz expect one gzip member a record."""

    def _open(self) -> Any:
        self._members = compression_of(self.path) == "gz"
        return self._draft.path.open(self._draft.mode) if self._members else super()._open()

    def write(self, record: Record, verdict: Verdict) -> None:
        entry = record.original
        self.file.write(gzip.compress(entry, 6, mtime=0) if self._members else entry)


class ParquetWriter(Writer):
    def _open(self) -> Any:
        self._rows: list[Any] = []
        self._bytes = 0
        return None  # The file starts with the first schema.

    def write(self, record: Record, verdict: Verdict) -> None:
        import pyarrow

        self._start(record.source.header)
        if not self.file.schema.equals(record.source.header):
            self._refuse_other_columns(record)
        # A copy, since a slice would keep its whole batch in memory.
        self._rows.append(pyarrow.concat_batches([record.original]))
        self._bytes += record.size
        if self._bytes >= _ROW_GROUP_BYTES or len(self._rows) >= _ROW_GROUP_ROWS:
            self._flush()

    def close(self, sources: list[Source]) -> None:
        self._start(sources[0].header)
        if self.file:
            self._flush()
            super().close(sources)
        else:
            self.discard()

    def _start(self, schema: Any) -> None:
        if self.file is None and schema is not None:
            import pyarrow.parquet

            # Statistics keep several copies of a column's least and greatest string.
            fixed = [field.name for field in schema if pyarrow.types.is_primitive(field.type)]
            self.file = pyarrow.parquet.ParquetWriter(
                self._draft.path, schema, write_statistics=fixed
            )

    def _flush(self) -> None:
        import pyarrow

        if self._rows:
            self.file.write_batch(pyarrow.concat_batches(self._rows))
        self._rows, self._bytes = [], 0
        # Arrow would keep several copies' worth of a large text while the next one is scored.
        pyarrow.default_memory_pool().release_unused()


WRITERS: dict[str | None, type[Writer]] = {
    "jsonl": JsonLinesWriter,
    "json": JsonArrayWriter,
    "csv": TableWriter,
    "tsv": TableWriter,
    "warc": WarcWriter,
    "parquet": ParquetWriter,
}
