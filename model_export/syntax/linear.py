"""Fits logistic models whose features are rows of lookup tables."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from stream_app.analysis.syntax.codes import STEPS_PER_LOGIT

Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]
Tables = Sequence[tuple[int, ...]]

_BATCH = 1024


def one_hot(columns: Integers, width: int) -> sparse.csr_array:
    """A row for each row of `columns`, with a one at each index that it lists."""
    count, each = columns.shape
    starts = np.arange(0, count * each + 1, each, dtype=np.int32)
    ones = np.ones(count * each, np.float32)
    return sparse.csr_array((ones, columns.ravel().astype(np.int32), starts), shape=(count, width))


def backoff_basis(tables: Tables) -> sparse.csr_array:
    """Writes each table row as a sum of parameters: its own, and one for each run of its axes.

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
    """AdaGrad. Returns the weights of `design` and those of each example's row of `vectors`."""
    if vectors is None or vector_of is None:
        vectors, vector_of = np.zeros((1, 0), np.float32), np.zeros(len(labels), np.intp)
    rng = np.random.default_rng(0)
    batches = []
    for examples in np.array_split(rng.permutation(len(labels)), len(labels) // _BATCH + 1):
        block = design[examples]
        used, columns = np.unique(block.indices, return_inverse=True)
        block = sparse.csr_array((block.data, columns, block.indptr), (len(examples), len(used)))
        batches.append((examples, used, block))
    weights = np.zeros((design.shape[1], classes), np.float32)
    projection = np.zeros((vectors.shape[1], classes), np.float32)
    # Starting the sums above zero keeps a feature that was met once from taking a full step.
    squares, projection_squares = np.full_like(weights, 0.1), np.full_like(projection, 0.1)
    for _ in range(epochs):
        for batch in rng.permutation(len(batches)):
            examples, used, block = batches[batch]
            block.data = (rng.random(block.nnz, np.float32) >= dropout).astype(np.float32)
            dense, current = vectors[vector_of[examples]], weights[used]
            residual = softmax(block @ current + dense @ projection, axis=1)
            residual[np.arange(len(examples)), labels[examples]] -= 1
            gradient = block.T @ residual
            squares[used] = total = squares[used] + gradient**2
            weights[used] = current - rate * gradient / np.sqrt(total)
            gradient = dense.T @ residual
            projection_squares += gradient**2
            projection -= rate * gradient / np.sqrt(projection_squares)
    return weights * np.float32(1 - dropout), projection


def fit_tables(
    tables: Tables, rows: Integers, labels: Integers, classes: int, **how: Any
) -> Floats:
    """Weights for every row of `tables`, from the rows that each example uses."""
    basis = backoff_basis(tables)
    weights, _ = fit_softmax(one_hot(rows, basis.shape[0]) @ basis, labels, classes, **how)
    return basis @ weights


def centred(logits: Floats) -> Floats:
    """The same softmax with each row's best lane at zero, so that only losers' sums saturate."""
    return logits - logits.max(axis=1, keepdims=True)


def quantised(logits: Floats) -> NDArray[np.int8]:
    return np.rint(logits * STEPS_PER_LOGIT).clip(-127, 127).astype(np.int8)
