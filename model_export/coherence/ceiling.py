"""A linear model of what people make of a text whose thread holds.

The rubric gives nearly every essay and story a 3, while people rank them. Each set that they rated
has a scale of its own, so only the differences within a set are learnt. Few real texts are out of
order, so shuffled copies teach that.
"""

import numpy as np
from sklearn.linear_model import Ridge

from model_export.coherence.evidence import Evidence, Floats
from stream_app.features.group import Matrix

PENALTY = 3
# A passage should stand PAIR_GAP above its shuffled sentences. Like PENALTY, PAIR_WEIGHT is
# relative to a set of weight 1, and the unit is a standard deviation of a set's ratings.
PAIR_WEIGHT, PAIR_GAP = 5.0, 0.4


def fit_ceiling(table: Matrix, evidence: Evidence) -> Floats:
    """A weight for each column of `table`, which holds the standardised features."""
    ordered, shuffled = evidence.pairs.T
    parts = [(table[ordered] - table[shuffled], np.full(len(ordered), PAIR_GAP), PAIR_WEIGHT)]
    for rows, weight in evidence.sets:
        ratings = evidence.ratings[rows] - evidence.ratings[rows].mean()
        parts.append(
            (table[rows] - table[rows].mean(axis=0), ratings / (ratings.std() or 1), weight)
        )
    inputs, targets, weights = zip(*parts, strict=True)
    sizes = np.array([*map(len, targets)])
    shares = np.repeat(weights / np.maximum(sizes, 1), sizes)
    ridge = Ridge(PENALTY, fit_intercept=False)
    return ridge.fit(np.vstack(inputs), np.concatenate(targets), shares).coef_
