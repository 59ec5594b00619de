"""Measures of agreement. Their intervals come from resampling whole groups."""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Flags, Floats

Groups = Sequence[str] | NDArray[Any]

RESAMPLES = 1000
# An interval from fewer groups would look surer than it is.
MIN_GROUPS = 5


@dataclass(frozen=True)
class Figure:
    """A measurement, NaN where it is undefined, with any 95% interval."""

    value: float
    interval: tuple[float, float] | None = None
    is_share: bool = False

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "–"
        form = ".1%" if self.is_share else "z.3f"
        if self.interval is None:
            return format(self.value, form)
        return f"{self.value:{form}} ({self.interval[0]:{form}} to {self.interval[1]:{form}})"


class Retrieval(NamedTuple):
    precision: float
    recall: float
    f: float


def retrieval(said: Set[Any], true: Set[Any]) -> Retrieval:
    hits, both = len(said & true), len(said) + len(true)
    return Retrieval(hits / max(len(said), 1), hits / max(len(true), 1), 2 * hits / max(both, 1))


def precision_recall_f(said: Flags, true: Flags) -> Retrieval:
    return retrieval(set(np.flatnonzero(said)), set(np.flatnonzero(true)))


def to_whole(scores: Floats, lowest: float, highest: float) -> Floats:
    """The nearest whole rating on the scale; a half goes up."""
    return np.clip(np.floor(scores + 0.5), lowest, highest)


def pearson(first: Floats, second: Floats) -> float:
    """NaN if either side is constant."""
    return float(_correlation(_moments(first, second).sum(axis=0)))


def correlation(first: Floats, second: Floats, groups: Groups, seed: int = 0) -> Figure:
    interval = _interval(_moments(first, second), groups, _correlation, seed)
    return Figure(pearson(first, second), interval)


def share(flags: Flags, groups: Groups, seed: int = 0) -> Figure:
    terms = np.column_stack([flags, np.ones(len(flags))])
    interval = _interval(terms, groups, lambda sums: sums[..., 0] / sums[..., 1], seed)
    return Figure(float(flags.mean()) if len(flags) else np.nan, interval, is_share=True)


def _moments(first: Floats, second: Floats) -> Floats:
    if not len(first):
        return np.zeros((0, 6))
    x, y = first - first.mean(), second - second.mean()
    return np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])


def _correlation(sums: Floats) -> Floats:
    count, x, y, xx, yy, xy = sums.T
    with np.errstate(invalid="ignore", divide="ignore"):
        spread_x, spread_y = xx - x * x / count, yy - y * y / count
        # What is left of a constant column is rounding error.
        varies = np.minimum(spread_x, spread_y) > 1e-12 * count
        r = (xy - x * y / count) / np.sqrt(spread_x * spread_y)
    return np.where(varies, np.clip(r, -1, 1), np.nan)


def _interval(
    terms: Floats, groups: Groups, statistic: Callable[[Floats], Floats], seed: int
) -> tuple[float, float] | None:
    """The 95% percentile interval of a statistic of the column sums of `terms`."""
    names, group_of = np.unique(groups, return_inverse=True)
    count = len(names)
    if count < MIN_GROUPS:
        return None
    sums = np.column_stack([np.bincount(group_of, column) for column in terms.T])
    random = np.random.default_rng(seed)
    draws = (random.integers(count, size=count) for _ in range(RESAMPLES))
    values = statistic(np.array([np.bincount(draw, minlength=count) @ sums for draw in draws]))
    if np.isnan(values).all():
        return None
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)
