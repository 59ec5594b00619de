"""Linear models whose features are rows of lookup tables."""

from collections.abc import Sequence
from math import prod

import numpy as np
from scipy import sparse

from model_export.learning.arrays import Floats, Integers, one_hot, to_int8
from model_export.learning.linear import fit_linear
from stream_app.analysis.syntax.codes import STEPS_PER_LOGIT

Tables = Sequence[tuple[int, ...]]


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


def fit_tables(
    tables: Tables, rows: Integers, labels: Integers, cost: float, classes: int = 2
) -> Floats:
    """Gives weights for every row of `tables`, from the rows that each example uses."""
    basis = backoff_basis(tables)
    design = one_hot(rows, basis.shape[0]) @ basis
    return basis @ fit_linear(design, labels, cost, classes=classes).weights


def quantised(logits: Floats) -> Integers:
    return to_int8(logits * STEPS_PER_LOGIT)
