"""Fits logistic models whose features are rows of lookup tables."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from model_export.learning.arrays import Floats, Integers, one_hot, to_int8
from model_export.learning.embeddings import (
    NO_CLASS,
    TABLE,
    Bag,
    EmbeddingLearner,
    padded,
    softmax_loss,
)
from stream_app.analysis.syntax.codes import STEPS_PER_LOGIT

Tables = Sequence[tuple[int, ...]]

_BATCH = 1024
# Starting above zero keeps a feature that was met once from taking a full step.
_SEEN = 0.1


def backoff_basis(tables: Tables) -> sparse.csr_array:
    """Writes each table row as a sum of parameters: one for it, and one for each run of its axes.

    A combination that training never met then still has weights, at no cost when scoring.
    """
    blocks = []
    for shape in tables:
        axes = np.indices(shape).reshape(len(shape), -1)
        runs = {(0, len(shape))} | {
            (first, first + size) for size in (1, 2) for first in range(len(shape) - size + 1)
        }
        parts = [
            one_hot(np.ravel_multi_index(axes[a:b], shape[a:b]).reshape(-1, 1), prod(shape[a:b]))
            for a, b in sorted(runs)
        ]
        blocks.append(sparse.hstack(parts))
    return sparse.csr_array(sparse.block_diag(blocks))


def fit_softmax(
    design: sparse.csr_array,
    labels: Integers,
    classes: int,
    *,
    vectors: Floats | None = None,
    vector_of: Integers | None = None,
    epochs: int = 6,
    rate: float = 0.1,
    dropout: float = 0.1,
) -> tuple[Floats, Floats]:
    """Returns the weights of `design` and those of each example's row of `vectors`."""
    if vectors is None or vector_of is None:
        vectors, vector_of = np.zeros((1, 0), np.float32), np.zeros(len(labels), np.intp)
    rng = np.random.default_rng(0)
    batches = [
        (
            Bag.of(design[examples]),
            padded(vector_of[examples]),
            padded(labels[examples].astype(np.int32), NO_CLASS),
        )
        for examples in np.array_split(rng.permutation(len(labels)), len(labels) // _BATCH + 1)
    ]
    sizes = {TABLE: design.shape[1], "projection": vectors.shape[1]}
    zeros = {name: np.zeros((size, classes), np.float32) for name, size in sizes.items()}
    learner = EmbeddingLearner(_loss, zeros, dict.fromkeys(zeros, rate), _SEEN)
    for _ in range(epochs):
        for batch in rng.permutation(len(batches)):
            bag, vector_rows, answers = batches[batch]
            awake = rng.random(bag.weights.nnz, np.float32) >= dropout
            bag.weights.data = awake.astype(np.float32)
            learner.learn(bag, vectors[vector_rows], answers)
    weights = learner.weights
    return weights[TABLE] * np.float32(1 - dropout), weights["projection"]


def _loss(sums: Any, weights: Any, vectors: Any, labels: Any) -> Any:
    return softmax_loss(sums + vectors @ weights["projection"], labels)


def fit_tables(
    tables: Tables, rows: Integers, labels: Integers, classes: int, **how: Any
) -> Floats:
    """Weights for every row of `tables`, from the rows that each example uses."""
    basis = backoff_basis(tables)
    weights, _ = fit_softmax(one_hot(rows, basis.shape[0]) @ basis, labels, classes, **how)
    return basis @ weights


def quantised(logits: Floats) -> Integers:
    return to_int8(logits * STEPS_PER_LOGIT)
