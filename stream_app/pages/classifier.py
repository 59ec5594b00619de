"""The block model: which blocks are a page's content."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.pages.blocks import Blocks
from stream_app.pages.features.context import Context
from stream_app.pages.features.description import OWN_NAMES, Description
from stream_app.pages.page import KINDS
from stream_app.pages.recurrence import recur

Floats = NDArray[np.float32]
Network = Callable[[Floats], Floats]

_ROWS_AT_ONCE = 1024  # and the rest of their page, so that the layers pass them on in the cache
_ROW, _ITEM, _CAPTION, _HEADING = map(KINDS.index, ("row", "item", "caption", "heading"))
_NOTICE_SCORE, _ELLIPSIS = OWN_NAMES.index("notice_score"), OWN_NAMES.index("ends_ellipsis")
_HTML, _MARKDOWN, _PROSE = map(OWN_NAMES.index, ("is_html", "is_markdown", "prose"))
_PAYWALL = re.compile(
    r"subscri(?:ber|ption)|unlimited|(?:continue|keep) reading|to (?:read|unlock)", re.I
)


@dataclass(frozen=True)
class Tuning:
    """The numbers that turn probabilities into choices. They are stored with the model."""

    # The threshold falls from the highest as the model grows unsure of a page's likeliest words.
    highest_threshold: float
    slope: float
    lowest_threshold: float
    whole_share: float  # Plain text with this share of its words in prose or in kept blocks
    whole_threshold: float  # gets this threshold, and keeps its prose.
    whole_prose: float  # A block is prose if its input of that name is over this.
    notice_score: float  # A cut block over this is a notice,
    notice_words: float  # if it has more words than this.
    teaser_words: float  # Fewer words beside a longer notice may be a paywall's teaser.
    list_weight: float  # How far an item follows the mean of its list, from 0 to 1.


class Choice(NamedTuple):
    """Each has an entry for every block."""

    kept: NDArray[np.bool_]
    is_notice: NDArray[np.bool_]
    words: NDArray[np.int32]
    styles: NDArray[np.int32]

    def within(self, first: int, end: int) -> "Choice":
        return Choice._make([column[first:end] for column in self])


@dataclass(frozen=True)
class BlockModel:
    word_weights: NDArray[np.int8]
    name_weights: NDArray[np.int8]
    # The network: from the rows of `context.NAMES` through a GRU to a probability for each block.
    encoder: Network
    recurrent_weights: Floats
    head: Network
    tuning: Tuning

    def choose(self, blocks: Blocks) -> Choice:
        described = Description(blocks)
        described.score(self.word_weights, self.name_weights)
        if not len(blocks):
            return Choice(np.zeros(0, bool), np.zeros(0, bool), described.words, described.words)
        probabilities = self._probabilities(Context(described).rows, np.array(blocks.bounds))
        return _decide(probabilities, described, self.tuning)

    def _probabilities(self, rows: Floats, bounds: NDArray[np.intp]) -> Floats:
        result = np.empty(len(rows), np.float32)
        starts = bounds[np.searchsorted(bounds, range(0, len(rows), _ROWS_AT_ONCE))]
        for first, end in pairwise(sorted({*starts.tolist(), len(rows)})):
            edges = (bounds[(first <= bounds) & (bounds <= end)] - first).tolist()
            states = recur(self.encoder(rows[first:end]), self.recurrent_weights, edges)
            result[first:end] = self.head(states).ravel()
        # A lone block has nothing to be told apart from, so it stays for later steps to judge.
        result[bounds[:-1][np.diff(bounds) == 1]] = 1
        return result


def _decide(probabilities: Floats, described: Description, tuning: Tuning) -> Choice:
    bounds, words = described.blocks.bounds, described.words
    pages = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    weights = words * probabilities * probabilities * probabilities
    sure = np.bincount(pages, weights * probabilities) / (np.bincount(pages, weights) + 1e-12)
    thresholds = tuning.highest_threshold - tuning.slope * (1 - sure)
    thresholds = np.maximum(thresholds, tuning.lowest_threshold)
    kinds, groups, styles = described.blocks.settings()
    members = np.flatnonzero((groups != 0) & np.isin(kinds, (_ROW, _ITEM, _CAPTION)))
    keys = (pages[members] << 32) + groups[members]  # A group's number counts within its page.
    probabilities[members] = _by_group(
        probabilities[members], keys, kinds[members], words[members], tuning.list_weight
    )
    # Such a text may never have been a page, so it gets the benefit of the doubt.
    is_plain = described.own[:, _HTML] + described.own[:, _MARKDOWN] == 0
    is_notice = described.own[:, _NOTICE_SCORE] > tuning.notice_score
    is_prose = (described.own[:, _PROSE] > tuning.whole_prose) & ~is_notice
    is_likely = is_plain & (is_prose | (probabilities >= thresholds[pages]))
    is_whole = np.bincount(pages, words * is_likely) > tuning.whole_share * np.bincount(
        pages, words
    )
    thresholds[is_whole] = tuning.whole_threshold
    kept = (probabilities >= thresholds[pages]) | (is_whole[pages] & is_prose)
    is_notice &= (words > tuning.notice_words) & ~kept
    content, notices = np.bincount(pages, words * kept), np.bincount(pages, words * is_notice)
    is_slight = (content < tuning.teaser_words) & (content < notices)
    # A wall leaves only an article's headings, or a teaser that trails off beside a call to pay.
    is_walled = is_slight & (np.bincount(pages, kept & (kinds != _HEADING)) == 0)
    trails_off = is_slight & (np.bincount(pages, kept * described.own[:, _ELLIPSIS]) > 0)
    if trails_off.any():
        texts = described.blocks.texts()
        for at in np.flatnonzero(is_notice & trails_off[pages]).tolist():
            is_walled[pages[at]] |= bool(_PAYWALL.search(texts[at]))
    return Choice(kept & ~is_walled[pages], is_notice, words, styles)


def _by_group(
    probabilities: Floats,
    groups: NDArray[np.intp],
    kinds: NDArray[np.int32],
    words: NDArray[np.int32],
    list_weight: float,
) -> Floats:
    """A table stays or goes whole, with its caption. A list's items lean towards one another."""
    _, slots = np.unique(groups, return_inverse=True)
    weights = np.where(kinds == _CAPTION, 1e-6, np.sqrt(words + 1))
    means = (np.bincount(slots, weights * probabilities) / np.bincount(slots, weights))[slots]
    in_table = (np.bincount(slots, kinds == _ROW) > 0)[slots]
    pull = np.where(in_table, 1, list_weight * (kinds == _ITEM))
    return (pull * means + (1 - pull) * probabilities).astype(np.float32)
