"""One record of a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import orjson

from stream_app.documents.document import Document, Unusable
from stream_app.documents.files.source import Source


@dataclass(slots=True)
class Record:
    """`place` is the file and the line or row; `message` is what to publish to Kafka.

    `original` is the record in its file's own form. `pauses` says that a pipe has nothing more for
    now, so that whoever collects batches should not wait. `is_pointer` marks a record that has
    no JSON form, whose message only points to its place.
    """

    place: str
    message: bytes
    source: Source
    read: Callable[[bytes], Document | Unusable]
    original: Any = None
    pauses: bool = False
    is_pointer: bool = False
    row_bytes: int = 0  # what a Parquet row keeps of its batch in memory

    @property
    def document(self) -> Document | Unusable:
        """Read on each use, so that the work falls to the thread that scores, if to any."""
        return self.read(self.message)

    @property
    def size(self) -> int:
        """A short message may have a long original, such as an image in an archive."""
        original = len(self.original) if type(self.original) is bytes else self.row_bytes
        return max(len(self.message), original)


def unusable_record(place: str, source: Source, problem: Unusable, original: Any = None) -> Record:
    """A record that is known to be a dead letter before any message is made of it."""
    pointer = {"id": problem.id or place, "place": place, "problem": problem.detail}
    return Record(
        place, orjson.dumps(pointer), source, lambda _: problem, original, is_pointer=True
    )
