"""Machine against lay judges, by the three measures of the paper's sections 6.1 and 6.3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model_export.data.labelled import Passage
from model_export.learning.arrays import Floats
from model_export.learning.metrics import pearson

DRAWS = 5000
CRITICAL_PERCENTILE = 97.5
EXPERT = "expert"


class Agreement(NamedTuple):
    """How well one rating a text matches the experts. Higher is better for all three."""

    correlation: float
    average_difference: float
    target_hits: float


class Panel:
    """The expert and lay ratings of some texts, on the source's scale."""

    def __init__(self, experts: Sequence[Sequence[float]], lay: Sequence[Sequence[float]]) -> None:
        self.gold = np.array([np.mean(ratings) for ratings in experts])
        self._low = np.array([min(ratings) for ratings in experts])
        self._high = np.array([max(ratings) for ratings in experts])
        self._lay = np.concatenate(lay).astype(float)
        self._counts = np.array([len(ratings) for ratings in lay])
        self._starts = np.cumsum(self._counts) - self._counts
        errors = np.abs(self._lay - np.repeat(self.gold, self._counts))
        self._lay_error = np.add.reduceat(errors, self._starts) / self._counts
        self.lowest = float(min(self._low.min(), self._lay.min()))
        self.highest = float(max(self._high.max(), self._lay.max()))

    def agreement(self, ratings: Floats) -> Agreement:
        hit = (self._low <= ratings) & (ratings <= self._high)
        return Agreement(
            pearson(ratings, self.gold),
            float(np.mean(self._lay_error - np.abs(ratings - self.gold))),
            float(np.mean(hit / (self._high - self._low + 1))),
        )

    def naive_judges(self, seed: int = 0) -> tuple[Agreement, Agreement]:
        """The mean and the upper critical value of drawing one lay judge for each text."""
        random = np.random.default_rng(seed)
        drawn = (self._lay[self._starts + random.integers(self._counts)] for _ in range(DRAWS))
        # Judges who give every text one rating have no correlation with anything.
        results = np.nan_to_num([self.agreement(ratings) for ratings in drawn])
        critical = np.percentile(results, CRITICAL_PERCENTILE, axis=0)
        return Agreement(*results.mean(axis=0).tolist()), Agreement(*critical.tolist())


def ratings_of(passage: Passage, trait: str) -> tuple[list[float], list[float]]:
    """The experts' ratings, and everyone else's."""
    panels = passage.raters.get(trait, {})
    lay = [rating for kind, ratings in panels.items() if kind != EXPERT for rating in ratings]
    return panels.get(EXPERT, []), lay


def judged_traits(passages: Sequence[Passage]) -> list[str]:
    """The traits that both experts and lay people rated, the closest to the label first."""

    def closeness(trait: str) -> float:
        pairs = [
            (np.mean(experts), passage.readability)
            for passage in passages
            if (experts := ratings_of(passage, trait)[0]) and passage.readability is not None
        ]
        return float(np.nan_to_num(pearson(*np.array(pairs).reshape(-1, 2).T)))

    traits = {
        trait for passage in passages for trait in passage.raters if all(ratings_of(passage, trait))
    }
    return sorted(sorted(traits), key=closeness, reverse=True)
