"""Measures the error finder against corrected sentences and minimal pairs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.codes import ERROR_KINDS

Annotate = Callable[[list[str]], Analysis]

_TOKENISED_SPACE = re.compile(r" (?=[,.;:!?)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")


class Detection(NamedTuple):
    flags: Counter[str]
    right: Counter[str]
    recall: float
    chance_precision: float


def documents(analysis: Analysis) -> Iterator[NDArray[np.void]]:
    """Each document's tokens."""
    starts = np.append(analysis.sentences["first"], len(analysis.tokens))
    return (analysis.tokens[starts[first] : starts[end]] for first, end in analysis.documents)


def _spellings(text: str, tokens: NDArray[np.void]) -> list[str]:
    return [text[start:end] for start, end in tokens[["start", "end"]].tolist()]


def edits(written: Sequence[str], corrected: Sequence[str]) -> list[set[int]]:
    """For each edit, the written tokens that it changes and the one on either side."""
    changes = SequenceMatcher(None, written, corrected, autojunk=False).get_opcodes()
    return [
        set(range(max(first - 1, 0), min(end + 1, len(written))))
        for change, first, end, _, _ in changes
        if change != "equal"
    ]


def detection(rows: Sequence[dict[str, Any]], annotate: Annotate) -> Detection:
    """A flag is right if any corrector edited there; recall is over every corrector's edits."""
    flags, right = Counter[str](), Counter[str]()
    found = wanted = edited = total = 0
    for row in rows:
        texts = [_TOKENISED_SPACE.sub("", text) for text in (row["text"], *row["corrections"])]
        tokens = list(documents(annotate(texts)))
        written, *corrections = map(_spellings, texts, tokens)
        made = [edit for corrected in corrections for edit in edits(written, corrected)]
        near, flagged = set().union(*made), set(np.flatnonzero(tokens[0]["error"]).tolist())
        flags.update(ERROR_KINDS[tokens[0]["error"][at]] for at in flagged)
        right.update(ERROR_KINDS[tokens[0]["error"][at]] for at in flagged & near)
        found += sum(bool(edit & flagged) for edit in made)
        wanted, edited, total = wanted + len(made), edited + len(near), total + len(written)
    return Detection(flags, right, found / max(wanted, 1), edited / max(total, 1))


def minimal_pairs(rows: Sequence[dict[str, Any]], annotate: Annotate) -> tuple[float, float, float]:
    """Precision and recall of "has an error", and the share of bad sentences doubted more."""
    sides = [list(documents(annotate([row[side] for row in rows]))) for side in ("good", "bad")]
    good, bad = (sum(bool(tokens["error"].any()) for tokens in side) for side in sides)
    less, more = (np.array([int(tokens["doubt"].max()) for tokens in side]) for side in sides)
    return bad / max(good + bad, 1), bad / len(rows), float(np.mean(np.sign(more - less) + 1) / 2)
