"""Sentences scored on their own, and where runs of them lie in the text."""

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis, Shape
from stream_app.features.group import Ranges
from stream_app.features.runs import Runs
from stream_app.features.windows import token_counts

from .cascade import Cascade
from .manifest import LOWEST_SCORE
from .options import ANY

# Sentences a call, so that memory does not grow with a long list of one-word lines.
_CHUNK = 8192
_LOOP_COPIES = 3


class SentenceScores:
    """Of the sentences in `parsed`; the others score NaN.

    A sentence that its document keeps repeating reads well alone, and adds nothing. With
    `sinks_loops`, it gets the lowest score.
    """

    def __init__(
        self, analysis: Analysis, cascade: Cascade, parsed: Ranges, sinks_loops: bool = False
    ) -> None:
        self.analysis, self._pipeline, self._model = analysis, cascade.pipeline, cascade.model
        first = np.arange(len(analysis.sentences), dtype=np.int32)
        ranges = np.column_stack([first, first + 1])
        self.tokens = token_counts(analysis, ranges)
        is_unspaced = bool((analysis.tokens["shape"][:1] & int(Shape.UNSPACED)).any())
        # Only a lexicon of whole words can tell a misread one.
        self.marks_words = not is_unspaced and self._pipeline.language.code != ANY
        if is_unspaced:
            # The costs of cuts and spans are in tokens that are words.
            self.tokens = (self.tokens + 1) // 2
        self.scores = np.full(len(ranges), np.nan, dtype=np.float32)
        wanted = Runs(parsed).sentences
        if sinks_loops:
            self.scores[wanted] = LOWEST_SCORE
            wanted = wanted[_copies(analysis, wanted) < _LOOP_COPIES]
        for at in range(0, len(wanted), _CHUNK):
            chunk = wanted[at : at + _CHUNK]
            features = self._pipeline.features(analysis, ranges[chunk])
            self.scores[chunk] = self._model.scores(features)[:, 0]

    def level_with(self, windows: Ranges, scores: NDArray[np.float32]) -> None:
        """Move each window's sentences to its own score, since a sentence alone hides some damage.

        Sentences that were not scored get their window's score.
        """
        inside = Runs(windows)
        own = np.nan_to_num(self.scores[inside.sentences])
        shifts = scores - inside.mean(own, self.tokens[inside.sentences])
        self.scores[inside.sentences] = own + shifts[inside.owners]

    def judge(self, stretches: list[tuple[int, int]]) -> list[tuple[float, str]]:
        """Each stretch's score and likeliest defect. A call costs a pass over the whole batch."""
        if not stretches:
            return []
        features = self._pipeline.features(self.analysis, np.array(stretches, dtype=np.int32))
        chances = self._model.defect_chances(features).tolist()
        defects = [self._model.reasons(row)[0] for row in chances]
        return list(zip(self._model.scores(features)[:, 0].tolist(), defects, strict=True))


def _copies(analysis: Analysis, wanted: NDArray[np.intp]) -> NDArray[np.intp]:
    """How often each of these sentences stands in its document."""
    sentences = analysis.sentences
    forms = np.add.reduceat(analysis.tokens["form"], sentences["first"], dtype=np.uint32)
    keys = sentences["document"].astype(np.int64) << 32 | forms
    keys, sought = np.sort(keys), keys[wanted]
    return np.searchsorted(keys, sought, side="right") - np.searchsorted(keys, sought)


def runs(chosen: NDArray[np.bool_]) -> list[tuple[int, int]]:
    padded = np.zeros(len(chosen) + 2, dtype=bool)
    padded[1:-1] = chosen
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def characters(analysis: Analysis, first: int, end: int) -> tuple[int, int]:
    """Where a range of sentences starts and ends in its document's text."""
    tokens, sentences = analysis.tokens, analysis.sentences
    return (
        int(tokens["start"][sentences["first"][first]]),
        int(tokens["end"][sentences["end"][end - 1] - 1]),
    )
