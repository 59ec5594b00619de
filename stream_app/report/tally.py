"""Counts what a run would give at each threshold that the page offers."""

import math
from collections import Counter, defaultdict
from typing import Any

from stream_app.report.cuts import Cuts
from stream_app.report.examples import Examples
from stream_app.report.hosts import Hosts
from stream_app.report.outcomes import Outcomes
from stream_app.report.survey import Finding, Survey

_COHERENCE_STEP = 0.1
_CAUSES = 30


class Tally:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.cuts, self.examples = survey, Cuts(), Examples()
        self._hosts, self._all = Hosts(), Outcomes()
        self._languages: defaultdict[str | None, Outcomes] = defaultdict(Outcomes)
        # Both count by the thresholds that a score passes. In the second, a site's threshold holds.
        self._bars, self._site_bars = Counter[int](), Counter[int]()
        self._coherence, self._coherent = Counter[int](), 0

    def add(self, finding: Finding) -> None:
        verdict = finding.verdict
        self._all.add(finding)
        self._languages[verdict.language].add(finding)
        self._hosts.add(finding)
        if finding.site_threshold and finding.bar:
            self._site_bars[finding.bar] += 1
        elif finding.passes:
            self._bars[finding.bar] += 1
            self.examples.add(finding)
        if verdict.coherence is not None:
            self._coherence[math.floor(round(verdict.coherence / _COHERENCE_STEP, 9))] += 1
            self._coherent += bool(verdict.coherent)
        if verdict.kept_blocks is not None:
            self.cuts.add(finding)

    def counts(self) -> dict[str, Any]:
        """Names are given in rows, never as keys: a host may be called `__proto__`."""
        thresholds = self.survey.thresholds
        hosts, bars = self._hosts.worst(len(thresholds)), range(1, len(thresholds) + 1)
        return {
            "thresholds": thresholds,
            "start": thresholds.index(self.survey.threshold),
            "documents": self._all.documents.total(),
            "histogram": [self._bars[bar] for bar in bars],
            "siteHistogram": [self._site_bars[bar] for bar in bars],
            "rulesMissed": self._hosts.rules_missed(),
            "hasHosts": bool(self._hosts),
            "forgotHosts": self._hosts.forgot_some,
            "keptByHost": self._hosts.least_kept(),
            "views": [self._view(index) | {"hosts": rows} for index, rows in enumerate(hosts)],
            "deadLetters": self._dead_letters(),
            "coherenceStep": _COHERENCE_STEP,
            "coherence": list(self._coherence.items()),
            "coherent": self._coherent,
        }

    def _view(self, index: int) -> dict[str, Any]:
        languages = [
            (code, each.unreadable(index), each.documents.total())
            for code, each in self._languages.items()
        ]
        return {
            "unreadable": self._all.unreadable(index),
            "reasons": self._all.reasons(index),
            "languages": sorted(languages, key=lambda row: -row[2]),
            "tokensRead": self.cuts.tokens_read(index),
        }

    def _dead_letters(self) -> list[tuple[str, int, list[dict[str, Any]]]]:
        reasons, causes = Counter[str](), defaultdict(list)
        for rank, (cause, count) in enumerate(self.survey.counts.causes.most_common()):
            reason, first, detail = self.survey.counts.examples[cause]
            reasons[reason] += count
            if rank < _CAUSES:
                causes[reason].append({"detail": detail, "first": first, "count": count})
        return [(reason, count, causes[reason]) for reason, count in reasons.most_common()]
