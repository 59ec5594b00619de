"""Scores the segmenter and the parser against the treebank, beside a right-branching tree."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from model_export.discourse.treebank import RstDocument, gold_units
from stream_app.analysis.discourse.parser import Parser
from stream_app.analysis.discourse.rhetoric import NODE
from stream_app.analysis.discourse.segmenter import Segmenter
from stream_app.analysis.discourse.stored import Arrays
from stream_app.analysis.layout import Analysis

# What must match besides a node's extent.
MEASURES = {
    "span": (),
    "nuclearity": ("nucleus",),
    "relation": ("relation",),
    "full": ("nucleus", "relation"),
}

Records = NDArray[np.void]


class Overlap:
    """Micro-averaged precision, recall and F of sets."""

    def __init__(self) -> None:
        self.both = self.found = self.wanted = 0

    def add(self, found: set[object], wanted: set[object]) -> None:
        self.both += len(found & wanted)
        self.found += len(found)
        self.wanted += len(wanted)

    @property
    def f(self) -> float:
        return 2 * self.both / max(self.found + self.wanted, 1)


def constituents(nodes: Records, units: Records, fields: Sequence[str]) -> set[object]:
    """Each inner node by its tokens, so that trees over different units can be compared."""
    extent = units["first"][nodes["first"]], units["end"][nodes["end"] - 1]
    return set(zip(*extent, *(nodes[field] for field in fields), strict=True))


def right_branching(units: int, relation: int, nucleus: int) -> Records:
    firsts = range(units - 2, -1, -1)
    return np.array([(first, first + 1, units, relation, nucleus, -1) for first in firsts], NODE)


def measure_rst(
    arrays: Arrays,
    training: Sequence[RstDocument],
    test: Sequence[RstDocument],
    analyse: Callable[[list[str]], Analysis],
) -> dict[str, dict[str, float]]:
    """Original Parseval, which counts inner nodes only, over whole documents."""
    segmenter, parser = Segmenter(arrays), Parser(arrays)
    labels = Counter(
        label for document in training for label in document.nodes[["relation", "nucleus"]].tolist()
    )
    ((commonest, _),) = labels.most_common(1)
    cuts = Overlap()
    scores: dict[str, dict[str, Overlap]] = {}
    for document in test:
        analysis = analyse([document.text])
        gold, own = gold_units(document, analysis), segmenter.segment(analysis)
        starts = set(analysis.sentences["first"])
        cuts.add(set(own["first"]) - starts, set(gold["first"]) - starts)
        for kind, units in ("gold units", gold), ("own units", own):
            trees = {
                f"parser, {kind}": parser.parse(analysis, units, [(0, len(units))]).nodes,
                f"right-branching, {kind}": right_branching(len(units), *commonest),
            }
            for system, nodes in trees.items():
                for name, fields in MEASURES.items():
                    scores.setdefault(system, {}).setdefault(name, Overlap()).add(
                        constituents(nodes, units, fields),
                        constituents(document.nodes, gold, fields),
                    )
    return {
        "segmenter": {
            "precision": cuts.both / max(cuts.found, 1),
            "recall": cuts.both / max(cuts.wanted, 1),
            "f": cuts.f,
        },
        **{system: {name: one.f for name, one in row.items()} for system, row in scores.items()},
    }
