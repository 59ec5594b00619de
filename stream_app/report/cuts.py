"""What --clean cuts: the tokens that it saves, and a few pages that show it."""

import random
import re
from collections import Counter
from dataclasses import replace

from stream_app.documents import Document
from stream_app.documents.markup import plain_text as visible_text
from stream_app.report.excerpts import Piece, shortened
from stream_app.scoring.verdict import Verdict

CUT = "cut"

_TOKEN = re.compile(r"\w+|[^\w\s]")
_PAGES = 4
_MAX_PIECES = 40
_END_CHARACTERS = 160


class Cuts:
    def __init__(self) -> None:
        self.tokens_before = 0
        self.tokens_left: Counter[int] = Counter()  # by the thresholds that their document passes
        self.pages: list[tuple[Verdict, Document]] = []
        self._pages_cut = 0
        self._random = random.Random(0)

    def add(self, verdict: Verdict, source: Document, passes: int) -> None:
        before, left = _tokens(visible_text(source)), _tokens(verdict.text or "")
        self.tokens_before += max(before, left)
        self.tokens_left[passes] += left
        if 0 < left < before:
            # Reservoir sampling: each page is as likely to be shown.
            self._pages_cut += 1
            if len(self.pages) < _PAGES:
                self.pages.append((verdict, source))
            elif (slot := self._random.randrange(self._pages_cut)) < _PAGES:
                self.pages[slot] = verdict, source


def kept_and_cut(verdict: Verdict, source: Document) -> list[Piece]:
    """The page in its own order. What lies between the kept blocks in the source was cut."""
    text, pieces, position = verdict.text or "", list[Piece](), 0
    closing = (0, 0, len(source.text), len(source.text))
    for start, end, source_start, source_end in [*(verdict.kept_blocks or []), closing]:
        between = replace(source, text=source.text[position:source_start])
        if cut := " ".join(visible_text(between).split()):
            pieces.append((cut, CUT))
        if pieces and pieces[-1][1] is None:
            pieces[-1] = (f"{pieces[-1][0]}\n{text[start:end]}".strip(), None)
        elif end > start:
            pieces.append((text[start:end], None))
        position = max(position, source_end)
    if len(pieces) > _MAX_PIECES:
        pieces[_MAX_PIECES:] = [("[The rest of the page is not shown.]", None)]
    return [(shortened(piece, _END_CHARACTERS), kind) for piece, kind in pieces]


def _tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
