"""The first step of the cascade: the blend in small, from the cheapest features."""

from typing import NamedTuple, Self

import numpy as np

from model_export.learning.arrays import Flags, Floats
from model_export.learning.joining import join, predicted
from model_export.learning.learners import Learner, Network
from stream_app.features.group import Matrix

from .adjustment import shifted
from .blend import DAMAGE_PENALTY, Blend, overruled
from .training_set import TrainingSet

# Outside these scores, the two regressors seldom differ enough to change a verdict.
SURELY_BAD, SURELY_GOOD = 1.6, 3.9
_DAMAGE_SHARE = 0.1
# Another model's scores have no noise to guard against.
_STUDENT_PENALTY = 0.15
_COPY_WEIGHT, _UNRATED_WEIGHT = 0.2, 0.4


class Quick(NamedTuple):
    student: Learner  # imitates the main regressor on sound text
    damage: Learner
    columns: list[int]  # of the main regressor's rows, which are all that it reads

    @classmethod
    def fit(
        cls, teacher: Blend | Learner, training: TrainingSet, unrated: Matrix, columns: list[int]
    ) -> Self:
        sound = training.select(~training.wrecked)
        rows = np.vstack([sound.rows, unrated])
        targets = teacher.unalarmed(rows) if isinstance(teacher, Blend) else teacher.predict(rows)
        weights = np.r_[np.where(sound.copies, _COPY_WEIGHT, 1), [_UNRATED_WEIGHT] * len(unrated)]
        student = Network(3, _STUDENT_PENALTY, members=1).fit(rows[:, columns], targets, weights)
        damage = Network(3, DAMAGE_PENALTY, members=1)
        damage.fit(training.rows[:, columns], training.scores, training.weights)
        return cls(student, damage, columns)

    def predict(self, rows: Matrix) -> Floats:
        return self._score(rows[:, self.columns])

    def to_onnx(self, rows: Matrix, offset: float) -> bytes:
        """The model gives the adjusted score, or 0 where it is not sure."""

        def settle(rows: Matrix) -> Floats:
            scores = self._score(rows)
            return np.where(is_sure(scores), np.maximum(shifted(scores, offset), 1), 0)

        # At the very edge, rounding decides.
        scores = self.predict(rows)
        return join(settle, rows[is_sure(scores - 0.01) == is_sure(scores + 0.01)][:, self.columns])

    def _score(self, rows: Matrix) -> Floats:
        return overruled(predicted(self.student, rows), predicted(self.damage, rows), _DAMAGE_SHARE)


def is_sure(quick: Floats) -> Flags:
    return np.maximum(quick - SURELY_GOOD, SURELY_BAD - quick) >= 0


def cascaded(quick: Floats, thorough: Floats) -> Floats:
    return np.where(is_sure(quick), quick, thorough)
