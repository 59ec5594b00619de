"""Every coherence feature of each window, worked out a bounded block of sentences at a time."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.discourse.links import LinkModel
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.layout import SENTENCE, TOKEN, Analysis
from stream_app.features.coherence import thread
from stream_app.features.coherence.entity_grid import EntityGrid
from stream_app.features.coherence.rhetoric import RhetoricFeatures
from stream_app.features.group import Matrix, Ranges, check_fill
from stream_app.features.runs import Runs
from stream_app.features.selection import Selection
from stream_app.features.windows import token_counts

BLOCK_SENTENCES = 2048
# Only a window of lines without words can have more sentences; the rest of it is not read.
WINDOW_SENTENCES = 512
# People rate a developed text above a sketch. No rated text is much longer than this.
FULL_LENGTH = 800
ELLIPSIS = int.from_bytes(b"...")


class Description(NamedTuple):
    features: Matrix
    # For each sentence of the batch, how well it joins the text before it, in log odds;
    # infinite for the first of a document and outside the ranges.
    joints: NDArray[np.float32]


class CoherenceFeatures:
    """It keeps no state between calls, so threads share it.

    Of the entity grid's and the RST features, only the `wanted` are computed, or else all.
    """

    def __init__(self, arrays: Arrays, wanted: Collection[str] | None = None) -> None:
        self._space = LsaSpace(arrays)
        self._links = LinkModel(arrays, self._space)
        self._groups = Selection([EntityGrid(arrays), RhetoricFeatures(arrays)], wanted)
        # Describing no text yields the names.
        ranges = np.empty((0, 2), np.int32)
        nothing = Analysis([], np.empty(0, TOKEN), np.empty(0, SENTENCE), ranges)
        names, _ = self._thread(nothing, ranges)
        self.names = (*self._groups.names, *names, "thread_document_length")

    def describe(self, analysis: Analysis, ranges: Ranges) -> Description:
        features = np.empty((len(ranges), len(self.names)), np.float32)
        joints = np.full(len(analysis.sentences), np.inf, np.float32)
        check_fill(analysis, ranges, features, len(self.names))
        ranges, width = (
            np.minimum(ranges, ranges[:, :1] + WINDOW_SENTENCES),
            len(self._groups.names),
        )
        for rows in _blocks(ranges):
            # With this margin, a window's features do not depend on where its block was cut.
            first = max(int(ranges[rows].min()) - thread.LSA_REACH, 0)
            part = _excerpt(analysis, first, int(ranges[rows].max()) + thread.LSA_REACH)
            inside = ranges[rows] - first
            self._groups.fill(part, inside, features[rows, :width])
            columns, joints[Runs(ranges[rows]).sentences] = self._thread(part, inside)
            features[rows, width:-1] = np.column_stack([*columns.values()])
        bounds = analysis.documents[analysis.sentences["document"][ranges[:, 0]]]
        features[:, -1] = np.log(np.minimum(token_counts(analysis, bounds), FULL_LENGTH))
        return Description(features, joints)

    def _thread(self, part: Analysis, ranges: Ranges) -> tuple[dict[str, Matrix], Matrix]:
        """Gives the windows' features by name, and the joints of their sentences."""
        ties, windows = thread.find_ties(part, self._space, self._links), Runs(ranges)
        firsts, ends = part.sentences["first"], part.sentences["end"]
        columns = thread.features(ties, windows, ends - firsts)
        # Scraped snippets break off in ellipses.
        running = np.append(0, np.cumsum(part.tokens["suffix"] == ELLIPSIS))
        ellipses = (running[ends] - running[firsts])[windows.sentences]
        columns["thread_ellipses"] = np.log1p(windows.reduce(np.add, ellipses))
        return columns, thread.joint_strengths(ties)[windows.sentences]


def _blocks(ranges: Ranges) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(ranges[:, 0] // BLOCK_SENTENCES, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(ranges)])


def _excerpt(analysis: Analysis, first: int, end: int) -> Analysis:
    """Gives these sentences alone, numbered from 0."""
    sentences = analysis.sentences[first:end].copy()
    tokens = analysis.tokens[sentences["first"][0] : sentences["end"][-1]]
    sentences["end"] -= sentences["first"][0]
    sentences["first"] -= sentences["first"][0]
    documents = np.clip(analysis.documents - first, 0, len(sentences))
    return Analysis(analysis.texts, tokens, sentences, documents)
