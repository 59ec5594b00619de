"""This set-up trains every network that has a loss of its own. It needs the rebuild extra.

A network brings its starting weights, its loss and its batches.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import optax

_RATE, _LONGEST_GRADIENT = 0.004, 2


class Progress(NamedTuple):
    weights: Any
    optimiser_state: Any
    mean: Any  # This mean of the late steps' weights is the result.


class Descent(NamedTuple):
    """AdamW, at a rate that rises briefly and then falls."""

    steps: int
    decay: float
    decays: Any  # It has the shape of the weights, and says which arrays decay.

    def start(self, weights: Any) -> Progress:
        return Progress(weights, self._optimiser().init(weights), weights)

    def step(self, loss: Callable[..., Any], progress: Progress, *batch: Any) -> Progress:
        weights, state, mean = progress
        change, state = self._optimiser().update(jax.grad(loss)(weights, *batch), state, weights)
        weights = optax.apply_updates(weights, change)
        mean = optax.incremental_update(weights, mean, min(8 / self.steps, 1))
        return Progress(weights, state, mean)

    def _optimiser(self) -> optax.GradientTransformation:
        steps = self.steps
        rates = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 50, steps, _RATE / 10)
        return optax.chain(
            optax.clip_by_global_norm(_LONGEST_GRADIENT),
            optax.adamw(rates, weight_decay=self.decay, mask=self.decays),
        )
