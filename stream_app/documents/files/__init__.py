"""Files and folders to records, streamed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from xopen import xopen

from stream_app.documents.document import Document, Unusable
from stream_app.documents.message import MessageReader

FILE_TYPES = ("jsonl",)


@dataclass(slots=True)
class Record:
    place: str
    message: bytes
    document: Document | Unusable


def read_files(paths: Iterable[str | Path], reader: MessageReader) -> Iterator[Record]:
    for path in paths:
        with xopen(path, "rb", threads=0) as lines:
            for number, line in enumerate(lines, 1):
                if message := line.strip():
                    yield Record(f"{path}:{number}", message, reader.read(message))


def read_rows(paths: Iterable[str | Path]) -> Iterator[dict[str, Any]]:
    for record in read_files(paths, MessageReader()):
        yield orjson.loads(record.message)
