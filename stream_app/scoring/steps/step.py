"""What a step is, and the batch that the steps hand on."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.documents import Document
from stream_app.features.group import Matrix
from stream_app.pages.block import Text
from stream_app.pages.page import Page
from stream_app.scoring.cascade import Cascade, WindowScores
from stream_app.scoring.verdict import Verdict
from stream_app.scoring.windows import Windows


class Step:
    """A step keeps no state between batches, so threads share it."""

    fields: Sequence[str] = ()  # the verdict's optional fields that it fills
    feature_names: Sequence[str] = ()  # what it adds to the verdict's `features`

    def run(self, batch: "Batch") -> None:
        raise NotImplementedError


class Batch:
    """Documents, what is being judged of each, and their verdicts."""

    # Screening sets these four, and scoring the last two.
    analysis: Analysis
    screened: NDArray[np.uint8]  # for each document, why it gets no score, or 0
    windows: Windows
    scored: list[Verdict]  # of the documents that have windows, in their order
    cascade: Cascade
    window_scores: WindowScores

    def __init__(
        self, documents: Sequence[Document], verdicts: Sequence[Verdict], threshold: float
    ) -> None:
        self.documents, self.verdicts = documents, verdicts
        self.thresholds = np.full(len(documents), threshold)
        self.texts = [document.text for document in documents]
        # Of the documents that were read as pages, by index. The prose is that of `texts`.
        self.pages: dict[int, tuple[Page, Text]] = {}
        self.unfinished = np.zeros(len(documents), dtype=bool)  # left for another batch to judge
        # The start and end of misread words, by index. As tuples they take five times the memory.
        self.doubts: dict[int, NDArray[np.void]] = {}
        self.is_cleaned = False  # whether --clean is choosing and trimming the texts

    def run(self, steps: Sequence[Step]) -> None:
        for step in steps:
            step.run(self)

    def judge(self, index: int, page: Page, prose: Text) -> None:
        self.pages[index], self.texts[index] = (page, prose), prose.text

    def refuse_as_too_large(self, index: int, detail: str) -> None:
        """Makes a document a dead letter. Later steps read its text as an empty one."""
        verdict = self.verdicts[index]
        verdict.route, verdict.reasons = "dead_letter", ["too_large"]
        verdict.detail, verdict.text, self.texts[index] = detail, None, ""
        self.pages.pop(index, None)

    def part(self, indices: Sequence[int]) -> "Batch":
        """Some of the documents, for other steps to finish. The verdicts are the same objects."""
        part = Batch(
            [self.documents[at] for at in indices], [self.verdicts[at] for at in indices], 0
        )
        part.thresholds, part.texts = self.thresholds[indices], [self.texts[at] for at in indices]
        part.pages = {new: self.pages[at] for new, at in enumerate(indices) if at in self.pages}
        return part

    def release(self) -> None:
        """Lets go of the analysis, which takes several times the memory of the texts."""
        del self.analysis

    @property
    def emptied(self) -> list[int]:
        """The indices of the documents of which nothing is kept."""
        return [index for index, (page, _) in self.pages.items() if not page.has_content]

    @property
    def scored_texts(self) -> list[str]:
        return [self.texts[index] for index in self.windows.documents.tolist()]

    @property
    def scored_thresholds(self) -> NDArray[np.float64]:
        return self.thresholds[self.windows.documents]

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
        self.scored = [self.verdicts[index] for index in self.windows.documents.tolist()]

    @cached_property
    def features(self) -> Matrix:
        """Every window has a row. Asking for them parses all of the scored text."""
        return self.cascade.describe(self.analysis, self.windows.ranges, self.window_scores)
