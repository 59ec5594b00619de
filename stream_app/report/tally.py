"""Counts verdicts by score, in bounded memory, so that the page can apply any threshold."""

import math
import random
from collections import Counter, defaultdict
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from stream_app.corpus.batches import ScoredBatch
from stream_app.scoring.verdict import Verdict

STEP = 0.05
# The step of a document that is rejected wherever the threshold stands.
ALWAYS_REJECTED = -10_000
COHERENCE_STEP = 0.1

_EXAMPLES_PER_STEP = 4
_EXAMPLE_CHARACTERS = 200_000
_MAX_HOSTS = 100_000
_HOSTS_ON_PAGE = 1000
_MAX_HOST_CHARACTERS = 253


class Example(NamedTuple):
    verdict: Verdict
    text: str
    url: str | None


class Tally:
    """Scores are counted in steps from the threshold: step 0 and above are readable."""

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.steps: Counter[int] = Counter()
        self.reasons: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.hosts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.dead_letters: Counter[str] = Counter()
        self.coherence: Counter[int] = Counter()
        self.coherent = 0
        self.examples: defaultdict[int, list[Example]] = defaultdict(list)
        self._random = random.Random(0)

    def add(self, batch: ScoredBatch) -> None:
        for verdict in batch.verdicts:
            if verdict.route == "dead_letter":
                self.dead_letters[verdict.reasons[0]] += 1
            else:
                self._add(verdict)
        if len(self.hosts) > _MAX_HOSTS:
            self.hosts = defaultdict(Counter, self._leading_hosts(_MAX_HOSTS // 2))

    def counts(self) -> dict[str, Any]:
        """Pairs, not objects: a host may be called `__proto__`."""
        return {
            "steps": list(self.steps.items()),
            "reasons": [(name, list(steps.items())) for name, steps in self.reasons.items()],
            "hosts": [
                (name, list(steps.items())) for name, steps in self._leading_hosts(_HOSTS_ON_PAGE)
            ],
            "deadLetters": self.dead_letters.most_common(),
            "coherence": list(self.coherence.items()),
            "coherent": self.coherent,
        }

    def _add(self, verdict: Verdict) -> None:
        step = self._step(verdict)
        self.steps[step] += 1
        for reason in verdict.reasons or ["low_score"]:
            self.reasons[reason][step] += 1
        if host := _host(verdict.url):
            self.hosts[host][step] += 1
        if verdict.coherence is not None:
            self.coherence[math.floor(round(verdict.coherence / COHERENCE_STEP, 9))] += 1
            self.coherent += bool(verdict.coherent)
        if step != ALWAYS_REJECTED:
            self._sample(
                step, Example(verdict, (verdict.text or "")[:_EXAMPLE_CHARACTERS], verdict.url)
            )

    def _step(self, verdict: Verdict) -> int:
        if verdict.score is None:
            return ALWAYS_REJECTED
        if verdict.score >= self.threshold and verdict.route != "readable":
            return ALWAYS_REJECTED  # By its coherence or its perplexity.
        step = math.floor(round((verdict.score - self.threshold) / STEP, 9))
        return step if verdict.route == "readable" else min(step, -1)

    def _sample(self, step: int, example: Example) -> None:
        """Reservoir sampling: each document of a step is as likely to be shown."""
        kept = self.examples[step]
        if len(kept) < _EXAMPLES_PER_STEP:
            kept.append(example)
        elif (slot := self._random.randrange(self.steps[step])) < _EXAMPLES_PER_STEP:
            kept[slot] = example

    def _leading_hosts(self, count: int) -> list[tuple[str, Counter[int]]]:
        def weight(host: tuple[str, Counter[int]]) -> tuple[int, int]:
            return sum(n for step, n in host[1].items() if step < 0), host[1].total()

        return sorted(self.hosts.items(), key=weight, reverse=True)[:count]


def _host(url: str | None) -> str | None:
    if not url:
        return None
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")[:_MAX_HOST_CHARACTERS]
