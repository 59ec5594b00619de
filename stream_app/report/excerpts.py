"""Cuts a text into plain and marked pieces, since a browser counts characters in another way."""

import re
from typing import Any

from stream_app.pages.words import count_words
from stream_app.scoring.scorer import Scorer
from stream_app.scoring.verdict import Span

Piece = tuple[str, str | None]

_WHOLE_CHARACTERS = 900
_MAX_SPANS = 2
_LINE_CHARACTERS = 160
_SENTENCE_END = r"[.!?]\S?(?=\s)|[。！？][」』”）]?|(?=\n)"
# A stretch is a few sentences, or else as many words as fit.
_STRETCH = re.compile(rf"\S(?:.{{300,550}}?(?:{_SENTENCE_END})|.{{0,550}}(?!\S)|.{{0,550}})", re.S)


def excerpts(texts: list[str], explainer: Scorer) -> list[dict[str, Any]]:
    """Gives a short text whole, or a long one's best stretch and worst lines, which are marked."""
    verdicts = explainer.score_batch(texts)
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


def opening(text: str, size: int) -> str:
    """Gives at most `size` characters, which end between words where that costs little."""
    if len(text) <= size:
        return text
    end = text.rfind(" ", size * 3 // 4, size + 1)
    return text[: end if end > 0 else size]


def _best_and_worst(text: str, spans: list[Span], explainer: Scorer) -> dict[str, Any]:
    stretches = list(_STRETCH.finditer(text))
    scores = [each.score or 0 for each in explainer.score_batch(match[0] for match in stretches)]
    best = stretches[scores.index(max(scores))] if stretches else None
    shown = [best.span()] if best else []
    worst: list[Piece] = []
    for start, end, reason in sorted(spans, key=lambda span: span.start - span.end)[:_MAX_SPANS]:
        line = opening(text[start:end], _LINE_CHARACTERS)
        worst.append((line + (" …" if start + len(line) < end else ""), reason))
        shown.append((start, start + len(line)))
    return {
        "best": best[0] if best else "",
        "worst": worst,
        "wordsShown": count_words(text) - _words_outside(text, shown),
    }


def _words_outside(text: str, ranges: list[tuple[int, int]]) -> int:
    count = position = 0
    for start, end in sorted(ranges):
        count += count_words(text[position:start])
        position = max(position, end)
    return count + count_words(text[position:])
