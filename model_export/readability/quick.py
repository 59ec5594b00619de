"""The first step of the cascade: a network that imitates the regressor without the parser."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from model_export.data.labelled import GOOD
from model_export.learning.joining import join, predicted
from model_export.learning.learners import Floats, Learner, Network
from stream_app.features.group import Matrix

# From this score up, the two seldom differ enough to change a verdict.
SURE = 4.15
# Only good text is left to the quick regressor, so it need not tell the kinds of bad apart.
_POOR_WEIGHT = 0.4
# Another model's scores have no noise to guard against.
_PENALTY = 0.1


@dataclass(frozen=True)
class Quick:
    """Reads the first `width` features of a row."""

    network: Learner
    width: int

    @classmethod
    def fit(cls, rows: Matrix, scores: Floats, weights: Floats, width: int, seed: int = 0) -> Self:
        weights = weights * np.where(scores > GOOD, 1, _POOR_WEIGHT)
        return cls(Network(seed, _PENALTY).fit(rows[:, :width], scores, weights), width)

    def overrule(self, rows: Matrix, scores: Floats) -> Floats:
        """The regressor's `scores` of these rows, as they come out of the cascade."""
        return self._settle(rows[:, : self.width], 0, scores)

    def to_onnx(self, rows: Matrix, offset: float) -> bytes:
        """Gives the adjusted score, or 0 where it is not sure."""
        rows = rows[:, : self.width]
        # At the very edge, rounding decides.
        clear = np.abs(self.network.predict(rows) - SURE) > 0.01
        return join(lambda rows: self._settle(rows, offset, 0), rows[clear])

    def _settle(self, rows: Matrix, offset: float, otherwise: Floats | float) -> Floats:
        own = predicted(self.network, rows)
        return np.where(own >= SURE, own + offset, otherwise)
