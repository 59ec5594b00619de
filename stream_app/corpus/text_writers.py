"""Writes the scored text in place of the record, for --emit text."""

from pathlib import Path

import orjson

from stream_app.corpus.writers import JsonArrayWriter, Writer
from stream_app.documents import Record
from stream_app.documents.files.source import PAGE_TYPES, Source, compression_of, type_of
from stream_app.scoring.verdict import Verdict


def as_text_record(verdict: Verdict) -> bytes:
    return orjson.dumps(verdict.with_text(), option=orjson.OPT_SERIALIZE_NUMPY)


def name_for_text(source: Source) -> Path:
    """`a.html` gives `a.html.txt`, and `a.warc.gz` gives `a.warc.jsonl.gz`."""
    path = source.relative
    file_type, suffix = ("text", ".txt") if source.type in PAGE_TYPES else ("jsonl", ".jsonl")
    if type_of(path) == file_type:
        return path
    return path.with_name(
        path.stem + suffix + path.suffix if compression_of(path) else path.name + suffix
    )


class _Lines(Writer):
    def write(self, record: Record, verdict: Verdict) -> None:
        self._write_line(as_text_record(verdict))


class _Array(JsonArrayWriter):
    def write(self, record: Record, verdict: Verdict) -> None:
        self._write_item(as_text_record(verdict))


class _Plain(Writer):
    """The texts alone, with a blank line between them."""

    _gap = b""

    def write(self, record: Record, verdict: Verdict) -> None:
        self._write_line(self._gap + (verdict.with_text()["text"] or "").encode())
        self._gap = b"\n"


TEXT_WRITERS: dict[str | None, type[Writer]] = {"jsonl": _Lines, "json": _Array, "text": _Plain}
