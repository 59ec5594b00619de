"""Plainly good texts, which no fit to a user's ratings should lose. A language model wrote them."""

from pathlib import Path
from random import Random

from stream_app import Scorer

_TEXTS = Path(__file__).with_name("plain_texts.txt").read_text(encoding="utf-8").splitlines()
# A correction is held to one half, so only the other can check it.
_HELD, CHECKS = _TEXTS[::2], _TEXTS[1::2]
# Without plainly bad texts, ratings that are all high would lift junk with the rest.
_SALAD = (Random(0).sample(words, len(words)) for words in map(str.split, _HELD) if len(words) > 20)
ANCHORS = [*_HELD, *map(" ".join, _SALAD)]


def lost(old: Scorer, new: Scorer) -> tuple[list[str], int]:
    """The checks that only the old model passes, and how many it passes."""
    passed = [each.text or "" for each in old.score_batch(CHECKS) if each.route == "readable"]
    return [each.text or "" for each in new.score_batch(passed) if each.reasons], len(passed)
