"""The worst sentences of each document, as spans of its text."""

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.codes import ERROR_KINDS

from .sentence_scores import SentenceScores
from .verdict import Span

MAX_SPANS = 5
MAX_ERRORS = 50


def worst_spans(scored: SentenceScores, rejected: dict[int, bool], bar: float) -> list[list[Span]]:
    """The spans of each document in `rejected`, which says whether that document was."""
    found = [_worst_stretches(scored, *document, bar) for document in rejected.items()]
    defects = iter(scored.likeliest_defects([stretch for own in found for stretch in own]))
    return [
        [Span(*characters(scored.analysis, *stretch), next(defects)) for stretch in own]
        for own in found
    ]


def _worst_stretches(
    scored: SentenceScores, document: int, rejected: bool, bar: float
) -> list[tuple[int, int]]:
    """Stretches of sentences under `bar`, in text order. A rejected document has at least one."""
    first, end = scored.analysis.documents[document]
    scores = scored.scores[first:end]
    poor = scores < bar
    poor[scores.argmin()] |= rejected
    stretches: list[tuple[int, int]] = []
    for start, stop in runs(poor):
        # A run of menu items is one finding; a run of poor full sentences is several.
        cuts = [at for at in range(start + 1, stop) if scored.tokens[first + at] > 8]
        stretches += zip([start, *cuts], [*cuts, stop], strict=True)
    harm = (bar - scores) * np.sqrt(scored.tokens[first:end])
    stretches.sort(key=lambda stretch: -harm[slice(*stretch)].sum())
    return [(first + start, first + stop) for start, stop in sorted(stretches[:MAX_SPANS])]


def error_spans(analysis: Analysis, document: int) -> list[Span]:
    """The first words that the error finder marked, with the kind of each."""
    first, end = analysis.documents[document]
    tokens = analysis.tokens[
        analysis.sentences["first"][first] : analysis.sentences["end"][end - 1]
    ]
    marked = tokens[np.flatnonzero(tokens["error"])[:MAX_ERRORS]]
    return [
        Span(start, stop, ERROR_KINDS[kind])
        for start, stop, kind in marked[["start", "end", "error"]].tolist()
    ]


def runs(chosen: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def characters(analysis: Analysis, first: int, end: int) -> tuple[int, int]:
    """Where a range of sentences starts and ends in its document's text."""
    tokens, sentences = analysis.tokens, analysis.sentences
    return (
        int(tokens["start"][sentences["first"][first]]),
        int(tokens["end"][sentences["end"][end - 1] - 1]),
    )
