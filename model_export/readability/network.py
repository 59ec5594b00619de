"""Small networks that learn a share from 0 to 1, and to ignore hard wrapping.

scikit-learn's network has no dropout and no loss on pairs of texts, so these are in JAX.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.special import expit

from model_export.data.labelled import HIGHEST, LOWEST
from model_export.learning.arrays import Floats, Integers
from model_export.learning.descent import Descent
from model_export.learning.networks import side_by_side
from stream_app.features.group import Matrix

# The weights and the biases of each layer.
Layers = list[tuple[Any, Any]]

# A step draws this many texts, and this many pairs of a text and its wrapped copy.
_ROWS, _PAIRS = 128, 16
_MASKS = 2048
# Further targets only steady the hidden units, so each counts for little.
_FURTHER_WEIGHT = 0.05


def as_share(scores: Floats) -> Floats:
    return ((scores - LOWEST) / (HIGHEST - LOWEST)).clip(0, 1)


def as_score(logit: Any) -> Any:
    return LOWEST + (HIGHEST - LOWEST) * expit(logit)


def logits(layers: Layers, inputs: Any, maximum: Any = np.maximum) -> Any:
    for weights, biases in layers[:-1]:
        inputs = maximum(inputs @ weights + biases, 0)
    return inputs @ layers[-1][0] + layers[-1][1]


class Network(NamedTuple):
    """The settings of a fit."""

    hidden: tuple[int, int]
    steps: int
    dropout: float  # of the inputs
    decay: float
    consistency: float  # the cost of a difference within a pair
    members: int = 1

    def fit(self, table: Matrix, targets: Any, weights: Floats, pairs: Integers) -> Layers:
        """Gives one wide network that computes the members' mean logit of the first target."""
        rng, pairs = np.random.default_rng(0), pairs[weights[pairs[:, 0]] > 0]
        members = [
            self._fit_member(table, targets, weights, pairs, rng) for _ in range(self.members)
        ]
        per_member = (zip(*member, strict=True) for member in members)
        matrices, biases = side_by_side(*zip(*per_member, strict=True))
        *hidden, (outer, outer_bias) = zip(matrices, biases, strict=True)
        return [*hidden, (outer[:, 0], outer_bias[0])]

    def _fit_member(
        self, table: Matrix, targets: Floats, weights: Floats, pairs: Integers, rng: Any
    ) -> Layers:
        sizes = table.shape[1], *self.hidden, targets.shape[1]
        start = [
            (rng.standard_normal(shape, "f4") * gain / shape[0] ** 0.5, np.zeros(shape[1], "f4"))
            for shape, gain in zip(pairwise(sizes), (0.3, 0.7, 0.7), strict=True)
        ]
        masks = (rng.random((_MASKS, sizes[0])) >= self.dropout) / np.float32(1 - self.dropout)
        texts = rng.choice(len(weights), (self.steps, _ROWS), p=weights / weights.sum())
        paired = rng.choice(pairs, (self.steps, _PAIRS))
        # Both texts of a pair lose the same inputs.
        dropped = rng.integers(_MASKS, size=(self.steps, _ROWS + _PAIRS))
        steps = (
            np.hstack([texts, paired[..., 0], paired[..., 1]]),
            np.hstack([dropped, dropped[:, _ROWS:]]),
            targets[texts].astype(np.float32),
        )
        return jax.device_get(_descend(start, table, masks, steps, self.decay, self.consistency))


@jax.jit
def _descend(
    start: Layers, table: Matrix, masks: Matrix, steps: Any, decay: float, consistency: float
) -> Layers:
    descent = Descent(len(steps[0]), decay, [(True, False)] * len(start))

    def loss(layers: Layers, inputs: jax.Array, targets: jax.Array) -> jax.Array:
        outputs = logits(layers, inputs, jnp.maximum)
        misses = optax.sigmoid_binary_cross_entropy(outputs[:_ROWS], targets).mean(axis=0)
        plain, wrapped = jax.nn.sigmoid(outputs[_ROWS:, 0]).reshape(2, _PAIRS)
        further = _FURTHER_WEIGHT * misses[1:].sum()
        return misses[0] + further + consistency * abs(plain - wrapped).mean()

    def learn(progress: Any, step: Any) -> Any:
        texts, dropped, targets = step
        return descent.step(loss, progress, table[texts] * masks[dropped], targets), None

    return jax.lax.scan(learn, descent.start(start), steps)[0].mean
