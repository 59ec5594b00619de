"""The openly licensed text of each genre."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson
from xopen import xopen

from stream_app.errors import ReadgateError


def genre_files(data: Path) -> dict[str, Path]:
    folder = data / "corpora"
    files = {
        path.name.removesuffix(".jsonl.zst"): path
        for path in sorted(folder.glob("*.jsonl.zst"))
        if ".evalonly." not in path.name
    }
    if not files:
        raise ReadgateError(f"{folder} holds no GENRE.jsonl.zst file")
    return files


def read_texts(path: Path) -> Iterator[str]:
    with xopen(path, "rb", threads=0) as lines:
        for line in lines:
            yield orjson.loads(line)["text"]


def in_batches(texts: Iterable[str], size: int = 200) -> Iterator[list[str]]:
    remaining = iter(texts)
    while batch := list(islice(remaining, size)):
        yield batch
