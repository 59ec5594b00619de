"""Counts what a run would give at each threshold that the page offers."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from typing import Any

from stream_app.report.cuts import Cuts
from stream_app.report.hosts import Hosts
from stream_app.report.survey import Finding
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE
from stream_app.scoring.verdict import Verdict

STEP = 0.05
COHERENCE_STEP = 0.1
EXAMPLES_A_SIDE = 3


class Tally:
    """Each counter is keyed by how many of the `thresholds`, from the lowest, a document passes."""

    def __init__(self, threshold: float) -> None:
        self.threshold, self.thresholds = threshold, _thresholds_around(threshold)
        self.dead_letters: Counter[str] = Counter()
        self.documents: Counter[int] = Counter()
        self.cuts = Cuts()
        self._reasons_if_failed: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._reasons_if_passed: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._languages: defaultdict[str | None, Counter[int]] = defaultdict(Counter)
        self._hosts = Hosts()
        self._coherence: Counter[int] = Counter()
        self._coherent = 0
        self._examples: defaultdict[int, dict[float, Verdict]] = defaultdict(dict)

    def add(self, finding: Finding) -> None:
        verdict = finding.verdict
        if verdict.route == "dead_letter":
            self.dead_letters[verdict.reasons[0]] += 1
            return
        by_score = bisect_right(self.thresholds, verdict.score or 0)
        for reason in verdict.reasons:
            self._reasons_if_failed[reason][by_score] += 1
        for reason in finding.lasting:
            self._reasons_if_passed[reason][by_score] += 1
        passes = 0 if finding.lasting else by_score
        self.documents[passes] += 1
        self._languages[verdict.language][passes] += 1
        self._hosts.add(verdict.url, passes)
        if verdict.coherence is not None:
            self._coherence[math.floor(round(verdict.coherence / COHERENCE_STEP, 9))] += 1
            self._coherent += bool(verdict.coherent)
        if finding.source:
            self.cuts.add(verdict, finding.source, passes)
        if passes and verdict.score:
            _keep_outermost(self._examples[passes], verdict.score, verdict)

    def examples(self) -> list[Verdict]:
        """In rising order of score. They include those nearest to each threshold, on both sides."""
        by_score = {score: each for kept in self._examples.values() for score, each in kept.items()}
        return [by_score[score] for score in sorted(by_score)]

    def counts(self) -> dict[str, Any]:
        """Rows, not objects: a host may be called `__proto__`."""
        hosts = self._hosts.worst(len(self.thresholds))
        return {
            "thresholds": self.thresholds,
            "start": self.thresholds.index(self.threshold),
            "documents": self.documents.total(),
            "histogram": [self.documents[n] for n in range(1, len(self.thresholds) + 1)],
            "neverReadable": self.documents[0],
            "hasHosts": bool(self._hosts),
            "views": [self._view(index) | {"hosts": rows} for index, rows in enumerate(hosts)],
            "deadLetters": self.dead_letters.most_common(),
            "coherence": list(self._coherence.items()),
            "coherent": self._coherent,
        }

    def _view(self, index: int) -> dict[str, Any]:
        def passing(counter: Counter[int]) -> int:
            return sum(count for passes, count in counter.items() if passes > index)

        reasons = Counter({name: passing(each) for name, each in self._reasons_if_passed.items()})
        reasons += Counter(
            {name: each.total() - passing(each) for name, each in self._reasons_if_failed.items()}
        )
        languages = [(code, passing(each), each.total()) for code, each in self._languages.items()]
        return {
            "readable": passing(self.documents),
            "reasons": sorted(reasons.items(), key=lambda row: (-row[1], row[0])),
            "languages": sorted(languages, key=lambda row: -row[2]),
            "tokensRead": passing(self.cuts.tokens_left),
        }


def _thresholds_around(threshold: float) -> list[float]:
    reach = round((HIGHEST_SCORE - LOWEST_SCORE) / STEP)
    steps = (round(threshold + n * STEP, 6) for n in range(-reach, reach + 1) if n)
    inside = (each for each in steps if LOWEST_SCORE < each < HIGHEST_SCORE)
    return sorted({LOWEST_SCORE, threshold, *inside, HIGHEST_SCORE})


def _keep_outermost(kept: dict[float, Verdict], score: float, verdict: Verdict) -> None:
    """One document a score, so that copies of a page do not fill the examples."""
    kept.setdefault(score, verdict)
    if len(kept) > 2 * EXAMPLES_A_SIDE:
        del kept[sorted(kept)[EXAMPLES_A_SIDE]]
