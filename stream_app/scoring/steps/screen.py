"""Analyses the texts, and sets aside those that get a reason in place of a score."""

import numpy as np

from stream_app.features.screening import REASONS, screen
from stream_app.scoring.pipeline import Pipeline

from .step import Batch, Step


class Screen(Step):
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def run(self, batch: Batch) -> None:
        batch.analysis = self._pipeline.skim([verdict.text or "" for verdict in batch.verdicts])
        found = screen(batch.analysis)
        for place in np.flatnonzero(found).tolist():
            # An earlier step that left nothing to score has said why.
            if not batch.verdicts[place].reasons:
                batch.verdicts[place].reject(REASONS[found[place]])
        batch.go_on_with(found == 0)
