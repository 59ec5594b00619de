"""Cuts a text into plain and marked pieces, since a browser counts characters in another way."""

from stream_app.scoring.verdict import Span

Piece = tuple[str, str | None]

_WHOLE_CHARACTERS = 900
_CONTEXT_CHARACTERS = 120
_SPAN_CHARACTERS = 400
_MAX_SPANS = 4
_GAP = " […] "


def excerpt(text: str, spans: list[Span]) -> list[Piece]:
    """Pieces with their span's reason, or None. A long text keeps its spans in context."""
    is_long = len(text) > _WHOLE_CHARACTERS
    if not spans:
        return [(text[:_WHOLE_CHARACTERS] + (_GAP if is_long else ""), None)]
    pieces: list[Piece] = []
    position = 0
    for span in sorted(spans[:_MAX_SPANS]):
        if span.start >= position:
            pieces += [
                (text[position : span.start], None),
                (text[span.start : span.end], span.reason),
            ]
            position = span.end
    pieces.append((text[position:], None))
    return [
        (
            _shortened(piece, _SPAN_CHARACTERS // 2 if reason else _CONTEXT_CHARACTERS)
            if is_long
            else piece,
            reason,
        )
        for piece, reason in pieces
        if piece
    ]


def _shortened(text: str, ends: int) -> str:
    return text if len(text) <= 2 * ends + len(_GAP) else text[:ends] + _GAP + text[-ends:]
