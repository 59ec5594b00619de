"""Samples the open corpora that word classes and usage are learned from."""

from collections.abc import Iterator
from pathlib import Path

from model_export.data.corpora import genre_files, in_batches, read_texts

# Machine translation and unscripted captions are no model of correct English.
_UNEDITED = ("mt_", "captions")


def _opening(path: Path, characters: int) -> Iterator[str]:
    for text in read_texts(path):
        yield text
        characters -= len(text)
        if characters <= 0:
            break


def corpus_batches(data: Path, characters: int) -> Iterator[list[str]]:
    """About the first `characters` of each genre."""
    for genre, path in genre_files(data).items():
        if not genre.startswith(_UNEDITED):
            yield from in_batches(_opening(path, characters), 1000)
