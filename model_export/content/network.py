"""The block model's network: a dense layer, a GRU in each direction, and a small head.

It needs the rebuild extra. JAX trains it on whole pages, and pages/network.h serves it.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from model_export.learning.arrays import Floats
from model_export.learning.descent import Descent
from stream_app.pages.classifier import SIZES

Weights = dict[str, Any]

_, _DENSE, _STATE, _HEAD = SIZES
_GATES = 3 * _STATE
# JAX compiles a function for each shape, so a page is padded to one of these or cut to the last.
_LENGTHS = (24, 48, 96, 160, 256, 384, 640, 1024)
_BLOCKS_A_STEP, _MOST_PAGES_A_STEP = 6144, 48
_MOST_STEPS, _DECAY = 12_000, 0.15
# The same noise and dropout hold for a whole page, or the GRU would average them away.
_NOISE, _DROPOUT = 0.27, 0.15
_CHANGE_COST = 0.15  # of one block that a twin gets otherwise


class Sample(NamedTuple):
    """One page. The arrays have an entry for each block."""

    rows: Floats
    shares: Floats
    weights: Floats
    words: NDArray[np.int32]
    is_complete: bool  # Its gold says of every block whether it is content.
    frequency: float  # with which it is drawn
    # The rows of the same page with a menu or a ticker added, and how many blocks that put first.
    twin: Floats
    shift: int


def fit(samples: Sequence[Sample]) -> Weights:
    """The loss is cross-entropy, less a page's smooth word F.

    To that it adds how far the choices for a page differ from those for its twin.
    """
    rng, steps = np.random.default_rng(0), min(_MOST_STEPS, len(samples))
    some = np.concatenate([each.rows[rng.integers(len(each.rows), size=5)] for each in samples])
    centre, spread = some.mean(axis=0), np.maximum(some.std(axis=0), 0.2)
    start = _initial(len(centre), rng)
    descent = Descent(steps, _DECAY, {name: not name.endswith("bias") for name in start})

    def loss(
        weights: Weights, key: Any, rows: Any, shares: Any, costs: Any, words: Any, mask: Any
    ) -> Any:
        noise_key, dropout_key = jax.random.split(key)
        pages, twins = shares.shape[1], rows.shape[1] - shares.shape[1]
        columns = np.r_[:pages, :twins]
        noise = _NOISE * jax.random.normal(noise_key, (pages, len(centre)))[columns]
        awake = jax.random.bernoulli(dropout_key, 1 - _DROPOUT, (pages, _DENSE))[columns]
        logits = logits_of(weights, (rows - centre) / spread + noise, mask, awake / (1 - _DROPOUT))
        entropy = costs * optax.sigmoid_binary_cross_entropy(logits[:, :pages], shares)
        chances = jax.nn.sigmoid(logits)
        kept = words * chances[:, :pages]
        word_f = (2 * (kept * shares).sum(0) + 1) / ((kept + words * shares).sum(0) + 1)
        changes = jnp.abs(chances[:, :twins] - chances[:, pages:]) * mask[:, :twins]
        change = jnp.log1p(changes.sum(0)).sum() * pages / twins
        return (entropy.sum() - word_f.sum() + _CHANGE_COST * change) / 24

    step, progress = jax.jit(partial(descent.step, loss)), descent.start(start)
    for number, batch in zip(range(steps), _batches(samples, rng), strict=False):
        progress = step(progress, np.array([0, number], "u4"), *batch)
    fitted = {name: np.array(array) for name, array in progress.mean.items()}
    fitted["dense"] /= spread[:, None]
    fitted["dense_bias"] -= centre @ fitted["dense"]
    # Weights that decay to denormal numbers would slow every multiplication.
    return {name: array * (np.abs(array) > 1e-6) for name, array in fitted.items()}


def _initial(inputs: int, rng: np.random.Generator) -> Weights:
    """The arrays are those of `Network` in network.h."""
    shapes = {
        "dense": (inputs, _DENSE),
        "encoder": (_DENSE, 2 * _GATES + _HEAD),
        "recurrent": (2, _STATE, _GATES + _HEAD),
    }
    weights = {name: rng.normal(size=shape) / np.sqrt(shape[-2]) for name, shape in shapes.items()}
    weights["output"] = rng.normal(size=_HEAD) / np.sqrt(_HEAD)
    # The update gates start with memories from one block to about twenty.
    gates = np.r_[np.linspace(-1, 3, _STATE), np.zeros(2 * _STATE)]
    weights["encoder_bias"] = np.r_[gates, gates, np.zeros(_HEAD)]
    weights |= {"dense_bias": np.zeros(_DENSE), "output_bias": np.zeros(1)}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def logits_of(weights: Weights, rows: Any, mask: Any, awake: Any = 1) -> Any:
    """`rows` is blocks by pages by inputs, and `mask` is 0 in the padding."""
    dense = jax.nn.relu(rows @ weights["dense"] + weights["dense_bias"]) * awake
    forward, backward, head = (
        dense @ weights["encoder"][:, part] + weights["encoder_bias"][part]
        for part in np.s_[:_GATES, _GATES:-_HEAD, -_HEAD:]
    )
    to_gates, to_head = jnp.split(weights["recurrent"], [_GATES], -1)

    def advance(state: Any, block: Any) -> Any:
        given, is_real = jnp.split(block[0], 3, -1), block[1]
        recalled = jnp.split(state @ to_gates, 3, -1)
        update, reset = (jax.nn.sigmoid(given[gate] + recalled[gate]) for gate in (0, 1))
        state = (update * state + (1 - update) * jnp.tanh(given[2] + reset * recalled[2])) * is_real
        return state, state

    both_ways = jnp.stack([forward, backward[::-1]], 1), jnp.stack([mask, mask[::-1]], 1)[..., None]
    _, states = jax.lax.scan(advance, jnp.zeros((2, rows.shape[1], _STATE)), both_ways)
    head += states[:, 0] @ to_head[0] + states[::-1, 1] @ to_head[1]
    return jax.nn.relu(head) @ weights["output"] + weights["output_bias"]


def _batches(samples: Sequence[Sample], rng: np.random.Generator) -> Iterator[list[Floats]]:
    """Pages of like length: rows, shares, weights, words and mask. Some twins follow the pages."""
    buckets = np.searchsorted(_LENGTHS[:-1], [len(each.twin) for each in samples])
    frequencies = np.array([each.frequency for each in samples])
    sizes = np.minimum(_BLOCKS_A_STEP // np.array(_LENGTHS), _MOST_PAGES_A_STEP)
    masses = np.bincount(buckets, frequencies, len(_LENGTHS))
    while True:
        bucket = rng.choice(len(_LENGTHS), p=masses / sizes / (masses / sizes).sum())
        length, chances = _LENGTHS[bucket], frequencies * (buckets == bucket) / masses[bucket]
        pages, twins = sizes[bucket], sizes[bucket] // 3
        rows = np.zeros((length, pages + twins, samples[0].rows.shape[1]), np.float32)
        others = np.zeros((4, length, pages + twins), np.float32)
        for column, drawn in enumerate(rng.choice(len(samples), pages, p=chances)):
            page = samples[drawn]
            # A window of the twin, in which the page's blocks stand beside their copies.
            count = min(len(page.twin), length)
            start = np.clip(rng.integers(len(page.twin)) - length // 2, 0, len(page.twin) - count)
            blocks = np.arange(start, start + count) - page.shift
            positions = np.flatnonzero((blocks >= 0) & (blocks < len(page.rows)))
            words = page.words * (page.is_complete and len(positions) == len(page.rows))
            rows[positions, column] = page.rows[blocks[positions]]
            for kind, values in enumerate([page.shares, page.weights, words, np.ones(len(words))]):
                others[kind, positions, column] = values[blocks[positions]]
            if column < twins:
                rows[:count, pages + column] = page.twin[start : start + count]
                others[3, :count, pages + column] = 1
        yield [rows, *others[:3, :, :pages], others[3]]
