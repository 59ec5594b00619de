"""The default regressor: opinions learnt on real text, overruled by one that knows damage.

They are kept apart because learning wrecked text makes a model noisier on real text.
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

NATURAL_SHARE, STRICT_SHARE, TREE_SHARE = 0.4, 0.3, 0.3
# The wary network has this much say on good text, and nearly all of it below ALARM.
WARY_SHARE, ALARM, SHARPNESS = 0.25, 2.7, 4.0
# Generated labels are less noisy than rated ones, and there are many kinds of damage to learn.
STRICT_PENALTY, WARY_PENALTY = 1.2, 0.45


def overruled(real: Floats, wary: Floats, share: float) -> Floats:
    alarm = expit((ALARM - wary) * SHARPNESS)
    return real + (share + (1 - share) * alarm) * (wary - real)


@dataclass(frozen=True)
class Blend:
    natural: Learner  # knows real text, harmless forms and mild damage
    strict: Learner  # knows real text alone
    trees: GradientBoostingRegressor
    wary: Learner

    @classmethod
    def fit(
        cls, training: TrainingSet, chosen: NDArray[np.bool_], seed: int = 0, members: int = 2
    ) -> Self:
        """Each network is the mean of this many `members`."""
        rows, scores, weights = training.rows, training.scores, training.weights * chosen
        sound = (weights > 0) & ~training.wrecked
        trees = GradientBoostingRegressor(
            n_estimators=130,
            learning_rate=0.07,
            max_depth=5,
            min_samples_leaf=12,
            subsample=0.4 if sound.sum() > 50 else 1.0,
            max_features=0.08,
            random_state=seed,
        )
        real = weights * ~training.copies
        return cls(
            Network(seed, members=members).fit(rows, scores, weights * sound),
            Network(seed + 1, STRICT_PENALTY, members).fit(rows, scores, real),
            trees.fit(rows[sound], scores[sound], weights[sound]),
            Network(seed + 2, WARY_PENALTY, members).fit(rows, scores, weights),
        )

    def predict(self, rows: Matrix) -> Floats:
        return overruled(*self._opinions(rows), WARY_SHARE)

    def unalarmed(self, rows: Matrix) -> Floats:
        """A smoother function than `predict`, which a smaller model can learn."""
        real, wary = self._opinions(rows)
        return real + WARY_SHARE * (wary - real)

    def _opinions(self, rows: Matrix) -> tuple[Floats, Floats]:
        natural, strict, trees, wary = (predicted(part, rows) for part in vars(self).values())
        return NATURAL_SHARE * natural + STRICT_SHARE * strict + TREE_SHARE * trees, wary
