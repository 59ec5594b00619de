"""The openly licensed text of each genre."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from model_export.data.json_lines import read_json_lines
from stream_app.errors import ReadgateError

# Rated machine translation is scarce, so more of it is held out.
_TRANSLATED = ("mlqe", "wmt", "flores")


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


def is_held_out(document: dict[str, str]) -> bool:
    """Whether a document is kept from the language models, for the regressor to learn on."""
    group = document["group"]
    percent = 10 if group.startswith(_TRANSLATED) else 3
    return zlib.crc32(group.encode()) % 100 < percent


def read_texts(path: Path) -> Iterator[str]:
    return (document["text"] for document in read_json_lines(path))


def modelled_texts(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        yield from (each["text"] for each in read_json_lines(path) if not is_held_out(each))


def in_batches(texts: Iterable[str], size: int = 200) -> Iterator[list[str]]:
    remaining = iter(texts)
    while batch := list(islice(remaining, size)):
        yield batch
