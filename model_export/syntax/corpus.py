"""Reads the open corpora that word classes and usage are learned from."""

from collections.abc import Iterator
from pathlib import Path

import orjson
from xopen import xopen

_BATCH_CHARACTERS = 4_000_000


def corpus_batches(data: Path, genres: tuple[str, ...], characters: int) -> Iterator[list[str]]:
    """About the first `characters` of each genre that `data` holds, a few megabytes at a time."""
    for path in (data / "corpora" / f"{genre}.jsonl.zst" for genre in genres):
        if not path.exists():
            continue
        batch: list[str] = []
        read = given = 0
        with xopen(path, "rb") as lines:
            for line in lines:
                batch.append(orjson.loads(line)["text"])
                read += len(batch[-1])
                if read >= characters:
                    break
                if read - given >= _BATCH_CHARACTERS:
                    yield batch
                    batch, given = [], read
        if batch:
            yield batch
