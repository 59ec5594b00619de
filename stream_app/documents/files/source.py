"""Which files the paths name, and what type each is."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stream_app.errors import ReadgateError

log = logging.getLogger(__name__)

TYPE_BY_EXTENSION = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".jsonlines": "jsonl",
    ".jl": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".txt": "text",
    ".text": "text",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".warc": "warc",
    ".wet": "warc",
    ".pdf": "pdf",
}
FILE_TYPES = tuple(dict.fromkeys(TYPE_BY_EXTENSION.values()))
PAGE_TYPES = ("text", "html", "markdown", "pdf")
NEEDS_PDF_EXTRA = "PDF needs an extra: pip install 'readgate[pdf]'"
COMPRESSION_BY_EXTENSION = {
    ".gz": "gz",
    ".gzip": "gz",
    ".zst": "zst",
    ".zstd": "zst",
    ".bz2": "bz2",
    ".xz": "xz",
}


@dataclass(slots=True, eq=False)
class Source:
    """One input. `path` is None for standard input, and `type` until the content has shown it.

    `relative` is its path inside the folder that was named. `header` is what a copy of its
    records must begin with: a table's first lines, or a Parquet schema. While it is read,
    `is_idle` tells whether a pipe has run dry, and `advance` moves the progress bar by some bytes.
    """

    name: str
    path: Path | None
    relative: Path
    type: str | None
    type_is_stated: bool = False
    encoding: str | None = None  # as stated, or as found if it is not UTF-8
    header: Any = None
    failed: bool = False  # whether it could not be read to its end
    checksum: int = 0  # the CRC-32 of what a pipe has given
    is_idle: Callable[[], bool] = lambda: False
    advance: Callable[[int], object] = lambda _: None

    @property
    def size(self) -> int | None:
        return self.path.stat().st_size if self.path and self.path.is_file() else None


def compression_of(path: Path) -> str | None:
    return COMPRESSION_BY_EXTENSION.get(path.suffix.lower())


def type_of(path: Path) -> str | None:
    inner = Path(path.stem) if compression_of(path) else path
    return TYPE_BY_EXTENSION.get(inner.suffix.lower())


def find_sources(
    paths: Iterable[str | Path], file_type: str | None = None, encoding: str | None = None
) -> list[Source]:
    """Every input in order, so that a wrong path stops a run before it starts."""
    sources = []
    for given in paths:
        path = Path(given)
        if str(given) == "-":
            sources.append(Source("stdin", None, Path("stdin"), file_type, bool(file_type)))
        elif path.is_dir():
            sources += _in_folder(path, file_type)
        elif path.exists():
            sources.append(_source(path, Path(path.name), file_type))
        else:
            raise ReadgateError(f"{given}: no such file or folder")
    for source in sources:
        source.encoding = encoding
    return sources


def _source(path: Path, relative: Path, file_type: str | None) -> Source:
    # A name need not be valid Unicode, but an id must be.
    name = os.fsencode(path).decode(errors="replace")
    return Source(name, path, relative, file_type or type_of(path), bool(file_type))


def _in_folder(folder: Path, file_type: str | None) -> list[Source]:
    found = [_source(path, path.relative_to(folder), file_type) for path in _walk(folder)]
    known = [source for source in found if source.type]
    if not known:
        raise ReadgateError(
            f"{folder} holds no file of a known type ({', '.join(FILE_TYPES)}); "
            "for other names, give --file-type"
        )
    if skipped := [source.name for source in found if not source.type]:
        log.warning("Skipping %d file(s) of unknown type, such as %r.", len(skipped), skipped[0])
    pdfs = {source for source in known if source.type == "pdf"}
    if 0 < len(pdfs) < len(known) and find_spec("pypdfium2") is None:
        log.warning("Skipping %d file(s). %s", len(pdfs), NEEDS_PDF_EXTRA)
        return [source for source in known if source not in pdfs]
    return known


def _walk(folder: Path) -> Iterator[Path]:
    """Files in name order, without hidden ones and the marks that Spark and macOS leave."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("_SUCCESS", "__MACOSX"):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link back up would loop.
            yield from _walk(path)
