"""Hands each source to the reader for its type."""

import codecs
import contextlib
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from stream_app.documents.files import json_lines, json_values, page, parquet, table, warc
from stream_app.documents.files.opening import FileError, opened
from stream_app.documents.files.record import Record
from stream_app.documents.files.source import FILE_TYPES, Source, find_sources
from stream_app.documents.message import MessageReader
from stream_app.errors import ReadgateError

_READERS = {
    "jsonl": json_lines.read,
    "json": json_values.read,
    "csv": table.read,
    "tsv": table.read,
    "parquet": parquet.read,
    "text": page.read,
    "html": page.read,
    "markdown": page.read,
    "warc": warc.read,
}
_FAILURES_NAMED = 5


def read_files(
    paths: Iterable[str | Path],
    reader: MessageReader,
    file_type: str | None = None,
    progress: bool = True,
) -> Iterator[Record]:
    """The records of files, folders and "-" (standard input), in order and in constant memory.

    A missing path raises ReadgateError at once. A damaged file gives the records before the damage,
    and the error is raised after the other files have been read. The progress bar is drawn only
    when standard error is a terminal.
    """
    return read_sources(find_sources(paths, file_type), reader, progress)


def read_sources(sources: list[Source], reader: MessageReader, progress: bool) -> Iterator[Record]:
    failures = []
    with _progress_bar(sources, progress and sys.stderr.isatty()) as advance:
        for source in sources:
            source.advance = advance
            try:
                with opened(source) as stream:
                    source.type = source.type or _type_by_content(stream, source, reader)
                    if source.type == "jsonl" and json_values.is_surely_an_array(stream.peek()):
                        source.type = "json"
                    yield from _READERS[source.type](stream, source, reader)
            except FileError as error:
                failures.append(f"{source.name}: {error}")
            except OSError as error:
                failures.append(f"{source.name}: {error.strerror or error}")
    if failures:
        others = len(failures) - _FAILURES_NAMED
        more = f"; and {others} more files" if others > 0 else ""
        raise ReadgateError("; ".join(failures[:_FAILURES_NAMED]) + more)


def _type_by_content(stream: io.BufferedReader, source: Source, reader: MessageReader) -> str:
    if reader.takes_bare_bodies:
        return reader.format
    head = stream.peek().removeprefix(codecs.BOM_UTF8)
    if head.startswith(b"WARC/"):
        return "warc"
    if head.startswith(b"PAR1"):
        return "parquet"
    if json_values.ARRAY_OF_OBJECTS.match(head) or json_values.is_indented(head):
        return "json"
    if source.size is None or head.lstrip()[:1] in b"{":
        return "jsonl"
    raise FileError(
        "neither its name nor its content shows its type; "
        f"give --file-type ({', '.join(FILE_TYPES)})"
    )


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
