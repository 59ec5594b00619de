"""Which words of a page its gold main text holds."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

WORD = re.compile(r"\w+")
_MOST_PLACES = 20  # of a trigram in the gold


def gold_shares(blocks: Sequence[str], gold: str) -> NDArray[np.float32]:
    """For each block, the share of its words that are main text.

    Long runs of common words claim the gold first, and each gold word is claimed once. So a menu
    that repeats the headings, or a second copy for small screens, does not count as content.
    """
    by_block = [WORD.findall(block.lower()) for block in blocks]
    page, wanted = [word for words in by_block for word in words], WORD.findall(gold.lower())
    matched, claimed = np.zeros(len(page), bool), np.zeros(len(wanted), bool)
    runs = [(len(page), 0, 0)] if page == wanted else _common_runs(page, wanted)
    for length, here, there in sorted(runs, key=lambda run: -run[0]):
        free = ~(matched[here : here + length] | claimed[there : there + length])
        matched[here : here + length] |= free
        claimed[there : there + length] |= free
    sizes = np.array([len(words) for words in by_block], dtype=np.intp)
    before, ends = np.r_[0, np.cumsum(matched)], np.cumsum(sizes)
    return ((before[ends] - before[ends - sizes]) / np.maximum(sizes, 1)).astype(np.float32)


def _common_runs(page: list[str], gold: list[str]) -> list[tuple[int, int, int]]:
    """The length and both starts of each run of three words or more that cannot be extended."""
    places = defaultdict(list)
    for place, trigram in enumerate(zip(gold, gold[1:], gold[2:], strict=False)):
        places[trigram].append(place)
    runs = []
    for here, trigram in enumerate(zip(page, page[1:], page[2:], strict=False)):
        for there in places.get(trigram, ())[:_MOST_PLACES]:
            if here and there and page[here - 1] == gold[there - 1]:
                continue
            length, most = 3, min(len(page) - here, len(gold) - there)
            while length < most and page[here + length] == gold[there + length]:
                length += 1
            runs.append((length, here, there))
    return runs
