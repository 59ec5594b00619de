"""Scores windows in two steps, so that plainly good and plainly bad text is never parsed."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

from .bundle import CHARACTERS, QUICK_REGRESSOR, Bundle
from .manifest import HIGHEST_SCORE, LOWEST_SCORE
from .named_inputs import NamedInputs
from .pipeline import GenericPipeline, Pipeline
from .readability import ReadabilityModel


class WindowScores(NamedTuple):
    scores: Matrix  # one column
    quick: Matrix  # the features that the quick regressor reads
    doubtful: NDArray[np.bool_]  # the windows that the quick regressor did not settle
    features: Matrix  # all the features, of those alone

    def select(self, chosen: NDArray[np.bool_]) -> Self:
        features = self.features[chosen[self.doubtful]]
        return type(self)(self.scores[chosen], self.quick[chosen], self.doubtful[chosen], features)


class Cascade:
    def __init__(self, pipeline: Pipeline, model: ReadabilityModel, profile: str) -> None:
        self.pipeline, self.model = pipeline, model
        bundle, self._quick = pipeline.bundle, None
        if profile == "fast" and QUICK_REGRESSOR in bundle.manifest.files:
            wanted = bundle.manifest.quick_features
            self._quick = NamedInputs(bundle, QUICK_REGRESSOR, wanted, pipeline.quick_names, 1)

    @classmethod
    def load(cls, bundle: Bundle, engine: str = "fused", profile: str = "fast") -> Self:
        """It computes only the features that the bundle names."""
        kind = GenericPipeline if CHARACTERS in bundle.manifest.files else Pipeline
        pipeline = kind(bundle, engine, profile, bundle.inputs(profile))
        return cls(pipeline, ReadabilityModel(bundle, profile, pipeline.names), profile)

    def score(self, analysis: Analysis, ranges: Ranges) -> WindowScores:
        """Of a skimmed analysis. Only the doubtful windows are parsed."""
        quick = self.pipeline.quick_features(analysis, ranges)
        scores, doubtful = self.settle(quick)
        features = self._parsed(analysis, ranges[doubtful], quick[doubtful])
        if len(features):
            scores[doubtful] = self.model.scores(features)
        return WindowScores(scores, quick, doubtful, features)

    def describe(self, analysis: Analysis, ranges: Ranges, scored: WindowScores) -> Matrix:
        """All the features of windows that were scored. It parses those that were spared."""
        settled = ~scored.doubtful
        features = np.empty((len(ranges), len(self.pipeline.names)), np.float32)
        features[scored.doubtful] = scored.features
        features[settled] = self._parsed(analysis, ranges[settled], scored.quick[settled])
        return features

    def settle(self, quick: Matrix) -> tuple[Matrix, NDArray[np.bool_]]:
        """The quick regressor's scores, and the windows where it is not sure, which get 0."""
        scores = np.zeros((len(quick), 1), np.float32)
        if self._quick:
            scores = np.minimum(self._quick(quick), HIGHEST_SCORE)
        return scores, scores[:, 0] < LOWEST_SCORE

    def _parsed(self, analysis: Analysis, ranges: Ranges, quick: Matrix) -> Matrix:
        self.pipeline.parse(analysis, ranges)
        return self.pipeline.features(analysis, ranges, quick)
