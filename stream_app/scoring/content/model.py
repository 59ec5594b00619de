"""The block model's files, and its choice of blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.documents.blocks.builder import Blocks
from stream_app.errors import BundleError
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.onnx_model import OnnxModel

from .context import WIDTH, Context
from .description import NAME_BUCKETS, OWN_NAMES, WORD_BUCKETS, Description

TABLES = "content.npz"
FIRST_NETWORK, SECOND_NETWORK = "content-first.onnx", "content-second.onnx"
FILES = TABLES, FIRST_NETWORK, SECOND_NETWORK
_NOTICE_SCORE, _LIKELY_NOTICE, _STUB_WORDS = OWN_NAMES.index("notice_score"), 2, 30
_ROWS_AT_ONCE = 4096  # onnxruntime keeps the memory of its largest call


class Threshold(NamedTuple):
    """It falls from `highest` as the model's doubt about a page's likeliest words grows."""

    highest: float
    slope: float
    lowest: float


USUAL = Threshold(0.57, 2, 0.12)  # for the best word F
STRICT = Threshold(0.75, 2, 0.25)  # for few junk names


class BlockModel:
    """Of a bundle, or of the shipped one if the bundle has none. Threads can share it."""

    def __init__(self, bundle: Bundle | None = None) -> None:
        if bundle is None or TABLES not in bundle.manifest.files:
            bundle = Bundle.open()
        self._first = OnnxModel(bundle.read(FIRST_NETWORK))
        self._second = OnnxModel(bundle.read(SECOND_NETWORK))
        tables = bundle.arrays(TABLES)
        with bundle.parsing(TABLES):
            self._words = tables["words"].astype(np.int8, casting="no").reshape(WORD_BUCKETS, 4)
            self._names = tables["names"].astype(np.int8, casting="no").reshape(NAME_BUCKETS, 4)
        if {self._first.inputs, self._second.inputs} != {WIDTH}:
            raise BundleError(f"the block model in {bundle.folder} does not take {WIDTH} inputs")

    def choose(self, blocks: Blocks, thresholds: Sequence[Threshold]) -> NDArray[np.bool_]:
        """Whether each block is content, by a threshold for each page."""
        if not len(blocks):
            return np.zeros(0, dtype=bool)
        described = Description(blocks)
        described.score(self._words, self._names)
        context = Context(described)
        context.add_answers(_answers(self._first, context.rows))
        pages = np.repeat(np.arange(len(bounds := blocks.bounds) - 1), np.diff(bounds))
        kept = chosen(_answers(self._second, context.rows), described.words, pages, thresholds)
        return kept & ~_are_stubs(kept, described, pages)[pages]


def chosen(
    probabilities: NDArray[np.float32],
    words: NDArray[np.int32],
    pages: NDArray[np.intp],
    thresholds: Sequence[Threshold],
) -> NDArray[np.bool_]:
    """`pages` has the page of each block."""
    weights = words * probabilities * probabilities * probabilities
    sure = np.bincount(pages, weights * probabilities) / (np.bincount(pages, weights) + 1e-12)
    highest, slope, lowest = np.array(thresholds[: len(sure)]).T
    return probabilities >= np.maximum(highest - slope * (1 - sure), lowest)[pages]


def _are_stubs(
    kept: NDArray[np.bool_], described: Description, pages: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """A few words that lead into a longer notice, as before a paywall, are not content."""
    is_notice = (described.own[:, _NOTICE_SCORE] > _LIKELY_NOTICE) & (described.words > 8) & ~kept
    content, notices = (np.bincount(pages, described.words * own) for own in (kept, is_notice))
    return (content < _STUB_WORDS) & (content < notices)


def _answers(network: OnnxModel, rows: NDArray[np.float32]) -> NDArray[np.float32]:
    starts = range(0, len(rows), _ROWS_AT_ONCE)
    return np.concatenate([network(rows[at : at + _ROWS_AT_ONCE])[:, -1] for at in starts])
