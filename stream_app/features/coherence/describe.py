"""Every coherence feature of each window, worked out a bounded block of sentences at a time."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.discourse.links import LinkModel
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.discourse.stored import Arrays
from stream_app.analysis.layout import Analysis
from stream_app.features.coherence.entity_grid import EntityGrid
from stream_app.features.coherence.excerpts import NO_TEXT, excerpt
from stream_app.features.coherence.rhetoric import RhetoricFeatures
from stream_app.features.coherence.thread import (
    LSA_REACH,
    find_ties,
    joint_strengths,
    thread_features,
)
from stream_app.features.group import Matrix, Ranges
from stream_app.features.runs import Runs, checked_ranges
from stream_app.features.selection import Selection
from stream_app.features.windows import token_counts

BLOCK_SENTENCES = 2048
# Only a window of lines without words can have more sentences; the rest of it is not read.
WINDOW_SENTENCES = 512
# People rate a developed text above a sketch. No rated text is much longer than this.
FULL_LENGTH = 800
ELLIPSIS = int.from_bytes(b"...")
EXTENT = ("thread_ellipses", "thread_document_length")


class Description(NamedTuple):
    features: Matrix
    # For each sentence of the batch, how well it joins the text before it, in log odds;
    # infinite for the first of a document and outside the ranges.
    joints: NDArray[np.float32]


class CoherenceFeatures:
    """Keeps no state between calls, so threads share it.

    Of the entity grid's and the RST features, only the `wanted` are computed, or else all.
    """

    def __init__(self, arrays: Arrays, wanted: Collection[str] | None = None) -> None:
        self._space = LsaSpace(arrays)
        self._links = LinkModel(arrays, self._space)
        self._groups = Selection([EntityGrid(self._space), RhetoricFeatures(arrays)], wanted)
        ties = find_ties(NO_TEXT, self._space, self._links)
        thread = thread_features(ties, Runs(NO_TEXT.documents), np.empty(0))
        self.names = (*self._groups.names, *thread, *EXTENT)

    def describe(self, analysis: Analysis, ranges: Ranges) -> Description:
        ranges = checked_ranges(analysis, ranges).copy()
        ranges[:, 1] = np.minimum(ranges[:, 1], ranges[:, 0] + WINDOW_SENTENCES)
        features = np.empty((len(ranges), len(self.names)), np.float32)
        joints = np.full(len(analysis.sentences), np.inf, np.float32)
        for rows in _blocks(ranges):
            # With this margin, a window's features do not depend on where its block was cut.
            first = max(int(ranges[rows].min()) - LSA_REACH, 0)
            end = int(ranges[rows].max()) + LSA_REACH
            part = excerpt(analysis, first, end)
            self._fill(part, ranges[rows] - first, features[rows], joints[first:end])
        bounds = analysis.documents[analysis.sentences["document"][ranges[:, 0]]]
        features[:, -1] = np.log(np.minimum(token_counts(analysis, bounds), FULL_LENGTH))
        return Description(features, joints)

    def _fill(self, part: Analysis, ranges: Ranges, out: Matrix, joints: Matrix) -> None:
        column = len(self._groups.names)
        self._groups.fill(part, ranges, out[:, :column])
        ties, windows = find_ties(part, self._space, self._links), Runs(ranges)
        sizes = part.sentences["end"] - part.sentences["first"]
        out[:, column : -len(EXTENT)] = np.column_stack(
            [*thread_features(ties, windows, sizes).values()]
        )
        # Scraped snippets break off in them.
        ellipses = np.append(0, np.cumsum(part.tokens["suffix"] == ELLIPSIS))
        ends, firsts = (
            part.sentences["end"][ranges[:, 1] - 1],
            part.sentences["first"][ranges[:, 0]],
        )
        out[:, -2] = np.log1p(ellipses[ends] - ellipses[firsts])
        joints[windows.sentences] = joint_strengths(ties)[windows.sentences]


def _blocks(ranges: Ranges) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(ranges[:, 0] // BLOCK_SENTENCES, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(ranges)])
