"""The stretches of a text that trimming would keep, as spans of the whole."""

import numpy as np

from stream_app.scoring.cascade import Cascade
from stream_app.scoring.sentence_scores import characters, runs

from .step import Batch, Step
from .trim import Trimmer


class Salvage(Step):
    fields = ("readable_spans",)

    def __init__(self, cascade: Cascade) -> None:
        self._trimmer = Trimmer(cascade)

    def run(self, batch: Batch) -> None:
        for verdict in batch.verdicts:
            verdict.readable_spans = verdict.readable_spans or []
        cuts = {} if batch.is_cleaned else self._trimmer.cuts(batch)
        for at, verdict in zip(batch.windows.documents.tolist(), batch.scored, strict=True):
            first, end = batch.analysis.documents[at].tolist()
            # A text from which nothing is cut passes or fails whole.
            kept = np.full(end - first, at in cuts or verdict.route == "readable")
            for start, stop, _ in cuts.get(at, ()):
                kept[start - first : stop - first] = False
            verdict.readable_spans = [
                characters(batch.analysis, first + start, first + stop)
                for start, stop in runs(kept)
            ]
