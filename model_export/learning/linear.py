"""Fits every linear classifier, as a support vector machine on sparse features."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from .arrays import Floats

# On held-out data of two classes, a margin of one is worth about this much in log odds.
_LOG_ODDS_OF_MARGIN = 3


class Linear(NamedTuple):
    """Two classes share a column, which gives about the log odds of the second.

    More classes have a column each, whose sums are only margins.
    """

    weights: Floats
    bias: Floats  # It is one zero without an intercept.


def fit_linear(
    design: Any,
    labels: Any,
    cost: float,
    *,
    classes: int = 2,
    sample_weights: Any = 1,
    intercept: bool = False,
) -> Linear:
    """`labels` are in `range(classes)`. A higher `cost` of an error gives a closer fit."""
    # An empty row for each class gives a column even to one that the examples lack.
    rows = sparse.vstack([design, sparse.csr_array((classes, design.shape[1]))], format="csr")
    rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows)
    rows.sum_duplicates()
    model = LinearSVC(
        C=cost,
        dual=True,
        tol=0.3,
        # Fitting the classes together is several times quicker than each against the rest.
        multi_class="crammer_singer" if classes > 2 else "ovr",
        fit_intercept=intercept,
        random_state=0,
    )
    weights = np.r_[np.broadcast_to(sample_weights, len(labels)), np.ones(classes)]
    model.fit(rows, np.r_[labels, :classes], weights)
    bias = np.atleast_1d(model.intercept_)
    return Linear(model.coef_.T * _LOG_ODDS_OF_MARGIN, bias * _LOG_ODDS_OF_MARGIN)
