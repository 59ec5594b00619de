"""Scores windows in two steps, so that plainly good text is never parsed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

from .bundle import QUICK_REGRESSOR
from .manifest import HIGHEST_SCORE, LOWEST_SCORE
from .named_inputs import NamedInputs
from .pipeline import Pipeline
from .readability import ReadabilityModel


class WindowScores(NamedTuple):
    scores: Matrix  # one column
    doubtful: NDArray[np.bool_]  # the windows that the quick regressor did not settle
    features: Matrix  # of those alone


class Cascade:
    def __init__(self, pipeline: Pipeline, model: ReadabilityModel, profile: str) -> None:
        self._pipeline, self.model = pipeline, model
        bundle, self._quick = pipeline.bundle, None
        if profile == "fast" and QUICK_REGRESSOR in bundle.manifest.files:
            wanted = bundle.manifest.quick_features
            self._quick = NamedInputs(bundle, QUICK_REGRESSOR, wanted, pipeline.quick_names, 1)

    def score(self, analysis: Analysis, ranges: Ranges) -> WindowScores:
        """Of a skimmed analysis. Only the doubtful windows are parsed."""
        quick = self._pipeline.quick_features(analysis, ranges)
        scores, doubtful = self.settle(quick)
        self._pipeline.parse(analysis, ranges[doubtful])
        features = self._pipeline.features(analysis, ranges[doubtful], quick[doubtful])
        return self._finish(scores, doubtful, features)

    def score_described(self, features: Matrix) -> WindowScores:
        """The same scores, of windows whose features are all known."""
        scores, doubtful = self.settle(features[:, : len(self._pipeline.quick_names)])
        return self._finish(scores, doubtful, features[doubtful])

    def _finish(
        self, scores: Matrix, doubtful: NDArray[np.bool_], features: Matrix
    ) -> WindowScores:
        if len(features):
            scores[doubtful] = self.model.scores(features)
        return WindowScores(scores, doubtful, features)

    def settle(self, quick: Matrix) -> tuple[Matrix, NDArray[np.bool_]]:
        """The quick regressor's scores, and the windows where it is not sure, which get 0."""
        scores = np.zeros((len(quick), 1), np.float32)
        if self._quick:
            scores = np.minimum(self._quick(quick), HIGHEST_SCORE)
        return scores, scores[:, 0] < LOWEST_SCORE
