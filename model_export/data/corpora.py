"""The openly licensed text of each genre."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from stream_app.errors import ReadgateError

from .folds import hash_bucket
from .json_lines import read_json_lines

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
    """A held-out document is kept from the language models, for the regressor to learn on."""
    group = document["group"]
    return hash_bucket(group, 100) < (10 if group.startswith(_TRANSLATED) else 3)


def read_texts(path: Path) -> Iterator[str]:
    return (document["text"] for document in read_json_lines(path))


def modelled_texts(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        yield from (each["text"] for each in read_json_lines(path) if not is_held_out(each))


def edited_batches(data: Path, characters: int) -> Iterator[list[str]]:
    """About the first `characters` of each genre that is a model of correct English."""
    for genre, path in genre_files(data).items():
        if not genre.startswith(("mt_", "captions")):
            yield from in_batches(_opening(path, characters), 1000)


def _opening(path: Path, characters: int) -> Iterator[str]:
    for text in read_texts(path):
        yield text
        if (characters := characters - len(text)) <= 0:
            break


def in_batches(texts: Iterable[str], size: int = 200) -> Iterator[list[str]]:
    remaining = iter(texts)
    while batch := list(islice(remaining, size)):
        yield batch
