"""Cuts a text into plain and marked pieces, since a browser counts characters in another way."""

import re
from typing import TYPE_CHECKING, Any

from stream_app.scoring.verdict import Span

if TYPE_CHECKING:
    from stream_app import Scorer

Piece = tuple[str, str | None]

_WHOLE_CHARACTERS = 900
_SEARCHED_CHARACTERS = 100_000
_MAX_SPANS = 2
_LINE_CHARACTERS = 160
# A few sentences, or else as many words as fit.
_STRETCH = re.compile(
    r"\S(?:.{300,550}?(?:[.!?]\S?(?=\s)|(?=\n))|.{0,550}(?!\S)|.{0,550})", re.DOTALL
)


def excerpts(texts: list[str], explainer: "Scorer") -> list[dict[str, Any]]:
    """A short text whole, or a long one's best stretch and worst lines. Those lines are marked."""
    verdicts = explainer.score_batch([text[:_SEARCHED_CHARACTERS] for text in texts])
    return [
        {"whole": marked(text, verdict.spans or [])}
        if len(text) <= _WHOLE_CHARACTERS
        else _best_and_worst(text, verdict.spans or [], explainer)
        for text, verdict in zip(texts, verdicts, strict=True)
    ]


def marked(text: str, spans: list[Span]) -> list[Piece]:
    pieces: list[Piece] = []
    position = 0
    for start, end, reason in sorted(spans):
        if start >= position:
            pieces += [(text[position:start], None), (text[start:end], reason)]
            position = end
    return [piece for piece in [*pieces, (text[position:], None)] if piece[0]]


def shortened(text: str, ends: int) -> str:
    """Both ends of a long text, and how much lies between them."""
    if len(text) <= 3 * ends:
        return text
    head, tail = _whole_words(text, ends)
    return f"{head} [{_words(text) - _words(head) - _words(tail):,} more words] {tail}"


def _best_and_worst(text: str, spans: list[Span], explainer: "Scorer") -> dict[str, Any]:
    stretches = list(_STRETCH.finditer(text, 0, _SEARCHED_CHARACTERS))
    scores = [each.score or 0 for each in explainer.score_batch(found[0] for found in stretches)]
    best = stretches[scores.index(max(scores))] if stretches else None
    shown = [best.span()] if best else []
    worst: list[Piece] = []
    for start, end, reason in sorted(spans, key=lambda span: span.start - span.end)[:_MAX_SPANS]:
        line = text[start:end]
        if len(line) > _LINE_CHARACTERS:
            line = _whole_words(line, _LINE_CHARACTERS)[0]
        worst.append((line + (" …" if start + len(line) < end else ""), reason))
        shown.append((start, start + len(line)))
    return {
        "best": best[0] if best else "",
        "worst": worst,
        "words": _words(text),
        "wordsLeftOut": _words_outside(text, shown),
    }


def _words_outside(text: str, ranges: list[tuple[int, int]]) -> int:
    count = position = 0
    for start, end in sorted(ranges):
        count += _words(text[position:start])
        position = max(position, end)
    return count + _words(text[position:])


def _whole_words(text: str, size: int) -> tuple[str, str]:
    head, tail = text[:size], text[-size:]
    return head.rpartition(" ")[0] or head, tail.partition(" ")[2] or tail


def _words(text: str) -> int:
    return len(text.split())
