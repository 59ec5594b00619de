"""The documents that the page can show beside the threshold."""

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from stream_app.pages.words import count_words
from stream_app.report.excerpts import excerpts
from stream_app.report.survey import Finding
from stream_app.scoring.scorer import Scorer

MAX_EXAMPLES = 1000
_SEARCHED_CHARACTERS = 100_000


class _Example(NamedTuple):
    score: float
    text: str
    facts: dict[str, Any]


class Examples:
    """A small run keeps them all, and a larger one those nearest to each threshold."""

    def __init__(self) -> None:
        self._examples: list[_Example] = []

    def add(self, finding: Finding) -> None:
        text = finding.verdict.text or ""
        known = finding.heading() | {"words": count_words(text)}
        self._examples.append(_Example(known["score"], text[:_SEARCHED_CHARACTERS], known))
        if len(self._examples) >= 2 * MAX_EXAMPLES:
            self._thin()

    def shown(self, explainer: Scorer) -> list[dict[str, Any]]:
        """Gives the examples with their excerpts, in rising order of score."""
        self._thin()
        examples = sorted(self._examples, key=lambda each: each.score)
        texts = excerpts([each.text for each in examples], explainer)
        return [each.facts | text for each, text in zip(examples, texts, strict=True)]

    def _thin(self) -> None:
        """Copies of a text go first, and then what lies deepest between two thresholds."""
        bars, copies = defaultdict(list), []
        examples = sorted(self._examples, key=lambda each: (each.score, each.text))
        for _, (first, *others) in groupby(examples, key=lambda each: each.text):
            bars[first.facts["passes"]].append(first)
            copies += others
        depths = []
        for bar in bars.values():
            depths += [(min(at, len(bar) - 1 - at), each) for at, each in enumerate(bar)]
        depths.sort(key=lambda pair: pair[0])
        self._examples = [*(each for _, each in depths), *copies][:MAX_EXAMPLES]
