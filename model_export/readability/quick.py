"""The first step of the cascade: the blend in small, from the cheapest features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from model_export.learning.joining import join, predicted
from model_export.learning.learners import Floats, Learner, Network
from model_export.learning.metrics import Flags
from stream_app.features.group import Matrix

from .adjustment import shifted
from .blend import WARY_PENALTY, Blend, overruled
from .training_set import TrainingSet

# Outside these scores, the two regressors seldom differ enough to change a verdict.
SURELY_BAD, SURELY_GOOD = 1.6, 3.9
_WARY_SHARE = 0.1
# Another model's scores have no noise to guard against.
_PENALTY = 0.15
_COPY_WEIGHT, _UNRATED_WEIGHT = 0.2, 0.4


@dataclass(frozen=True)
class Quick:
    """Reads these `columns` of a row."""

    pupil: Learner
    wary: Learner
    columns: Sequence[int]

    @classmethod
    def fit(
        cls,
        teacher: Blend | Learner,
        training: TrainingSet,
        unrated: Matrix,
        columns: Sequence[int],
        seed: int = 0,
    ) -> Self:
        sound = training.select(~training.wrecked)
        rows = np.vstack([sound.rows, unrated])
        lessons = teacher.unalarmed(rows) if isinstance(teacher, Blend) else teacher.predict(rows)
        weights = np.append(
            np.where(sound.copies, _COPY_WEIGHT, 1), [_UNRATED_WEIGHT] * len(unrated)
        )
        pupil, wary = Network(seed, _PENALTY, members=1), Network(seed, WARY_PENALTY, members=1)
        return cls(
            pupil.fit(rows[:, columns], lessons, weights),
            wary.fit(training.rows[:, columns], training.scores, training.weights),
            columns,
        )

    def predict(self, rows: Matrix) -> Floats:
        return self._own(rows[:, self.columns])

    def to_onnx(self, rows: Matrix, offset: float) -> bytes:
        """From its own columns to the adjusted score, or to 0 where it is not sure."""

        def settle(rows: Matrix) -> Floats:
            own = self._own(rows)
            return np.where(is_sure(own), np.maximum(shifted(own, offset), 1), 0)

        # At the very edge, rounding decides.
        own = self.predict(rows)
        return join(settle, rows[is_sure(own - 0.01) == is_sure(own + 0.01)][:, self.columns])

    def _own(self, rows: Matrix) -> Floats:
        return overruled(predicted(self.pupil, rows), predicted(self.wary, rows), _WARY_SHARE)


def is_sure(quick: Floats) -> Flags:
    return np.maximum(quick - SURELY_GOOD, SURELY_BAD - quick) >= 0


def cascaded(quick: Floats, thorough: Floats) -> Floats:
    return np.where(is_sure(quick), quick, thorough)
