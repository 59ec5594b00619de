"""The first step of the cascade: a network that imitates the regressor without the parser."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from model_export.data.labelled import GOOD
from model_export.learning.export import INPUT, OUTPUT, to_onnx
from model_export.learning.joining import join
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
        own = self.network.predict(rows[:, : self.width])
        return np.where(own >= SURE, own, scores)

    def to_onnx(self, rows: Matrix, offset: float) -> bytes:
        """Gives the adjusted score, or 0 where it is not sure."""
        own = self.network.predict(rows[:, : self.width])
        # At the very edge, rounding decides.
        clear = np.abs(own - SURE) > 0.01
        checked = np.ascontiguousarray(rows[clear, : self.width])
        head = f"""
            quick (float[N, {self.width}] {INPUT}) => (float[N, 1] {OUTPUT})
            <float sure = {{{SURE}}}, float offset = {{{offset:.6f}}}, float zero = {{0}}>
            {{
                own_{INPUT} = Identity({INPUT})
                settled = GreaterOrEqual(own_{OUTPUT}, sure)
                adjusted = Add(own_{OUTPUT}, offset)
                {OUTPUT} = Where(settled, adjusted, zero)
            }}"""
        expected = np.where(own >= SURE, own + offset, 0)[clear]
        return join({"own": to_onnx(self.network, checked)}, head, checked, expected)
