"""The last step of a regressor: an offset, and in the full profile the deep parser's correction."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import Ridge

from model_export.data.labelled import GOOD, HIGHEST
from model_export.learning.joining import join, predicted
from model_export.learning.learners import Floats
from stream_app.features.group import Matrix

THRESHOLD = 3.0
# The share of good texts that the offset is chosen to keep.
KEEP = 0.988


def shifted(scores: Floats, offset: float) -> Floats:
    """The offset fades out above the threshold, or much good text would tie at the top."""
    fading = (HIGHEST - scores) / max(HIGHEST - THRESHOLD + offset, 1)
    return scores + offset * np.clip(fading, 0, 1)


@dataclass(frozen=True)
class Adjustment:
    """Adds a linear function of the features that follow the regressor's own, if there are any."""

    offset: float
    weights: Floats

    @classmethod
    def fit(cls, scores: Floats, further: Matrix, labels: Floats) -> Self:
        """`scores` come from regressors that did not see their texts; NaN is a text without one."""
        weights, known = np.zeros(further.shape[1]), ~np.isnan(scores)
        if len(weights):
            spread = further[known].std(axis=0) + 1e-6
            fitted = Ridge(alpha=known.sum() / 4).fit(
                further[known] / spread, (labels - scores)[known]
            )
            weights = fitted.coef_ / spread
        good = np.nan_to_num(scores + further @ weights)[labels >= GOOD]
        return cls(THRESHOLD - float(np.quantile(good, 1 - KEEP)), weights)

    def apply(self, scores: Floats, further: Matrix) -> Floats:
        return shifted(scores + further @ self.weights, self.offset)

    def to_onnx(self, regressor: bytes, rows: Matrix) -> bytes:
        """`rows` hold the regressor's features and then the further ones."""
        own = rows.shape[1] - len(self.weights)
        if not len(self.weights):
            return join(lambda rows: shifted(predicted(regressor, rows), self.offset), rows)
        return join(
            lambda rows: self.apply(predicted(regressor, rows[:, :own]), rows[:, own:]), rows
        )
