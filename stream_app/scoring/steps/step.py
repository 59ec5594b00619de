"""What a step is, and the batch that the steps hand on."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.documents import Document
from stream_app.features.group import Matrix
from stream_app.scoring.cascade import Cascade, WindowScores
from stream_app.scoring.sentence_scores import SentenceScores
from stream_app.scoring.verdict import Verdict
from stream_app.scoring.windows import Windows


class Step:
    """A step keeps no state between batches, so threads share it."""

    fields: Sequence[str] = ()  # the verdict's optional fields that it fills
    feature_names: Sequence[str] = ()  # what it adds to the verdict's `features`

    def run(self, batch: "Batch") -> None:
        raise NotImplementedError


class Batch:
    """Documents and their verdicts so far. A verdict's `text` is the text that is being judged."""

    # Screening sets these three, and scoring the last two.
    analysis: Analysis
    windows: Windows
    scored: list[Verdict]  # of the documents that have windows, in their order
    cascade: Cascade
    window_scores: WindowScores

    def __init__(self, documents: Sequence[Document], verdicts: Sequence[Verdict]) -> None:
        self.documents, self.verdicts = documents, verdicts
        self.emptied: set[int] = set()  # the places of documents of which nothing is kept
        self._sentence_scores: SentenceScores | None = None

    def run(self, steps: Sequence[Step]) -> None:
        for step in steps:
            step.run(self)

    def part(self, places: Sequence[int]) -> "Batch":
        """Some of the documents, for other steps to finish. The verdicts are the same objects."""
        return Batch([self.documents[at] for at in places], [self.verdicts[at] for at in places])

    def go_on_with(self, chosen: NDArray[np.bool_]) -> None:
        """Later steps judge only the chosen documents, less those that already have a reason."""
        self._choose(chosen & [not verdict.reasons for verdict in self.verdicts])

    def withdraw(self, leaving: NDArray[np.bool_]) -> None:
        """Take documents out after scoring. `leaving` has an entry for each of `scored`."""
        self.window_scores = self.window_scores.select(~leaving[self.windows.owners])
        chosen = np.zeros(len(self.verdicts), dtype=bool)
        chosen[self.windows.documents[~leaving]] = True
        self._choose(chosen)

    def _choose(self, chosen: NDArray[np.bool_]) -> None:
        self.windows = Windows(self.analysis, chosen)
        self.scored = [self.verdicts[place] for place in self.windows.documents.tolist()]

    @cached_property
    def features(self) -> Matrix:
        """Of every window. Asking for them parses all of the scored text."""
        return self.cascade.describe(self.analysis, self.windows.ranges, self.window_scores)

    def sentence_scores(self, cascade: Cascade) -> SentenceScores:
        if self._sentence_scores is None:
            _ = self.features
            self._sentence_scores = SentenceScores(self.analysis, cascade, self.windows.ranges)
        return self._sentence_scores


def refuse_as_too_large(verdict: Verdict, detail: str) -> None:
    """Makes it a dead letter. Later steps read its text as an empty one."""
    verdict.route, verdict.reasons = "dead_letter", ["too_large"]
    verdict.detail, verdict.text = detail, None
