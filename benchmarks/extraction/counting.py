"""Which of the names that an extractor found are true."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .sets import Case


class Reading(NamedTuple):
    """What the extractor is given of a document, and the words that it is told to distrust."""

    text: str
    doubtful: Sequence[tuple[int, int]] = ()


class Count(NamedTuple):
    true: int
    junk: int
    tokens: int


def count(case: Case, reading: Reading, extracted: dict[str, Any]) -> Count:
    """Distinct names count. One is true if the gold text holds its words, whatever their case."""
    names = {
        _words(reading.text[start:end])
        for start, end, label in extracted["names"]
        if label in case.labels
        and not any(start < high and low < end for low, high in reading.doubtful)
    } - {_words("")}
    gold = _words(case.gold)
    true = sum(name in gold for name in names)
    return Count(true, len(names) - true, extracted["tokens"])


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
