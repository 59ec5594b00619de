"""Folds that keep each group whole: balanced for cross-validation, or fixed by name."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from stream_app.errors import ReadgateError

FOLDS = 13

Indices = NDArray[np.intp]


def assign_folds(
    groups: Sequence[Hashable],
    genres: Sequence[Hashable] | None = None,
    *,
    folds: int = FOLDS,
    seed: int = 0,
) -> Indices:
    """Each row's fold. There are fewer folds only if there are fewer groups; none is empty.

    scikit-learn's StratifiedGroupKFold refuses a file whose genres all have fewer rows than folds.
    """
    members: dict[Hashable, list[int]] = defaultdict(list)
    for row, group in enumerate(groups):
        members[group].append(row)
    folds = min(folds, len(members))
    if folds < 2:
        raise ReadgateError(
            f"cross-validation needs at least 2 groups and 2 folds, found {len(members)} group(s)"
        )

    numbers: dict[Hashable, int] = {}
    named = [None] * len(groups) if genres is None else genres
    genre_of = np.array([numbers.setdefault(genre, len(numbers)) for genre in named])
    blocks = list(members.values())
    shuffled = [blocks[index] for index in np.random.default_rng(seed).permutation(len(blocks))]

    held = np.zeros((folds, len(numbers)), dtype=np.int64)
    sizes = np.zeros(folds, dtype=np.int64)
    fold_of = np.empty(len(groups), dtype=np.intp)
    # Large groups go first, so that small ones can even out what they leave.
    for rows in sorted(shuffled, key=len, reverse=True):
        overlap = held[:, genre_of[rows]].sum(axis=1)
        fold = np.lexsort((sizes, overlap))[0]
        np.add.at(held[fold], genre_of[rows], 1)
        sizes[fold] += len(rows)
        fold_of[rows] = fold
    return fold_of


def hash_bucket(name: str, buckets: int) -> int:
    """A split by this stays as it is when other groups come and go."""
    return zlib.crc32(name.encode()) % buckets


def splits(fold_of: Indices) -> list[tuple[Indices, Indices]]:
    """The (training, test) rows of each fold."""
    return [
        (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
        for fold in np.unique(fold_of)
    ]
