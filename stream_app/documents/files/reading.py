"""Hands each source to the reader for its type."""

import codecs
import contextlib
import io
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from stream_app.documents.emitted import opens_as_emitted
from stream_app.documents.files import json_lines, json_values, page, parquet, table, warc
from stream_app.documents.files.encoding import as_utf8
from stream_app.documents.files.opening import opened
from stream_app.documents.files.record import Record
from stream_app.documents.files.source import FILE_TYPES, PAGE_TYPES, Source, find_sources
from stream_app.documents.message import MessageReader
from stream_app.errors import FileError, SandboxError

log = logging.getLogger(__name__)

_READERS = {
    "jsonl": json_lines.read,
    "json": json_values.read,
    "csv": table.read,
    "tsv": table.read,
    "parquet": parquet.read,
    "warc": warc.read,
    **dict.fromkeys(PAGE_TYPES, page.read),
}
_SIGNATURES = {"warc": b"WARC/", "parquet": b"PAR1", "pdf": b"%PDF-"}
_FAILURES_NAMED = 5


def read_files(
    paths: Iterable[str | Path],
    reader: MessageReader,
    file_type: str | None = None,
    progress: bool = True,
    encoding: str | None = None,
) -> Iterator[Record]:
    """Gives the records of files, folders and "-" (standard input), in constant memory.

    A missing path raises ReadgateError at once. A damaged file gives the records before the damage,
    and FileError is raised after the other files have been read. The progress bar is drawn only
    when standard error is a terminal.
    """
    return read_sources(find_sources(paths, file_type, encoding), reader, progress)


def read_sources(
    sources: list[Source],
    reader: MessageReader,
    progress: bool = True,
    skips: Callable[[Source], bool] = lambda _: False,
) -> Iterator[Record]:
    """`skips` is asked about each input when its turn comes."""
    failures, skipped_any = [], False
    count, has_id = 0, reader.id_field is None
    with _progress_bar(sources, progress and sys.stderr.isatty()) as advance:
        for source in sources:
            if skips(source):
                skipped_any = True
                advance(source.size or 0)
                continue
            source.advance = advance
            try:
                with opened(source) as stream:
                    for record in _records(stream, source, reader):
                        count += 1
                        has_id = has_id or reader.read_json(record.message).id is not None
                        yield record
            except (FileError, OSError, SandboxError) as error:
                source.failed = True
                failures.append(f"{source.name}: {getattr(error, 'strerror', None) or error}")
    if failures:
        others = len(failures) - _FAILURES_NAMED
        more = f"; and {others} more files" if others > 0 else ""
        raise FileError("; ".join(failures[:_FAILURES_NAMED]) + more)
    if skipped_any:
        return  # The warnings speak of the whole input.
    if not count:
        log.warning("The input holds no record.")
    elif not has_id:
        log.warning("No record has the --id-field %r, so it was not used.", reader.id_field)


def _records(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    shown = (name for name, signature in _SIGNATURES.items() if stream.peek().startswith(signature))
    source.type = source.type or next(shown, None)
    bare_format = reader.format if reader.takes_bare_bodies else None
    if source.type not in _SIGNATURES:
        stream = as_utf8(stream, source, source.type or bare_format)
    source.type = source.type or _text_type(stream.peek(), source, bare_format)
    if source.type == "jsonl" and json_values.SURELY_AN_ARRAY.match(stream.peek()):
        source.type = "json"
    return _READERS[source.type](stream, source, reader)


def _text_type(head: bytes, source: Source, bare_format: str | None) -> str:
    head = head.removeprefix(codecs.BOM_UTF8)
    if bare_format and not opens_as_emitted(head):
        return bare_format
    if json_values.ARRAY_OF_OBJECTS.match(head) or json_values.INDENTED_OBJECT.match(head):
        return "json"
    if source.size is None or head.lstrip()[:1] in b"{":
        return "jsonl"
    types = ", ".join(FILE_TYPES)
    raise FileError(f"neither its name nor its content shows its type; give --file-type ({types})")


@contextlib.contextmanager
def _progress_bar(sources: list[Source], shown: bool) -> Iterator[Callable[[int], object]]:
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))
    with tqdm(total=total, unit="B", unit_scale=True, leave=False, desc="Reading") as bar:
        yield bar.update
