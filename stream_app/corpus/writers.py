"""Writes records as they were read, or their scored text: one class a file type."""

import contextlib
import gzip
import re
from pathlib import Path
from typing import Any, Literal

from stream_app.corpus.draft import Draft
from stream_app.documents import Record, as_json
from stream_app.documents.files.source import Source, compression_of, type_of
from stream_app.errors import ReadgateError
from stream_app.scoring.verdict import Verdict

Emit = Literal["original", "text", "markdown"]

_ROW_GROUP_BYTES, _ROW_GROUP_ROWS = 2**25, 10_000


class Writer:
    """Copies each record's bytes, as for a file that is one page."""

    def __init__(self, path: Path, emit: Emit = "original") -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._emit, self._draft = path, emit, Draft(path)
        self._first: Source | None = None  # the input that gave the file its header
        self.file = self._open()

    def _open(self) -> Any:
        from xopen import xopen

        codec: Any = compression_of(self.path)
        return xopen(self._draft.path, self._draft.mode, threads=0, format=codec)

    def write(self, record: Record, verdict: Verdict) -> None:
        if self._first is None:
            self._first = record.source
            self._start(record.source)
        self._write(record, verdict)

    def close(self, sources: list[Source]) -> None:
        """The first of `sources` gives a file without records its header."""
        if self._first is None and sources:
            self._start(sources[0])
        self._end()
        if self.file:
            with self._draft:
                self.file.close()
        self.discard()

    def discard(self) -> None:
        """Leaves the path as it was before the run."""
        self._draft.discard()
        if self.file:
            with contextlib.suppress(OSError):
                self.file.close()

    def _start(self, source: Source) -> None:
        pass

    def _write(self, record: Record, verdict: Verdict) -> None:
        self.file.write(record.original)

    def _end(self) -> None:
        pass

    def _write_line(self, line: bytes) -> None:
        self.file.write(line if line.endswith((b"\n", b"\r")) else line + b"\n")

    def _refuse_other_columns(self, record: Record) -> None:
        raise ReadgateError(
            f"{record.source.name} has other columns than the records already in {self.path}; "
            "split into a folder or a .jsonl file"
        )


class JsonLinesWriter(Writer):
    """Takes any record: a line as it was, and others as they would be published."""

    def _write(self, record: Record, verdict: Verdict) -> None:
        is_copy = self._emit == "original" and record.source.type == "jsonl"
        self._write_line((is_copy and record.original) or self._json(record, verdict))

    def _json(self, record: Record, verdict: Verdict) -> bytes:
        return record.message if self._emit == "original" else as_json(verdict.with_text())


class JsonWriter(JsonLinesWriter):
    """Writes an array, unless it copies a .json file that turns out to be JSON Lines."""

    def _start(self, source: Source) -> None:
        is_lines = source.type == "jsonl" and type_of(source.relative) == "json"
        self._is_array, self._gap = self._emit != "original" or not is_lines, b"[\n"

    def _write(self, record: Record, verdict: Verdict) -> None:
        if self._is_array:
            self.file.write(self._gap + self._json(record, verdict))
            self._gap = b",\n"
        else:
            super()._write(record, verdict)

    def _end(self) -> None:
        if self._is_array:
            self.file.write(b"\n]\n" if self._first else b"[]\n")


class TextWriter(Writer):
    """Writes the scored texts alone, with a blank line between them."""

    _gap = b""

    def _write(self, record: Record, verdict: Verdict) -> None:
        text, title = verdict.emitted_text() or "", verdict.title
        # Markdown already opens with its title.
        if title and self._emit != "markdown" and not _opens_with(text, title):
            text = f"{title}\n\n{text}" if text else title
        self._write_line(self._gap + text.encode())
        self._gap = b"\n"


def _opens_with(text: str, title: str) -> bool:
    """Only a headline counts, and not the first words of a sentence: "Paris is..." has none."""
    words = r"\s+".join(map(re.escape, title.split()))
    opening = re.match(rf"[\s#]*{words}(?:[ \t]*(?:[\r\n]|$)| +(.))", text, re.IGNORECASE)
    # Some crawlers put a page on one line, and some follow the title with the site's name.
    return bool(opening and (not opening[1] or opening[1].isupper() or opening[1] in "|-–—"))


class TableWriter(Writer):
    def _start(self, source: Source) -> None:
        if header := source.header:
            self._layout = header.columns, header.separator
            self._write_line(header.line)

    def _write(self, record: Record, verdict: Verdict) -> None:
        if (record.source.header.columns, record.source.header.separator) != self._layout:
            self._refuse_other_columns(record)
        self._write_line(record.original)


class WarcWriter(Writer):
    """Tools that seek in a .warc.gz expect one gzip member a record."""

    def _open(self) -> Any:
        self._members = compression_of(self.path) == "gz"
        return self._draft.path.open(self._draft.mode) if self._members else super()._open()

    def _write(self, record: Record, verdict: Verdict) -> None:
        entry = record.original
        self.file.write(gzip.compress(entry, 6, mtime=0) if self._members else entry)


class ParquetWriter(Writer):
    def _open(self) -> Any:
        self._rows: list[Any] = []
        self._bytes = 0
        return None  # The file starts with the first schema.

    def _start(self, source: Source) -> None:
        if (schema := source.header) is not None:
            from pyarrow import parquet, types

            # Statistics keep several copies of a column's least and greatest string.
            fixed = [field.name for field in schema if types.is_primitive(field.type)]
            self.file = parquet.ParquetWriter(self._draft.path, schema, write_statistics=fixed)

    def _write(self, record: Record, verdict: Verdict) -> None:
        import pyarrow

        if not self.file.schema.equals(record.source.header):
            self._refuse_other_columns(record)
        # It is copied, since a slice would keep its whole batch in memory.
        self._rows.append(pyarrow.concat_batches([record.original]))
        self._bytes += record.size
        if self._bytes >= _ROW_GROUP_BYTES or len(self._rows) >= _ROW_GROUP_ROWS:
            self._end()

    def _end(self) -> None:
        """Ends a row group."""
        if self._rows:
            import pyarrow

            self.file.write_batch(pyarrow.concat_batches(self._rows))
            self._rows, self._bytes = [], 0
            # Arrow would keep several copies' worth of a large text while the next one is scored.
            pyarrow.default_memory_pool().release_unused()


_JSON: dict[str | None, type[Writer]] = {"jsonl": JsonLinesWriter, "json": JsonWriter}
_COPIES = {"csv": TableWriter, "tsv": TableWriter, "warc": WarcWriter, "parquet": ParquetWriter}
# These are the file types that can hold several records, by what is emitted.
WRITERS: dict[Emit, dict[Any, type[Writer]]] = {
    "original": {**_JSON, **_COPIES},
    "text": {**_JSON, "text": TextWriter},
    "markdown": {**_JSON, "text": TextWriter, "markdown": TextWriter},
}
