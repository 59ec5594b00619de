"""Small networks that learn the rubric's ratings, and are then averaged.

Each also learns readability, which is rated more finely, and so steadies the hidden units. That,
dropout and the loss on pairs are why they are in JAX: scikit-learn's network does worse.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from model_export.learning.arrays import Floats, Integers
from stream_app.features.group import Matrix

NETWORKS, HIDDEN = 4, 64
STEPS, WARM_UP, RATE, DECAY, DROPOUT = 1600, 50, 0.004, 0.8, 0.1
# In a step: rated rows, and pairs of a passage and its shuffled sentences.
ROWS, PAIRS = 128, 16
PAIR_WEIGHT, PAIR_MARGIN = 0.04, 0.15
TARGETS = 2


class Network(NamedTuple):
    inner: Any
    inner_bias: Any
    outer: Any
    outer_bias: Any

    def logits(self, inputs: Any, maximum: Any = np.maximum) -> Any:
        return maximum(inputs @ self.inner + self.inner_bias, 0) @ self.outer + self.outer_bias


def fit_network(table: Matrix, targets: Floats, weights: Floats, pairs: Integers) -> Network:
    """Predicts the logit of the first target from `table`. The targets run from 0 to 1."""
    rng, chances, width = np.random.default_rng(0), weights / weights.sum(), table.shape[1]
    masks = (rng.random((2048, width)) >= DROPOUT) / np.float32(1 - DROPOUT)
    fitted = []
    for _ in range(NETWORKS):
        start = Network(
            rng.standard_normal((width, HIDDEN), np.float32) * 0.3 / width**0.5,
            np.zeros(HIDDEN, np.float32),
            rng.standard_normal((HIDDEN, TARGETS), np.float32) * 0.5 / HIDDEN**0.5,
            np.zeros(TARGETS, np.float32),
        )
        rated = rng.choice(len(chances), (STEPS, ROWS), p=chances)
        drawn = rng.choice(pairs, (STEPS, PAIRS))
        # Both texts of a pair lose the same inputs.
        dropped = rng.integers(len(masks), size=(STEPS, ROWS + PAIRS))
        steps = (
            np.hstack([rated, drawn[..., 0], drawn[..., 1]]),
            np.hstack([dropped, dropped[:, ROWS:]]),
            targets[rated],
        )
        fitted.append(jax.device_get(_descend(start, table, masks, steps)))
    inner, inner_bias, outer, outer_bias = zip(*fitted, strict=True)
    # Side by side they are one wide network.
    return Network(
        np.hstack(inner),
        np.concatenate(inner_bias),
        np.vstack(outer)[:, 0] / NETWORKS,
        np.mean(outer_bias, axis=0)[0],
    )


@jax.jit
def _descend(start: Network, table: Matrix, masks: Matrix, steps: Any) -> Network:
    optimiser = optax.adamw(
        lambda step: RATE * jnp.minimum((step + 1) / WARM_UP, 1 - step / STEPS),
        b2=0.99,
        weight_decay=DECAY,
        mask=Network(inner=True, inner_bias=False, outer=True, outer_bias=False),
    )

    def learn(progress: Any, step: Any) -> Any:
        (network, state), (batch, dropped, targets) = progress, step
        gradient = jax.grad(_loss)(network, table[batch] * masks[dropped], targets)
        change, state = optimiser.update(gradient, state, network)
        return (optax.apply_updates(network, change), state), None

    (fitted, _), _ = jax.lax.scan(learn, (start, optimiser.init(start)), steps)
    return fitted


def _loss(network: Network, inputs: jax.Array, targets: jax.Array) -> jax.Array:
    logits = network.logits(inputs, jnp.maximum)
    ordered, shuffled = logits[ROWS:, 0].reshape(2, PAIRS)
    return (
        optax.sigmoid_binary_cross_entropy(logits[:ROWS], targets).mean()
        + PAIR_WEIGHT * jax.nn.softplus((shuffled - ordered) / PAIR_MARGIN).mean()
    )
