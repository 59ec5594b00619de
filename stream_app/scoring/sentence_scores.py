"""Every sentence of a batch scored on its own, for explaining and salvaging."""

import numpy as np

from stream_app.analysis.layout import Analysis
from stream_app.features.windows import token_counts

from .pipeline import Pipeline
from .readability import ReadabilityModel

# Sentences a call, so that memory does not grow with a long list of one-word lines.
_CHUNK = 8192


class SentenceScores:
    def __init__(self, analysis: Analysis, pipeline: Pipeline, model: ReadabilityModel) -> None:
        self.analysis, self._pipeline, self._model = analysis, pipeline, model
        first = np.arange(len(analysis.sentences), dtype=np.int32)
        ranges = np.column_stack([first, first + 1])
        self.tokens = token_counts(analysis, ranges)
        self.scores = np.empty(len(ranges), dtype=np.float32)
        for at in range(0, len(ranges), _CHUNK):
            features = pipeline.features(analysis, ranges[at : at + _CHUNK])
            self.scores[at : at + _CHUNK] = model.scores(features)[:, 0]

    def likeliest_defects(self, stretches: list[tuple[int, int]]) -> list[str]:
        """Ask once a batch: each call costs a pass over all of its sentences."""
        if not stretches:
            return []
        features = self._pipeline.features(self.analysis, np.array(stretches, dtype=np.int32))
        return [
            self._model.reasons(row)[0] for row in self._model.defect_chances(features).tolist()
        ]
