"""Trains the sentence-order model on running text, which needs no labels.

It makes one pass over the passages. `_loss` holds the network that the compiled LinkModel runs.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from model_export.learning.arrays import Arrays, Flags, Floats, to_int8
from model_export.learning.descent import Descent
from model_export.learning.tokens import Analyse
from stream_app.analysis.discourse import links
from stream_app.analysis.discourse.links import HIDDEN, SUMS, Link
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.discourse.pairs import REACH, Pair, pair_features
from stream_app.analysis.layout import Analysis

SLOTS = links.WORD_SLOTS + (1 << links.CUE_BITS)
CLASSES = Link.UNRELATED + 1
BATCH, DECAY = 32, 0.15
# JAX compiles a function for each shape, so a batch has this many pairs, and its slots are padded.
PAIRS, PADDING = 3072, 4096
# The features of a pair are small numbers, which would otherwise be learnt too slowly.
PAIR_SCALE = 4


def train_links(passages: Sequence[str], analyse: Analyse, space: LsaSpace) -> Arrays:
    """The passages of each genre stand together."""
    rng = np.random.default_rng(0)
    # A batch is sorted, so that a passage's neighbour there is mostly of the same genre.
    batches = np.array_split(rng.permutation(len(passages)), max(1, len(passages) // BATCH))
    start = _starting_weights(rng)
    descent = Descent(len(batches), DECAY, {name: name == "table" for name in start})
    step, progress = jax.jit(partial(descent.step, _loss)), descent.start(start)
    met = np.zeros(SLOTS, bool)
    for batch in batches:
        analysis = analyse([passages[index] for index in np.sort(batch)])
        pairs = np.stack(sample_pairs(analysis, rng))
        firsts, seconds, classes = pairs[:, np.resize(rng.permutation(pairs.shape[1]), PAIRS)]
        features = pair_features(space, analysis, firsts, seconds)
        uses = links.sentence_slots(analysis)
        met[uses[1]] = True
        padded = [np.pad(column, (0, -len(column) % PADDING)) for column in uses]
        progress = step(progress, padded, firsts, seconds, features, classes)
    return _to_arrays(jax.tree.map(np.array, progress.mean), met)


def sample_pairs(analysis: Analysis, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    """Each sentence gets a pair of each class that its passage is long enough for."""
    count = len(analysis.sentences)
    anchors, document = np.arange(count), analysis.sentences["document"]
    firsts, seconds, classes = [], [], []
    for lag, forward, backward in (
        (1, Link.NEXT, Link.PREVIOUS),
        (2, Link.SECOND_NEXT, Link.SECOND_PREVIOUS),
        (rng.integers(3, REACH + 1, count), Link.FAR_AFTER, Link.FAR_BEFORE),
    ):
        partners = anchors + lag
        inside = partners < analysis.documents[document, 1]
        firsts += [anchors[inside], partners[inside]]
        seconds += [partners[inside], anchors[inside]]
        classes += [np.full(inside.sum(), forward), np.full(inside.sum(), backward)]
    strangers = (anchors + rng.integers(1, np.where(anchors % 2, 60, count + 1))) % count
    apart = document[strangers] != document
    firsts.append(anchors[apart])
    seconds.append(strangers[apart])
    classes.append(np.full(apart.sum(), Link.UNRELATED))
    return np.concatenate(firsts), np.concatenate(seconds), np.concatenate(classes)


def _starting_weights(rng: np.random.Generator) -> dict[str, Floats]:
    def noise(scale: float, *shape: int) -> Floats:
        return scale * rng.standard_normal(shape, np.float32)

    return {
        "table": noise(0.02, SLOTS, links.ENCODING),
        "pair_weights": noise(0.3 / PAIR_SCALE, Pair.PAIR_FEATURES, SUMS),
        "output_weights": noise(0.15, HIDDEN, CLASSES),
        "output_bias": noise(0, CLASSES),
    }


def _loss(weights: Any, uses: Any, firsts: Any, seconds: Any, pairs: Any, classes: Any) -> Any:
    """An encoding has a half for the sentence as the first of a pair, and one as the second."""
    sentences, slots, values = uses
    rows = weights["table"][slots] * values[:, None]
    encodings = jax.ops.segment_sum(rows, sentences, len(slots) // links.CUES)
    first, second = encodings[:, :HIDDEN][firsts], encodings[:, HIDDEN:][seconds]
    sums = first[:, :SUMS] + second[:, :SUMS] + PAIR_SCALE * pairs @ weights["pair_weights"]
    hidden = jnp.hstack([jax.nn.relu(sums), first[:, SUMS:] * second[:, SUMS:]])
    logits = hidden @ weights["output_weights"] + weights["output_bias"]
    return optax.softmax_cross_entropy_with_integer_labels(logits, classes).mean()


def _to_arrays(weights: Mapping[str, Floats], met: Flags) -> Arrays:
    embeddings = weights["table"] * met[:, None]
    step = np.abs(embeddings).max() / 127
    spare = Link.LINK_COLUMNS - CLASSES
    return {
        "embeddings": to_int8(embeddings / step),
        "embedding_step": np.array([step], np.float32),
        "pair_weights": weights["pair_weights"] * PAIR_SCALE,
        "output_weights": np.pad(weights["output_weights"], ((0, 0), (0, spare))),
        "output_bias": np.pad(weights["output_bias"], (0, spare)),
    }
