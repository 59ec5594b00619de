"""Scores the segmenter and the parser against the treebank, beside a right-branching tree."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mode
from typing import Any

import numpy as np

from model_export.learning.arrays import Arrays
from model_export.learning.metrics import retrieval
from model_export.learning.tokens import Analyse
from stream_app.analysis.discourse.parser import Parser
from stream_app.analysis.discourse.rhetoric import NODE
from stream_app.analysis.discourse.segmenter import Segmenter

from .treebank import RstDocument, gold_units

# Each measure, and what must match besides a node's extent.
_MEASURES = {
    "span": (),
    "nuclearity": ("nucleus",),
    "relation": ("relation",),
    "full": ("nucleus", "relation"),
}


def measure_rst(
    arrays: Arrays, training: Sequence[RstDocument], test: Sequence[RstDocument], analyse: Analyse
) -> dict[str, dict[str, float]]:
    """This is the original Parseval, which counts inner nodes only, over whole documents."""
    segmenter, parser = Segmenter(arrays), Parser(arrays)
    nodes = np.concatenate([document.nodes for document in training])
    label = mode(nodes[["relation", "nucleus"]].tolist())
    cuts: dict[str, set[Any]] = defaultdict(set)
    trees: dict[str, list[Any]] = defaultdict(list)
    for number, document in enumerate(test):
        analysis = analyse([document.text])
        gold = gold_units(document, analysis)
        trees["gold"].append((document.nodes, gold))
        for kind, units in ("gold", gold), ("own", segmenter.segment(analysis)):
            cuts[kind] |= {
                (number, at) for at in {*units["first"]} - {*analysis.sentences["first"]}
            }
            end = len(units)
            chain = np.array([(at, at + 1, end, *label, -1) for at in range(end - 1)], NODE)
            parsed = parser.parse(analysis, units, [(0, end)]).nodes
            trees[f"parser, {kind} units"].append((parsed, units))
            trees[f"right-branching, {kind} units"].append((chain, units))
    gold_trees = trees.pop("gold")
    figures = {"segmenter": retrieval(cuts["own"], cuts["gold"])._asdict()}
    for system, built in trees.items():
        figures[system] = {
            name: retrieval(_constituents(built, fields), _constituents(gold_trees, fields)).f
            for name, fields in _MEASURES.items()
        }
    return figures


def _constituents(trees: list[Any], fields: Sequence[str]) -> set[Any]:
    """Each inner node is known by its tokens, so that trees over different units compare."""
    constituents = set()
    for number, (nodes, units) in enumerate(trees):
        extents = units["first"][nodes["first"]], units["end"][nodes["end"] - 1]
        labels = (nodes[field] for field in fields)
        constituents |= {(number, *node) for node in zip(*extents, *labels, strict=True)}
    return constituents
