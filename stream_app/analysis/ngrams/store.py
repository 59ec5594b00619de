"""All back-off models as one trie of n-grams, in the compact form that a bundle stores.

A cost is -log10 of a probability or a back-off weight, in steps of 1/16.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stream_app.errors import BundleError

ORDER = 5
BASE = "base"


@dataclass(frozen=True)
class Level:
    """The n-grams of one length, sorted. Unigrams are the whole vocabulary, in every model."""

    prefix: NDArray[np.uint32]  # index of the first n - 1 words in the level below
    word: NDArray[np.uint16]
    present: NDArray[np.uint8]  # a row of packed bits for each model
    costs: list[NDArray[np.uint8]]  # for each model, of the n-grams that it holds
    backoffs: list[NDArray[np.uint8]]

    def held_by(self, model: int) -> NDArray[np.intp]:
        return np.flatnonzero(np.unpackbits(self.present[model], count=len(self.word)))

    def keys(self) -> NDArray[np.int64]:
        return self.prefix.astype(np.int64) << 16 | self.word


@dataclass(frozen=True)
class NgramStore:
    genres: tuple[str, ...]  # the base model first
    levels: list[Level]
    top_words: NDArray[np.uint8]  # (words, models): 1 for a model's commonest words

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        genres, top_words = read_genres(arrays)
        levels: list[Level] = []
        for length in range(1, ORDER + 1):
            level = _read_level(arrays, length, len(genres))
            below = len(levels[-1].word) if levels else 1
            if np.any(level.prefix >= below) or level.word.max(initial=0) >= len(top_words):
                raise BundleError(f"the {length}-grams name a word or prefix that does not exist")
            if np.any(np.diff(level.keys()) <= 0):
                raise BundleError(f"the {length}-grams are repeated or out of order")
            levels.append(level)
        if any(len(costs) != len(top_words) for costs in levels[0].costs):
            raise BundleError("a language model lacks part of the vocabulary")
        return cls(genres, levels, top_words)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {
            "genres": np.array(self.genres),
            "top_words": self.top_words,
        }
        for length, level in enumerate(self.levels, 1):
            arrays[f"prefix_gaps{length}"] = np.diff(level.prefix, prepend=np.uint32(0))
            # Low and high bytes compress better apart.
            arrays[f"word{length}"] = np.stack([level.word & 0xFF, level.word >> 8]).astype("u1")
            arrays[f"present{length}"] = level.present
            arrays[f"costs{length}"] = np.concatenate(level.costs)
            arrays[f"backoffs{length}"] = np.concatenate(level.backoffs)
        return arrays

    def spelled_out(self) -> Iterator[NDArray[np.uint16]]:
        """Yields for each level the word ids of its n-grams, one n-gram a row."""
        rows = np.empty((1, 0), dtype=np.uint16)
        for level in self.levels:
            rows = np.column_stack([rows[level.prefix], level.word])
            yield rows


def read_genres(arrays: Mapping[str, NDArray[Any]]) -> tuple[tuple[str, ...], NDArray[np.uint8]]:
    """Reads the models' names and top words, without the cost of reading the n-grams."""
    genres = tuple(map(str, arrays["genres"]))
    top_words = arrays["top_words"].astype(np.uint8)
    if genres[:1] != (BASE,) or top_words.shape[1:] != (len(genres),) or not len(top_words):
        raise BundleError("the language models lack the base model or their top words")
    return genres, top_words


def _read_level(arrays: Mapping[str, NDArray[Any]], length: int, models: int) -> Level:
    low, high = arrays[f"word{length}"].astype(np.uint16)
    prefix = np.cumsum(arrays[f"prefix_gaps{length}"], dtype=np.uint32)
    present, costs, backoffs = (
        arrays[f"{name}{length}"].astype(np.uint8) for name in ("present", "costs", "backoffs")
    )
    if prefix.shape != low.shape or present.shape != (models, (len(low) + 7) // 8):
        raise BundleError(f"the arrays of {length}-grams differ in length")
    ends = np.cumsum(np.bitwise_count(present).sum(axis=1, dtype=np.int64))
    if not costs.shape == backoffs.shape == (ends[-1],):
        raise BundleError(f"the {length}-grams and their probabilities differ in number")
    cuts = ends[:-1]
    return Level(prefix, high << 8 | low, present, np.split(costs, cuts), np.split(backoffs, cuts))
