"""Scores a corpus once, in a way that tells each document's verdict at every threshold."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from stream_app.corpus.batches import score_records
from stream_app.corpus.counts import Counts
from stream_app.documents import Record
from stream_app.pages.sites import Sites
from stream_app.scoring.coherence import DISJOINTED
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE
from stream_app.scoring.options import Options
from stream_app.scoring.readability import LOW_SCORE
from stream_app.scoring.scorer import Scorer
from stream_app.scoring.verdict import Verdict

_STEP = 0.05
_NAME_CHARACTERS = 200


class Finding(NamedTuple):
    """A document is readable at the first `passes` thresholds, counted from the lowest."""

    verdict: Verdict
    passes: int
    reasons: dict[str, int]  # each with the index of the first threshold that gives it
    bar: int = 0  # how many thresholds its score alone passes
    site_threshold: float | None = None

    def heading(self) -> dict[str, Any]:
        """Gives what the page says of the document above its text."""
        verdict = self.verdict
        return {
            "id": _short(str(verdict.id)),
            "url": verdict.url and _short(verdict.url),
            "title": verdict.title and _short(verdict.title),
            "score": verdict.score,
            "language": verdict.language,
            "coherence": verdict.coherence,
            "passes": self.passes,
            "reasons": list(self.reasons.items()),
            "siteThreshold": self.site_threshold,
            "ruleMissed": verdict.site_rule_missed,
        }


class Survey:
    def __init__(self, options: Options) -> None:
        self.options, self.counts = options, Counts()
        self._sites = None if options.sites is None else Sites(options.sites)
        # A document's defects are the same at every threshold that rejects it.
        self._strictest = self._load(clean=False, threshold=HIGHEST_SCORE)
        # The threshold also decides what is cut, so cleaning has to use the user's.
        self._scorer = self._load(explain=True) if options.clean else self._strictest
        self.threshold = options.threshold or self._scorer.manifest.threshold
        self.thresholds = _thresholds_around(self.threshold)
        self._defects = {*self._scorer.manifest.defects, LOW_SCORE}

    def findings(self, records: Iterable[Record], threads: int) -> Iterator[Finding]:
        """A dead letter is only counted."""
        for batch in score_records(records, self._scorer, threads, by_page=self.options.emits_text):
            for record, verdict in zip(batch.records, batch.verdicts, strict=True):
                self.counts.add(record, verdict)
            findings = [self._finding(v) for v in batch.verdicts if v.route != "dead_letter"]
            if self.options.clean:
                self._add_defects(findings)
            yield from findings

    def explainer(self) -> Scorer:
        """Its marks follow the model's threshold, so that they hold wherever the page's is."""
        return self._load(
            explain=True, threshold=None, clean=False, coherence=False, min_coherence=None
        )

    def _load(self, **changes: Any) -> Scorer:
        """The options that are turned off here change no route and no score."""
        off: dict[str, Any] = dict.fromkeys(["explain", "salvage", "features", "markdown"], False)
        return Scorer(replace(self.options, **off | changes))

    def _finding(self, verdict: Verdict) -> Finding:
        rule = self._sites and self._sites.rule_for(verdict.url)
        site_threshold = rule.threshold if rule else None
        bar = bisect_right(self.thresholds, verdict.score or 0)
        # A defect is a reason only at thresholds above the score. Any other reason always holds.
        defects = set() if site_threshold or verdict.score is None else self._defects
        # This reason is a defect too, so its name does not tell why it was given.
        if verdict.coherence is not None and verdict.coherence < (self.options.min_coherence or 0):
            defects = defects - {DISJOINTED}
        reasons = {reason: bar if reason in defects else 0 for reason in verdict.reasons}
        passes = 0 if 0 in reasons.values() else len(self.thresholds) if site_threshold else bar
        return Finding(verdict, passes, reasons, bar, site_threshold)

    def _add_defects(self, findings: list[Finding]) -> None:
        """Cleaned texts that passed have no defects yet, and a higher threshold needs some."""
        start = self.thresholds.index(self.threshold)
        passed = [each for each in findings if each.bar > start and not each.site_threshold]
        verdicts = self._strictest.score_batch([each.verdict.prose or "" for each in passed])
        for finding, verdict in zip(passed, verdicts, strict=True):
            defects = [reason for reason in verdict.reasons if reason in self._defects]
            for defect in defects or [LOW_SCORE]:
                finding.reasons.setdefault(defect, finding.bar)


def _thresholds_around(threshold: float) -> list[float]:
    reach = round((HIGHEST_SCORE - LOWEST_SCORE) / _STEP)
    steps = (round(threshold + n * _STEP, 6) for n in range(-reach, reach + 1) if n)
    inside = (each for each in steps if LOWEST_SCORE < each < HIGHEST_SCORE)
    return sorted({LOWEST_SCORE, threshold, *inside, HIGHEST_SCORE})


def _short(name: str) -> str:
    return name if len(name) <= _NAME_CHARACTERS else name[:_NAME_CHARACTERS] + "…"
