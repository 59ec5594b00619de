"""The default regressor: one opinion learnt on real text, overruled by one that knows damage.

The two are kept apart because learning wrecked text makes a model noisier on real text.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import GradientBoostingRegressor

from model_export.learning.joining import predicted
from model_export.learning.learners import Floats, Learner, Network
from stream_app.features.group import Matrix

from .training_set import TrainingSet

TREE_SHARE = 0.3
# The wary network has this much say on good text, and nearly all of it below ALARM.
WARY_SHARE, ALARM, SHARPNESS = 0.2, 2.5, 5.0
# Generated labels are less noisy than rated ones, and there are many kinds of damage to learn.
WARY_PENALTY = 1.2


@dataclass(frozen=True)
class Blend:
    natural: Learner
    trees: GradientBoostingRegressor
    wary: Learner

    @classmethod
    def fit(cls, training: TrainingSet, chosen: NDArray[np.bool_], seed: int = 0) -> Self:
        rows, scores, weights = training.rows, training.scores, training.weights * chosen
        real = (weights > 0) & ~training.wrecked
        trees = GradientBoostingRegressor(
            n_estimators=120,
            learning_rate=0.07,
            max_depth=5,
            min_samples_leaf=12,
            subsample=0.6 if real.sum() > 50 else 1.0,
            max_features=0.12,
            random_state=seed,
        )
        return cls(
            Network(seed).fit(rows, scores, weights * real),
            trees.fit(rows[real], scores[real], weights[real]),
            Network(seed + 1, WARY_PENALTY).fit(rows, scores, weights),
        )

    def predict(self, rows: Matrix) -> Floats:
        natural, trees, wary = (predicted(part, rows) for part in vars(self).values())
        real = (1 - TREE_SHARE) * natural + TREE_SHARE * trees
        alarm = expit((ALARM - wary) * SHARPNESS)
        return real + (WARY_SHARE + (1 - WARY_SHARE) * alarm) * (wary - real)
