"""What hints that a word was misread or misheard: its spelling, its fit, and the noise around it.

A rare name and a misread word look alike on their words. The noise nearby tells them apart.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import STEPS_PER_DECADE, Analysis, Listed, Shape

from .group import Matrix

Indices = NDArray[np.intp]

KNOWN = int(Listed.DICTIONARY | Listed.NAME | Listed.STOP)
IN_ANY_LIST = KNOWN | int(Listed.RARE)
_ODD_SHAPE = int(Shape.MIXED_CASE | Shape.HAS_DIGIT)
# A word that costs less than this, in steps, fits its context too well to be doubted.
_UNEXPECTED = 3.5 * int(STEPS_PER_DECADE)
_NEAR, _FAR = 12, 120  # tokens on each side
_LETTERS = 48
_AT_ONCE = 1 << 17  # tokens, so that memory does not grow with a long text


def candidates(analysis: Analysis, searched: NDArray[np.bool_], first: int = 0) -> Indices:
    """Finds the words that no list holds, and the unexpected ones among the `searched` tokens.

    `searched` has an entry for each token that is looked at, from `first` on.
    """
    tokens = analysis.tokens[first : first + len(searched)]
    chosen = searched & (tokens["surprisal"] > _UNEXPECTED)
    chosen |= tokens["listed"] & KNOWN == 0
    chosen &= tokens["shape"] & int(Shape.WORD) != 0
    return first + np.flatnonzero(chosen)


class Spelling:
    """Letter trigrams of a vocabulary, which say how unlike its words a string is."""

    def __init__(self, words: Sequence[str]) -> None:
        # For each id, that it does not stand for a class, such as <name>.
        self.is_word = np.array([word[0] + word[-1] != "<>" for word in words])
        points = _code_points(words)
        counts = np.bincount(points)
        counts[ord("\n")] = len(points)  # The word boundary is letter 0.
        self._letter = np.full(len(counts) + 1, _LETTERS - 1)
        commonest = np.argsort(-counts, kind="stable")[: _LETTERS - 1]
        self._letter[commonest] = np.arange(len(commonest))
        seen = np.bincount(self._trigrams(points), minlength=_LETTERS**3).reshape(-1, _LETTERS)
        smoothed = seen + 0.1
        self._costs = -np.log10(smoothed / smoothed.sum(axis=1, keepdims=True)).ravel()

    def costs(self, words: Sequence[str]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Gives the mean and the highest cost of each word's letters."""
        points = _code_points(words)
        costs = self._costs[self._trigrams(points)]
        starts = np.flatnonzero(points[:-1] == ord("\n"))
        lengths = np.diff(starts, append=len(costs))
        return np.add.reduceat(costs, starts) / lengths, np.maximum.reduceat(costs, starts)

    def _trigrams(self, points: NDArray[np.uint32]) -> Indices:
        """Each code point but the first ends a trigram, which never crosses a word boundary."""
        letters = self._letter.take(points, mode="clip")
        before = letters[:-1]
        return (np.roll(before, 1) * (before != 0) * _LETTERS + before) * _LETTERS + letters[1:]


def _code_points(words: Sequence[str]) -> NDArray[np.uint32]:
    lines = "\n".join(["", *words, ""]).lower()
    return np.frombuffer(lines.encode("utf-32-le", "replace"), np.uint32)


def owners_of(analysis: Analysis, indices: Indices) -> NDArray[np.int32]:
    """Gives the document of each of these tokens."""
    sentences = analysis.sentences
    return sentences["document"][np.searchsorted(sentences["end"], indices, side="right")]


def bounds(analysis: Analysis, owners: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """Gives the first and end token of each of these documents."""
    first, end = analysis.documents[owners].T
    return analysis.sentences["first"][first], analysis.sentences["end"][end - 1]


def spelt(analysis: Analysis, tokens: NDArray[np.void], owners: NDArray[np.int32]) -> list[str]:
    where = zip(owners.tolist(), tokens["start"].tolist(), tokens["end"].tolist(), strict=True)
    texts = analysis.texts
    return [texts[owner][start:end] for owner, start, end in where]


def describe(
    analysis: Analysis, indices: Indices, spelling: Spelling
) -> Iterator[dict[str, Matrix]]:
    """Yields a column for each name, for some of the tokens at `indices` at a time."""
    parts = np.split(
        indices, np.searchsorted(indices, range(indices[0], indices[-1], _AT_ONCE)[1:])
    )
    parts = [part for part in parts if len(part)]
    keys = np.concatenate([_word_keys(analysis, part) for part in parts])
    keys.sort()
    for part in parts:
        # A name comes back, and a misreading seldom does.
        sought = _word_keys(analysis, part)
        repeats = np.searchsorted(keys, sought, side="right") - np.searchsorted(keys, sought)
        yield _columns(analysis, part, repeats, spelling)


def _word_keys(analysis: Analysis, indices: Indices) -> NDArray[np.int64]:
    """Two tokens have one key if they are the same word in the same document."""
    return owners_of(analysis, indices).astype(np.int64) << 32 | analysis.tokens[indices]["form"]


def _columns(
    analysis: Analysis, indices: Indices, repeats: Indices, spelling: Spelling
) -> dict[str, Matrix]:
    owners = owners_of(analysis, indices)
    first, end = bounds(analysis, owners)
    first, end = np.maximum(first, indices[0] - _FAR), np.minimum(end, indices[-1] + _FAR + 1)
    # Only the documents that have one of the words are read, side by side.
    starts, at, slots = np.unique(first, return_index=True, return_inverse=True)
    sizes = end[at] - starts
    shifts = starts - (np.cumsum(sizes) - sizes)
    tokens = analysis.tokens.take(np.arange(sizes.sum()) + np.repeat(shifts, sizes))
    indices, first, end = (each - shifts[slots] for each in (indices, first, end))
    shape, listed = np.ascontiguousarray(tokens["shape"]), np.ascontiguousarray(tokens["listed"])
    unknown = (shape & int(Shape.WORD) != 0) & (listed & IN_ANY_LIST == 0)
    is_word = spelling.is_word[tokens["word"]]
    unknown &= ~is_word

    words = tokens[indices]
    columns: dict[str, Any] = {
        "log_length": np.log(words["end"] - words["start"]),
        "in_vocabulary": is_word[indices],
        "surprisal": words["surprisal"],
        "rarity": words["rarity"],
        "order": words["order"],
        "log_repeats": np.log(repeats),
    }
    for flag in (Listed.DICTIONARY, Listed.COMMON, Listed.RARE, Listed.NAME, Listed.PROPER):
        columns[f"listed_{flag.name}".lower()] = words["listed"] & int(flag) != 0
    for name in ("CAPITALISED", "UPPER", "MIXED_CASE", "HAS_DIGIT", "ACCENTED", "JOINED"):
        columns[name.lower()] = words["shape"] & int(Shape[name]) != 0
    columns["spelling_mean"], columns["spelling_worst"] = _spelling(
        analysis, words, owners, spelling
    )

    for side, beside in ("before", indices - 1), ("after", indices + 1):
        exists = (first <= beside) & (beside < end)
        beside = np.where(exists, beside, indices)
        other = tokens[beside]
        touches = shape[np.maximum(indices, beside)] & int(Shape.JOINED) != 0
        columns[f"surprisal_{side}"] = other["surprisal"] * exists
        columns[f"unknown_{side}"] = unknown[beside] & exists
        columns[f"capital_{side}"] = (other["shape"] & int(Shape.CAPITALISED) != 0) & exists
        columns[f"short_{side}"] = (other["end"] - other["start"] < 3) & ~touches & exists
        columns[f"symbol_{side}"] = (other["shape"] & int(Shape.SYMBOL) != 0) & touches & exists
    beyond = np.minimum(indices + 2, end - 1)
    columns["split_by_mark"] = (
        shape[np.minimum(indices + 1, end - 1)] & shape[beyond] & int(Shape.JOINED) != 0
    ) & (shape[beyond] & int(Shape.WORD) != 0)

    for kind, marked in {
        "unknown_small": unknown & (shape & int(Shape.CAPITALISED) == 0),
        "unknown_capital": unknown & (shape & int(Shape.CAPITALISED) != 0),
        "odd_shape": unknown & (shape & _ODD_SHAPE != 0),
        "punctuation": shape & int(Shape.PUNCTUATION) != 0,
        "unexpected": tokens["surprisal"] > _UNEXPECTED,
    }.items():
        running = np.concatenate([[0], np.cumsum(marked, dtype=np.int32)])
        for reach, name in (_NEAR, "near"), (_FAR, "far"):
            low, high = np.maximum(indices - reach, first), np.minimum(indices + reach + 1, end)
            others = running[high] - running[low] - marked[indices]
            columns[f"{kind}_{name}"] = np.sqrt(others / (high - low))
    return columns


def _spelling(
    analysis: Analysis, words: NDArray[np.void], owners: NDArray[np.int32], spelling: Spelling
) -> NDArray[np.float32]:
    """Gives the costs of the words that no list holds, and 0 for the others."""
    unlisted = np.flatnonzero(words["listed"] & KNOWN == 0)
    costs = np.zeros((2, len(words)), np.float32)
    if len(unlisted):
        costs[:, unlisted] = spelling.costs(spelt(analysis, words[unlisted], owners[unlisted]))
    return costs
