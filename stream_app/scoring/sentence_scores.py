"""Sentences scored on their own, and where runs of them lie in the text."""

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Ranges
from stream_app.features.runs import Runs
from stream_app.features.windows import token_counts

from .cascade import Cascade

# Sentences a call, so that memory does not grow with a long list of one-word lines.
_CHUNK = 8192


class SentenceScores:
    """Of the sentences in `parsed`; the others score NaN."""

    def __init__(self, analysis: Analysis, cascade: Cascade, parsed: Ranges) -> None:
        self.analysis, self._pipeline, self._model = analysis, cascade.pipeline, cascade.model
        first = np.arange(len(analysis.sentences), dtype=np.int32)
        ranges = np.column_stack([first, first + 1])
        self.tokens = token_counts(analysis, ranges)
        self.scores = np.full(len(ranges), np.nan, dtype=np.float32)
        wanted = Runs(parsed).sentences
        for at in range(0, len(wanted), _CHUNK):
            chunk = wanted[at : at + _CHUNK]
            features = self._pipeline.features(analysis, ranges[chunk])
            self.scores[chunk] = self._model.scores(features)[:, 0]

    def likeliest_defects(self, stretches: list[tuple[int, int]]) -> list[str]:
        """Ask once a batch: each call costs a pass over all of its sentences."""
        if not stretches:
            return []
        features = self._pipeline.features(self.analysis, np.array(stretches, dtype=np.int32))
        return [
            self._model.reasons(row)[0] for row in self._model.defect_chances(features).tolist()
        ]


def runs(chosen: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def characters(analysis: Analysis, first: int, end: int) -> tuple[int, int]:
    """Where a range of sentences starts and ends in its document's text."""
    tokens, sentences = analysis.tokens, analysis.sentences
    return (
        int(tokens["start"][sentences["first"][first]]),
        int(tokens["end"][sentences["end"][end - 1] - 1]),
    )
