"""One cleaned page as the report shows it: its kept and its cut blocks, in the page's order."""

from collections import Counter
from itertools import groupby
from typing import Any, NamedTuple

from stream_app.pages.words import count_words
from stream_app.report.excerpts import opening
from stream_app.scoring.verdict import Verdict

# The room of one page, in characters. Cuts have the first claim on all but the kept text's part.
ROOM, _LEAST_KEPT_ROOM = 80_000, 10_000
_ROOM_A_BLOCK = 20


class _Block(NamedTuple):
    source_start: int
    text: str
    kind: str | None  # of a kept block
    reason: str | None  # of a cut one
    words_left_out: int = 0


def kept_and_cut(verdict: Verdict) -> dict[str, Any]:
    text, words_cut = verdict.text or "", Counter[str]()
    kept = [
        _Block(each.source_start, text[each.start : each.end], each.kind, None)
        for each in verdict.kept_blocks or ()
    ]
    cut = []
    for each in verdict.cut_blocks or ():
        cut.append(_Block(each.source_start, each.text, None, each.reason))
        words_cut[each.reason] += count_words(each.text)
    cut, room_left = _fitted(cut, ROOM - _LEAST_KEPT_ROOM)
    kept, _ = _fitted(kept, room_left + _LEAST_KEPT_ROOM)
    blocks = sorted(kept + cut, key=lambda block: block.source_start)
    return {
        "keptShare": verdict.kept_share,
        "wordsCut": words_cut.most_common(),
        "wordsLeftOut": sum(block.words_left_out for block in blocks),
        # Neighbours with one fate form a run.
        "runs": [
            (reason, [(block.text, block.kind, block.words_left_out) for block in run])
            for reason, run in groupby(blocks, key=lambda block: block.reason)
        ],
    }


def _fitted(blocks: list[_Block], room: int) -> tuple[list[_Block], int]:
    """Gives the blocks that fit and the room that is left. The last counts the missing words."""
    for at, block in enumerate(blocks):
        if len(block.text) > room:
            part = opening(block.text, max(room, 0))
            rest = [block.text[len(part) :], *(each.text for each in blocks[at + 1 :])]
            last = block._replace(text=part, words_left_out=sum(map(count_words, rest)))
            return [*blocks[:at], last], 0
        room -= len(block.text) + _ROOM_A_BLOCK
    return blocks, room
