"""Sums and extremes of a per-sentence measure over ranges of sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stream_app.features.group import Ranges


def pieces(rows: int, size: int = 2048) -> Iterator[slice]:
    """Cuts rows into slices, so that temporary arrays do not grow with a very long text."""
    return (slice(first, first + size) for first in range(0, rows, size))


class Runs:
    """Lays the ranges end to end, so that they may overlap or leave gaps."""

    def __init__(self, ranges: Ranges) -> None:
        self.sizes = ranges[:, 1] - ranges[:, 0]
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.owners = np.repeat(np.arange(len(ranges)), self.sizes)
        self.sentences = np.arange(len(self.owners)) + (ranges[:, 0] - self._starts)[self.owners]

    def reduce(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """`values` has one row for each of `sentences`."""
        return operation.reduceat(values, self._starts)

    def mean(self, values: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
        """A range without weight gets 0."""
        total = self.reduce(np.add, weights.astype(np.float32))
        return self.reduce(np.add, values * weights) / np.maximum(total, 1e-6)

    def extreme(
        self, operation: np.ufunc, values: NDArray[Any], valid: NDArray[Any]
    ) -> NDArray[Any]:
        """Gives np.fmin or np.fmax of each range's valid values, or 0 if it has none."""
        extremes = self.reduce(operation, np.where(valid, values, np.nan))
        return np.where(np.isnan(extremes), 0, extremes)
