"""scikit-learn trains small networks with this set-up, which needs no JAX."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from .arrays import Floats


def fit_network(
    rows: Floats,
    labels: Any,
    weights: Floats | None = None,
    *,
    hidden: tuple[int, ...],
    penalty: float,
    schedule: Sequence[tuple[float, int]],
    seed: int,
    batch: int = 256,
) -> Any:
    """Takes scaled rows. Labels that are floats make a regressor, and others a classifier.

    `schedule` holds pairs of a learning rate and its number of epochs.
    """
    kind = MLPRegressor if labels.dtype.kind == "f" else MLPClassifier
    network = kind(
        hidden_layer_sizes=hidden,
        alpha=penalty,
        batch_size=min(batch, len(rows)),
        n_iter_no_change=schedule[0][1],
        warm_start=True,
        random_state=seed % 2**32,
    )
    # The number of epochs is a budget, not a failure to converge.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, epochs in schedule:
            network.set_params(learning_rate_init=rate, max_iter=epochs)
            network.fit(rows, labels, None if weights is None else weights.astype(np.float32))
    return network


def side_by_side(weights: Sequence[Any], biases: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """Joins networks of three layers into one that gives their mean, in fewer ONNX nodes."""
    first, middle, last = zip(*weights, strict=True)
    *hidden, output = zip(*biases, strict=True)
    layers = np.hstack(first), block_diag(*middle), np.vstack(last) / len(weights)
    # Weight decay leaves dead units with denormal weights, which multiply many times slower.
    flushed = [np.where(abs(layer) < 1e-12, 0, layer) for layer in layers]
    return flushed, [*map(np.concatenate, hidden), np.mean(output, axis=0)]
