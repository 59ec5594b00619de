"""The last step of a regressor: an offset, and in the full profile the deep parser's correction."""

from typing import NamedTuple, Self

import numpy as np
from sklearn.linear_model import Ridge

from model_export.data.labelled import GOOD, HIGHEST
from model_export.learning.arrays import Floats
from model_export.learning.joining import join, predicted
from stream_app.features.group import Matrix

THRESHOLD = 3.0
# The share of good texts that the offset is chosen to keep.
KEEP = 0.988


def shifted(scores: Floats, offset: float) -> Floats:
    """The offset fades out above the threshold, or much good text would tie at the top."""
    fading = (HIGHEST - scores) / max(HIGHEST - THRESHOLD + offset, 1)
    return scores + offset * np.clip(fading, 0, 1)


class Adjustment(NamedTuple):
    """Adds a linear function of the features that follow the regressor's, if there are any."""

    offset: float
    weights: Floats

    @classmethod
    def fit(cls, scores: Floats, further: Matrix, labels: Floats) -> Self:
        """`scores` come from regressors that did not see their texts; NaN is a text without one."""
        weights, known = np.zeros(further.shape[1]), ~np.isnan(scores)
        if len(weights):
            spread = further[known].std(axis=0) + 1e-6
            ridge = Ridge(alpha=known.sum() / 4)
            weights = ridge.fit(further[known] / spread, (labels - scores)[known]).coef_ / spread
        good = np.nan_to_num(scores + further @ weights)[labels >= GOOD]
        return cls(THRESHOLD - float(np.quantile(good, 1 - KEEP)), weights)

    def apply(self, scores: Floats, further: Matrix) -> Floats:
        return shifted(scores + further @ self.weights, self.offset)

    def to_onnx(self, regressor: bytes, rows: Matrix) -> bytes:
        """`rows` hold the regressor's features and then the further ones."""
        if not len(self.weights):
            return join(lambda rows: shifted(predicted(regressor, rows), self.offset), rows)
        at = -len(self.weights)
        return join(lambda rows: self.apply(predicted(regressor, rows[:, :at]), rows[:, at:]), rows)
