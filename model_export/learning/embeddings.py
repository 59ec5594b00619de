"""AdaGrad for a model whose input is a sum of rows of one large table. It needs the rebuild extra.

JAX differentiates the loss and optax takes the steps. The sums are SciPy's, whose sparse products
touch only the rows that a batch uses.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np
import optax
from numpy.typing import NDArray
from scipy import sparse

from .arrays import Floats

# From the bag's sums, the other weights and the rest of a batch, to the batch's total loss.
Loss = Callable[..., jax.Array]

TABLE = "table"
# The class of padding, which adds nothing to the loss.
NO_CLASS = -1


def padded(array: NDArray[Any], value: int = 0) -> NDArray[Any]:
    """Lengthened to one of two sizes an octave, since JAX compiles a function for each shape."""
    step = 1 << max(len(array).bit_length() - 2, 0)
    filler = np.full((-len(array) % step, *array.shape[1:]), value, array.dtype)
    return np.concatenate([array, filler])


def softmax_loss(logits: jax.Array, classes: jax.Array) -> jax.Array:
    return optax.softmax_cross_entropy(logits, jax.nn.one_hot(classes, logits.shape[1])).sum()


class Bag(NamedTuple):
    """A row for each sum, with the weight of each of the `used` rows of the table in it."""

    weights: sparse.csr_array
    used: NDArray[np.intp]

    @classmethod
    def of(cls, whole: sparse.csr_array) -> "Bag":
        """`whole` has a column for every row of the table. Both axes are padded."""
        used, columns = np.unique(whole.indices, return_inverse=True)
        used = padded(used, whole.shape[1])
        starts = np.append(np.int32(0), padded(whole.indptr[1:], whole.nnz))
        shape = len(starts) - 1, len(used)
        return cls(sparse.csr_array((whole.data, columns.astype(np.int32), starts), shape), used)


class EmbeddingLearner:
    def __init__(
        self, loss: Loss, weights: Mapping[str, Floats], rates: Mapping[str, float], seen: float
    ) -> None:
        """`weights` holds TABLE. `seen` is where each sum of squared gradients starts."""
        self._loss, self._rates, self._others = loss, dict(rates), dict(weights)
        # A spare last row takes the padding.
        self._table = np.pad(self._others.pop(TABLE), ((0, 1), (0, 0)))
        start = optax.adagrad(1.0, seen).init
        self._table_state = jax.tree.map(np.array, start(self._table))
        self._states = {name: start(array) for name, array in self._others.items()}

    @property
    def weights(self) -> dict[str, Floats]:
        return {TABLE: self._table[:-1], **jax.tree.map(np.array, self._others)}

    def learn(self, bag: Bag, *batch: NDArray[Any], pace: float = 1.0) -> None:
        rates = {name: rate * pace for name, rate in self._rates.items()}
        rows = self._table.take(bag.used, axis=0)
        by_sum, self._others, self._states = _step(
            self._loss, bag.weights @ rows, self._others, self._states, rates, batch
        )
        state = jax.tree.map(lambda whole: whole.take(bag.used, axis=0), self._table_state)
        rows, state = _descend(rows, bag.weights.T @ np.asarray(by_sum), state, rates[TABLE])
        self._table[bag.used] = rows
        jax.tree.map(
            lambda whole, part: whole.__setitem__(bag.used, part), self._table_state, state
        )


@jax.jit
def _descend(weights: Any, gradient: Any, state: Any, rate: float) -> tuple[Any, Any]:
    change, state = optax.adagrad(rate, eps=0).update(gradient, state)
    return optax.apply_updates(weights, change), state


@partial(jax.jit, static_argnums=0)
def _step(loss: Loss, sums: Any, weights: Any, states: Any, rates: Any, batch: Any) -> Any:
    by_sum, gradients = jax.grad(loss, argnums=(0, 1))(sums, weights, *batch)
    for name in weights:
        weights[name], states[name] = _descend(
            weights[name], gradients[name], states[name], rates[name]
        )
    return by_sum, weights, states
