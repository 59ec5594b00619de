"""Scores a corpus once, in a way that tells each document's verdict at every threshold."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from stream_app.corpus.batches import ScoredBatch, score_records
from stream_app.documents import Document, Record
from stream_app.scoring.coherence import DISJOINTED
from stream_app.scoring.manifest import HIGHEST_SCORE
from stream_app.scoring.readability import LOW_SCORE
from stream_app.scoring.verdict import Verdict

if TYPE_CHECKING:
    from stream_app import Scorer

# The page shows none of these, or shows them only for its few examples.
PLAIN = {"explain": False, "salvage": False, "features": False}


class Finding(NamedTuple):
    """The verdict's reasons hold at any threshold above its score, and `lasting` at the others."""

    verdict: Verdict
    lasting: list[str]
    source: Document | None  # only under --clean


class Survey:
    def __init__(self, load_scorer: Callable[..., "Scorer"]) -> None:
        self.scorer = load_scorer(**PLAIN)
        # A document's defects are the same at every threshold that rejects it.
        self._strictest = load_scorer(**PLAIN, clean=False, threshold=HIGHEST_SCORE)
        self._for_low_scores = {*self.scorer.manifest.defects, LOW_SCORE}

    def findings(self, records: Iterable[Record], threads: int) -> Iterator[Finding]:
        if self.scorer.options.clean:
            # The threshold also decides what is cut, so the user's own has to do that.
            for batch in score_records(records, self.scorer, threads, by_page=True):
                yield from self._cleaned(batch)
        else:
            for batch in score_records(records, self._strictest, threads):
                yield from (Finding(each, self._lasting(each), None) for each in batch.verdicts)

    def _cleaned(self, batch: ScoredBatch) -> Iterator[Finding]:
        passed = [each for each in batch.verdicts if (each.score or 0) >= self.scorer.threshold]
        strictly = self._strictest.score_batch([verdict.text or "" for verdict in passed])
        for verdict, strict in zip(passed, strictly, strict=True):
            verdict.reasons = strict.reasons
        for verdict, page in zip(batch.verdicts, batch.documents, strict=True):
            yield Finding(
                verdict, self._lasting(verdict), page if isinstance(page, Document) else None
            )

    def _lasting(self, verdict: Verdict) -> list[str]:
        lasting = [reason for reason in verdict.reasons if reason not in self._for_low_scores]
        # This reason is a defect too, so its name does not tell why it was given.
        lowest = self.scorer.options.min_coherence
        if lowest is not None and verdict.coherence is not None and verdict.coherence < lowest:
            lasting.append(DISJOINTED)
        return lasting
