"""Trains the discourse segmenter and the RST parser on GUM, and measures them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from model_export.learning.arrays import Arrays, Floats, Integers, one_hot, to_int8
from model_export.learning.linear import fit_linear
from model_export.learning.metrics import retrieval
from model_export.learning.tokens import Analyse
from stream_app.analysis.discourse.parser import COLUMNS, SLOTS, Parser, state_examples
from stream_app.analysis.discourse.rhetoric import Nucleus
from stream_app.analysis.discourse.segmenter import SLOT_BITS, Segmenter, cut_examples
from stream_app.analysis.layout import Analysis
from stream_app.features.coherence.rhetoric import relation_paths

from .treebank import RstDocument, gold_units

# Chosen on the development split.
CUT_COST, ACTION_COST, LABEL_COST = 0.1, 0.03, 0.03
KEPT_BIGRAMS, KEPT_TRIGRAMS = 32, 24
# Each measure of a tree, and what must match besides a node's extent.
_MEASURES = {
    "span": [],
    "nuclearity": ["nucleus"],
    "relation": ["relation"],
    "full": ["nucleus", "relation"],
}


def train_rst(documents: Sequence[RstDocument], analyse: Analyse) -> Arrays:
    analyses = [analyse([document.text]) for document in documents]
    cuts, states, labels = [], [], []
    for document, analysis in zip(documents, analyses, strict=True):
        units = gold_units(document, analysis)
        cuts.append(cut_examples(analysis, units))
        slots, built, free = state_examples(analysis, units, document.nodes)
        states.append((slots[free], built[free] >= 0))
        nodes = document.nodes[built[built >= 0]]
        labels.append((slots[built >= 0], nodes["relation"] * len(Nucleus) + nodes["nucleus"]))

    cut_model = fit_linear(*_stacked(cuts, 1 << SLOT_BITS), CUT_COST, intercept=True)
    action_weights, _ = fit_linear(*_stacked(states, SLOTS), ACTION_COST)
    design, answers = _stacked(labels, SLOTS)
    codes, answers = np.unique(answers, return_inverse=True)
    label_weights, _ = fit_linear(design, answers, LABEL_COST, classes=len(codes))
    weights = np.hstack([_quantised(action_weights), _quantised(label_weights)])
    relations, nuclei = np.divmod(codes.astype(np.uint8), len(Nucleus))
    bias = cut_model.bias * 127 / np.abs(cut_model.weights).max()
    arrays = {
        "cut_weights": _quantised(cut_model.weights).ravel(),
        "cut_bias": np.rint(bias).astype(np.int32),
        "state_weights": np.pad(weights, ((0, 0), (0, COLUMNS - weights.shape[1]))).copy("C"),
        "label_relations": relations,
        "label_nuclei": nuclei,
    }
    trees = [_parse(arrays, analysis)[1] for analysis in analyses]
    for name, length, most in ("bigrams", 2, KEPT_BIGRAMS), ("trigrams", 3, KEPT_TRIGRAMS):
        paths = np.concatenate([relation_paths(tree, length)[1] for tree in trees])
        codes, counts = np.unique(paths, return_counts=True)
        arrays[name] = np.sort(codes[np.argsort(-counts, kind="stable")[:most]]).astype(np.int32)
    return arrays


def _stacked(examples: Sequence[Any], slots: int) -> tuple[Any, Integers]:
    """Gives the design and the labels of all the documents."""
    table, answers = (np.concatenate(part) for part in zip(*examples, strict=True))
    return one_hot(table, slots), answers


def _quantised(weights: Floats) -> Integers:
    return to_int8(weights * 127 / np.abs(weights).max())


def _parse(arrays: Arrays, analysis: Analysis) -> tuple[Any, Any]:
    """Gives the units of one document, and the nodes of a tree over them all."""
    units = Segmenter(arrays).segment(analysis)
    return units, Parser(arrays).parse(analysis, units, [(0, len(units))]).nodes


def measure_rst(arrays: Arrays, test: Sequence[RstDocument], analyse: Analyse) -> dict[str, float]:
    """Gives F of the cuts inside sentences, and of the inner nodes as in the original Parseval."""
    said, true = defaultdict[str, set[Any]](set), defaultdict[str, set[Any]](set)
    for number, document in enumerate(test):
        analysis = analyse([document.text])
        gold = gold_units(document, analysis), document.nodes
        for items, (units, nodes) in (said, _parse(arrays, analysis)), (true, gold):
            cuts = np.setdiff1d(units["first"], analysis.sentences["first"])
            items["cuts"] |= {(number, cut) for cut in cuts}
            # A node is known by its tokens, so that trees over different units compare.
            extents = units["first"][nodes["first"]], units["end"][nodes["end"] - 1]
            for name, fields in _MEASURES.items():
                labelled = zip(*extents, *(nodes[field] for field in fields), strict=True)
                items[name] |= {(number, *node) for node in labelled}
    return {name: retrieval(said[name], true[name]).f for name in true}
