"""Rejects what scores under the threshold, and says why."""

import numpy as np

from stream_app.scoring.manifest import HIGHEST_SCORE
from stream_app.scoring.readability import ReadabilityModel

from .step import Batch, Step

# A window's say in the reasons is its distance from here, so that even the best has a little.
_ABOVE_EVERY_SCORE = HIGHEST_SCORE + 0.1


class Reasons(Step):
    def __init__(self, model: ReadabilityModel, threshold: float) -> None:
        self._model, self._threshold = model, threshold

    def run(self, batch: Batch) -> None:
        rejected = np.array([verdict.score for verdict in batch.scored]) < self._threshold
        if not rejected.any():
            return
        windows, scored = batch.windows, batch.window_scores
        rows = rejected[windows.owners]
        chances = np.zeros((len(rows), len(self._model.defects)), dtype=np.float32)
        if self._model.has_quick_reasons:
            chances[rows] = self._model.defect_chances(scored.quick[rows])
        else:
            # The quick regressor of such a bundle settles only good windows, which have no defect.
            features = scored.features[rows[scored.doubtful]]
            chances[rows & scored.doubtful] = self._model.defect_chances(features)
        chances = windows.mean(chances, windows.tokens * (_ABOVE_EVERY_SCORE - scored.scores[:, 0]))
        for at in np.flatnonzero(rejected).tolist():
            batch.scored[at].route = "unreadable"
            batch.scored[at].reasons = self._model.reasons(chances[at].tolist())
