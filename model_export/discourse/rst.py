"""Trains the discourse segmenter and the RST parser on GUM."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from model_export.discourse.treebank import RstDocument, gold_units
from stream_app.analysis.discourse.parser import COLUMNS, SLOTS, Parser, state_examples
from stream_app.analysis.discourse.rhetoric import Nucleus
from stream_app.analysis.discourse.segmenter import SLOT_BITS, Segmenter, cut_examples
from stream_app.analysis.layout import Analysis
from stream_app.features.coherence.rhetoric import relation_paths

# Chosen on the development split.
CUT_COST, ACTION_COST, LABEL_COST = 0.1, 0.03, 0.03
KEPT_BIGRAMS, KEPT_TRIGRAMS = 32, 24


def train_rst(
    documents: Sequence[RstDocument], analyse: Callable[[list[str]], Analysis], seed: int = 0
) -> dict[str, NDArray[Any]]:
    analyses = [analyse([document.text]) for document in documents]
    cuts, states, labels = [], [], []
    for document, analysis in zip(documents, analyses, strict=True):
        units = gold_units(document, analysis)
        cuts.append(cut_examples(analysis, units))
        slots, built, free = state_examples(analysis, units, document.nodes)
        states.append((slots[free], built[free] >= 0))
        nodes = document.nodes[built[built >= 0]]
        labels.append((slots[built >= 0], nodes["relation"] * len(Nucleus) + nodes["nucleus"]))

    cut_weights, cut_model = _fit(cuts, 1 << SLOT_BITS, CUT_COST, seed, intercept=True)
    scale = 127 / np.abs(cut_weights).max()
    action_weights, _ = _fit(states, SLOTS, ACTION_COST, seed)
    label_weights, label_model = _fit(labels, SLOTS, LABEL_COST, seed)
    weights = np.zeros((SLOTS, COLUMNS), np.int8)
    weights[:, :1] = _quantise(action_weights)
    weights[:, 1 : 1 + label_weights.shape[1]] = _quantise(label_weights)
    relations, nuclei = np.divmod(label_model.classes_.astype(np.uint8), len(Nucleus))
    arrays = {
        "cut_weights": _quantise(cut_weights).ravel(),
        "cut_bias": np.rint(cut_model.intercept_ * scale).astype(np.int32),
        "state_weights": weights,
        "label_relations": relations,
        "label_nuclei": nuclei,
    }
    return arrays | _commonest_paths(arrays, analyses)


def _fit(
    examples: Sequence[tuple[NDArray[Any], NDArray[Any]]],
    slots: int,
    cost: float,
    seed: int,
    intercept: bool = False,
) -> tuple[NDArray[np.float64], LinearSVC]:
    """Weights (slots, classes or 1) of a linear SVM."""
    table, answers = (np.concatenate(part) for part in zip(*examples, strict=True))
    starts = np.arange(0, table.size + 1, table.shape[1], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(table.size), table.ravel().astype(np.int32), starts), (len(table), slots)
    )
    matrix.sum_duplicates()
    model = LinearSVC(C=cost, dual=True, tol=0.01, fit_intercept=intercept, random_state=seed)
    return model.fit(matrix, answers).coef_.T, model


def _quantise(weights: NDArray[np.float64]) -> NDArray[np.int8]:
    return np.rint(weights * 127 / np.abs(weights).max()).astype(np.int8)


def _commonest_paths(
    arrays: dict[str, NDArray[Any]], analyses: Sequence[Analysis]
) -> dict[str, NDArray[Any]]:
    segmenter, parser = Segmenter(arrays), Parser(arrays)
    trees = []
    for analysis in analyses:
        units = segmenter.segment(analysis)
        trees.append(parser.parse(analysis, units, [(0, len(units))]).nodes)
    kept = {}
    for name, length, most in ("bigrams", 2, KEPT_BIGRAMS), ("trigrams", 3, KEPT_TRIGRAMS):
        paths = np.concatenate([relation_paths(tree, length)[1] for tree in trees])
        codes, counts = np.unique(paths, return_counts=True)
        kept[name] = np.sort(codes[np.argsort(-counts, kind="stable")[:most]]).astype(np.int32)
    return kept
