"""Small networks that learn from three kinds of evidence at once, and are then averaged.

Ratings by the rubric fix the scale. People's ratings, each set on a scale of its own, only say
which of two texts is better. Few real texts are out of order, so shuffled copies teach that.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from stream_app.features.group import Matrix

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

NETWORKS, HIDDEN = 3, 80
STEPS, WARM_UP, RATE, DECAY, DROPOUT = 450, 50, 0.003, 0.8, 0.1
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


class Weights(NamedTuple):
    inner: Any
    inner_bias: Any
    outer: Any
    outer_bias: Any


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


def _fit(table: Matrix, evidence: Evidence, rng: np.random.Generator) -> Weights:
    width = table.shape[1]
    start = Weights(
        rng.standard_normal((width, HIDDEN), np.float32) * 0.3 / width**0.5,
        np.zeros(HIDDEN, np.float32),
        rng.standard_normal(HIDDEN, np.float32) * 0.5 / HIDDEN**0.5,
        np.zeros(1, np.float32),
    )
    masks = (rng.random((2048, width)) >= DROPOUT) / np.float32(1 - DROPOUT)
    targets = (evidence.ratings - 1) / 2
    for rows in evidence.sets:
        targets[rows] *= SET_SPREAD / (targets[rows].std() or 1)
    chances = evidence.weights / evidence.weights.sum()
    pairs = evidence.pairs[rng.integers(len(evidence.pairs), size=(STEPS, PAIRS))]
    batches = np.hstack(
        [
            rng.choice(len(table), (STEPS, RUBRIC_ROWS), p=chances),
            *(rng.choice(rows, (STEPS, SET_ROWS)) for rows in evidence.sets),
            pairs[..., 0],
            pairs[..., 1],
        ]
    )
    # Both texts of a pair lose the same inputs.
    dropped = rng.integers(len(masks), size=(STEPS, batches.shape[1] - PAIRS))
    dropped = np.hstack([dropped, dropped[:, -PAIRS:]])
    return jax.device_get(_descend(start, table, masks, (batches, dropped, targets[batches])))


@jax.jit
def _descend(start: Weights, table: Matrix, masks: Matrix, steps: Any) -> Weights:
    optimiser = optax.adamw(
        lambda step: RATE * jnp.minimum((step + 1) / WARM_UP, 1 - step / STEPS),
        b2=0.99,
        weight_decay=DECAY,
        mask=Weights(inner=True, inner_bias=False, outer=True, outer_bias=False),
    )

    def learn(progress: Any, step: Any) -> Any:
        (weights, state), (batch, dropped, targets) = progress, step
        gradient = jax.grad(_loss)(weights, table[batch] * masks[dropped], targets)
        change, state = optimiser.update(gradient, state, weights)
        return (optax.apply_updates(weights, change), state), None

    (fitted, _), _ = jax.lax.scan(learn, (start, optimiser.init(start)), steps)
    return fitted


def _loss(weights: Weights, inputs: jax.Array, targets: jax.Array) -> jax.Array:
    hidden = jax.nn.relu(inputs @ weights.inner + weights.inner_bias)
    logits = hidden @ weights.outer + weights.outer_bias
    rubric = optax.sigmoid_binary_cross_entropy(logits[:RUBRIC_ROWS], targets[:RUBRIC_ROWS])
    # The variance of a set's errors leaves its offset free.
    people = (logits - targets)[RUBRIC_ROWS : -2 * PAIRS].reshape(-1, SET_ROWS).var(axis=1)
    ordered, shuffled = logits[-2 * PAIRS :].reshape(2, PAIRS)
    return (
        rubric.mean()
        + SET_WEIGHT * people.sum() / max(2 * len(people), 1)
        + PAIR_WEIGHT * jax.nn.softplus((shuffled - ordered) / PAIR_MARGIN).mean()
    )
