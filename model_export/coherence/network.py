"""Small networks that learn from three kinds of evidence at once, and are then averaged.

Ratings by the rubric fix the scale. People's ratings, each set on a scale of its own, only say
which of two texts is better. Few real texts are out of order, so shuffled copies teach that.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from stream_app.features.group import Matrix

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

NETWORKS, HIDDEN = 3, 80
STEPS, RATE, DECAY, DROPOUT = 450, 0.003, 0.8, 0.1
# Rows in a step: rated by the rubric, of each people's set, and pairs.
RUBRIC_ROWS, SET_ROWS, PAIRS = 128, 16, 48
# A standard deviation of a set's ratings is worth SET_SPREAD in logits.
SET_WEIGHT, SET_SPREAD = 0.18, 1.5
PAIR_WEIGHT, PAIR_MARGIN = 0.1, 0.15


@dataclass(frozen=True)
class Evidence:
    rows: Matrix
    ratings: Floats
    # Above 0 for the rows to train on that are rated from 1 to 3.
    weights: Floats
    # The rows of each set that people rated.
    sets: list[Indices]
    # Rows of a passage and of its shuffled sentences.
    pairs: Indices


def fit_network(evidence: Evidence, emphasis: Floats, seed: int = 0) -> Pipeline:
    """Predicts the logit of (coherence - 1) / 2. A feature of `emphasis` 0 is not used."""
    rubric = evidence.rows[evidence.weights > 0]
    # Held to the bulk of the training range, an odd text cannot make a network extrapolate.
    clip = MinMaxScaler(clip=True).fit(np.quantile(rubric, [0.005, 0.995], axis=0))
    scale = StandardScaler().fit(clip.transform(rubric))
    emphasis = emphasis * (clip.data_range_ > 0)
    used = emphasis > 0
    table = (scale.transform(clip.transform(evidence.rows)) * emphasis)[:, used].astype(np.float32)
    rng = np.random.default_rng(seed)
    fitted = [_fit(table, evidence, rng) for _ in range(NETWORKS)]
    inner, inner_bias, outer, outer_bias = zip(*fitted, strict=True)

    # Side by side they are one wide network, which scikit-learn can run and skl2onnx can export.
    model = MLPRegressor(hidden_layer_sizes=(NETWORKS * HIDDEN,), random_state=seed)
    model.partial_fit(np.zeros((1, len(used))), [0])
    wide = np.zeros((len(used), NETWORKS * HIDDEN))
    wide[used] = np.hstack(inner) * emphasis[used, None]
    model.coefs_ = [wide, np.concatenate(outer)[:, None] / NETWORKS]
    model.intercepts_ = [np.concatenate(inner_bias), np.mean(outer_bias, axis=0)]
    return make_pipeline(clip, scale, model)


def _fit(table: Matrix, evidence: Evidence, rng: np.random.Generator) -> list[Matrix]:
    """One network's weights and biases, by AdamW."""
    width = table.shape[1]
    inner = rng.standard_normal((width, HIDDEN), np.float32) * 0.3 / width**0.5
    outer = rng.standard_normal(HIDDEN, np.float32) * 0.5 / HIDDEN**0.5
    parameters = [inner, np.zeros_like(outer), outer, np.zeros(1, np.float32)]
    means, squares = ([np.zeros_like(one) for one in parameters] for _ in range(2))
    masks = (rng.random((2048, width)) >= DROPOUT) / np.float32(1 - DROPOUT)

    targets = (evidence.ratings - 1) / 2
    for rows in evidence.sets:
        targets[rows] *= SET_SPREAD / (targets[rows].std() or 1)
    pairs = evidence.pairs[rng.integers(len(evidence.pairs), size=(STEPS, PAIRS))]
    batches = np.hstack(
        [
            rng.choice(
                len(table), (STEPS, RUBRIC_ROWS), p=evidence.weights / evidence.weights.sum()
            ),
            *(rng.choice(rows, (STEPS, SET_ROWS)) for rows in evidence.sets),
            pairs[..., 0],
            pairs[..., 1],
        ]
    )
    for step, batch in enumerate(batches):
        # Both texts of a pair lose the same inputs.
        dropped = rng.integers(len(masks), size=len(batch) - PAIRS)
        inputs = table[batch] * masks[np.append(dropped, dropped[-PAIRS:])]
        hidden = np.maximum(inputs @ inner + parameters[1], 0)
        error = _loss_gradient(hidden @ outer + parameters[3], targets[batch])
        back = np.outer(error, outer) * (hidden > 0)
        gradients = inputs.T @ back, back.sum(axis=0), error @ hidden, error.sum(keepdims=True)

        rate = RATE * min((step + 1) / 50, 1 - step / STEPS)
        for one, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / (step + 1)) * (gradient**2 - square)
            one -= rate * mean / (np.sqrt(square) + 1e-7)
        inner *= 1 - rate * DECAY
        outer *= 1 - rate * DECAY
    return parameters


def _loss_gradient(logits: Floats, targets: Floats) -> Matrix:
    rubric = (expit(logits[:RUBRIC_ROWS]) - targets[:RUBRIC_ROWS]) / RUBRIC_ROWS
    # Taking out each set's mean error leaves its offset free.
    people = (logits - targets)[RUBRIC_ROWS : -2 * PAIRS].reshape(-1, SET_ROWS)
    people = (
        (people - people.mean(axis=1, keepdims=True)).ravel() * SET_WEIGHT / max(people.size, 1)
    )
    ordered, shuffled = logits[-2 * PAIRS :].reshape(2, PAIRS)
    pull = expit((shuffled - ordered) / PAIR_MARGIN) * PAIR_WEIGHT / PAIR_MARGIN / PAIRS
    return np.concatenate([rubric, people, -pull, pull]).astype(np.float32)
