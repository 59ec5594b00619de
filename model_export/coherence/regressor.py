"""The coherence regressor. Networks say if the thread holds, and a linear model says how well."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge

from model_export.learning.arrays import Floats, Integers
from stream_app.features.group import Matrix

from .network import fit_network

# The networks' noise on these would drown the small effect of order, so only the ceiling has them.
_OF_ORDER = re.compile(r"grid_|type_token_|.*_adjacent|.*_drift")
# The ceiling takes up to one point off a score of 3, and half of that at CEILING_MIDDLE.
CEILING_MIDDLE, CEILING_SLOPE, CEILING_PENALTY = -0.3, 2.0, 3
# In the ceiling, a passage should stand PAIR_GAP standard deviations above its shuffled sentences.
# Like the penalty, PAIR_WEIGHT is relative to a set of weight 1.
PAIR_WEIGHT, PAIR_GAP = 5.0, 0.4
# Few rated passages are wholly unrelated sentences, so the learners stop short on them. A score
# loses UNRELATED_SLOPE for each unit by which the sentences' relatedness is under UNRELATED_FROM.
RELATED, UNRELATED_FROM, UNRELATED_SLOPE = "related_pairs", -0.5, 0.3


class Evidence(NamedTuple):
    rows: Matrix
    ratings: Floats
    weights: Floats  # above 0 for the rows to train on that are rated from 1 to 3
    readability: Floats  # of those rows, from 1 to 5
    sets: list[tuple[Integers, float]]  # the rows and weight of each set whose ratings only rank
    pairs: Integers  # the rows of a passage and of its shuffled sentences


class Regressor:
    def __init__(self, evidence: Evidence, names: Sequence[str]) -> None:
        # Held to the bulk of the training range, an odd text cannot make a model extrapolate.
        rated = evidence.rows[evidence.weights > 0]
        self._lowest, self._highest = np.quantile(rated, [0.005, 0.995], axis=0).astype(np.float32)
        held = np.clip(rated, self._lowest, self._highest)
        self._mean = held.mean(axis=0)
        self._factor = (self._highest > self._lowest) / np.maximum(held.std(axis=0), 1e-9)

        table, read = self._scaled(evidence.rows), [not _OF_ORDER.match(name) for name in names]
        targets = np.column_stack([(evidence.ratings - 1) / 2, (evidence.readability - 1) / 4])
        network = fit_network(table[:, read], targets, evidence.weights, evidence.pairs)
        inner = np.zeros((len(names), network.inner.shape[1]), np.float32)
        inner[read] = network.inner
        self._network = network._replace(inner=inner)
        self._ceiling, self._related = _fit_ceiling(table, evidence), names.index(RELATED)

    def predict(self, rows: Matrix) -> Floats:
        table = self._scaled(rows)
        holds = expit(self._network.logits(table))
        lack = expit(CEILING_SLOPE * (CEILING_MIDDLE - table @ self._ceiling))
        unrelated = UNRELATED_SLOPE * np.minimum(rows[:, self._related] - UNRELATED_FROM, 0)
        # The cube keeps the ceiling away from the low class, where people's sets have few texts.
        return np.maximum(1 + 2 * holds - holds * holds * holds * lack + unrelated, 1)

    def _scaled(self, rows: Matrix) -> Matrix:
        held = np.minimum(np.maximum(rows, self._lowest), self._highest)
        return (held - self._mean) * self._factor


def _fit_ceiling(table: Matrix, evidence: Evidence) -> Floats:
    """The weights of a linear model of what people make of a text whose thread holds.

    The rubric gives nearly every essay and story a 3, while people rank them. Each set that they
    rated has another scale, so only the differences within a set are learnt. Few real texts are
    out of order, so shuffled copies teach that.
    """
    ordered, shuffled = evidence.pairs.T
    parts = [(table[ordered] - table[shuffled], np.full(len(ordered), PAIR_GAP), PAIR_WEIGHT)]
    for rows, weight in evidence.sets:
        ratings = evidence.ratings[rows] - evidence.ratings[rows].mean()
        parts.append((table[rows] - table[rows].mean(0), ratings / (ratings.std() or 1), weight))
    inputs, targets, weights = zip(*parts, strict=True)
    sizes = np.array([*map(len, targets)])
    shares = np.repeat(weights / np.maximum(sizes, 1), sizes)
    ridge = Ridge(CEILING_PENALTY, fit_intercept=False)
    return ridge.fit(np.vstack(inputs), np.concatenate(targets), shares).coef_
