"""Trains the sentence-order model on running text, which needs no labels.

It makes one pass over the passages. `_loss` holds the network that the compiled LinkModel runs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from scipy import sparse

from model_export.learning.arrays import Arrays, Flags, Floats, to_int8
from model_export.learning.embeddings import (
    NO_CLASS,
    TABLE,
    Bag,
    EmbeddingLearner,
    padded,
    softmax_loss,
)
from model_export.learning.tokens import Analyse
from stream_app.analysis.discourse import links
from stream_app.analysis.discourse.links import HIDDEN, SUMS, Link
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.discourse.pairs import REACH, Pair, pair_features
from stream_app.analysis.layout import Analysis

SLOTS = links.WORD_SLOTS + (1 << links.CUE_BITS)
CLASSES = Link.UNRELATED + 1
BATCH = 32
RATES = {TABLE: 0.06, "pair_weights": 0.2, "output_weights": 0.05, "output_bias": 0.05}
# A rare slot starts as if it had been seen often, so that a few examples move it little.
SEEN = 30


def train_links(passages: Sequence[str], analyse: Analyse, space: LsaSpace) -> Arrays:
    """The passages of each genre stand together."""
    rng = np.random.default_rng(0)
    # A batch is sorted, so that a passage's neighbour there is mostly of the same genre.
    batches = np.array_split(rng.permutation(len(passages)), max(1, len(passages) // BATCH))
    learner = EmbeddingLearner(_loss, _starting_weights(rng), RATES, SEEN)
    met = np.zeros(SLOTS, bool)
    for done, batch in enumerate(batches):
        analysis = analyse([passages[index] for index in np.sort(batch)])
        firsts, seconds, classes = sample_pairs(analysis, rng)
        features = pair_features(space, analysis, firsts, seconds)
        pace = min(1.0, 2 * (1 - done / len(batches)))
        sentences, slots, values = links.sentence_slots(analysis)
        met[slots] = True
        uses = sparse.csr_array((values, (sentences, slots)), (len(analysis.sentences), SLOTS))
        pairs = padded(firsts), padded(seconds), padded(features), padded(classes, NO_CLASS)
        learner.learn(Bag.of(uses), *pairs, pace=pace)
    return _to_arrays(learner.weights, met)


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
        TABLE: noise(0.02, SLOTS, links.ENCODING),
        "pair_weights": noise(0.3, Pair.PAIR_FEATURES, SUMS),
        "output_weights": noise(0.15, HIDDEN, CLASSES),
        "output_bias": noise(0, CLASSES),
    }


def _loss(encodings: Any, weights: Any, firsts: Any, seconds: Any, pairs: Any, classes: Any) -> Any:
    """An encoding has a half for the sentence as the first of a pair, and one as the second."""
    first, second = encodings[:, :HIDDEN][firsts], encodings[:, HIDDEN:][seconds]
    sums = first[:, :SUMS] + second[:, :SUMS] + pairs @ weights["pair_weights"]
    hidden = jnp.hstack([jax.nn.relu(sums), first[:, SUMS:] * second[:, SUMS:]])
    return softmax_loss(hidden @ weights["output_weights"] + weights["output_bias"], classes)


def _to_arrays(weights: Mapping[str, Floats], met: Flags) -> Arrays:
    embeddings = weights[TABLE] * met[:, None]
    step = np.abs(embeddings).max() / 127
    spare = Link.LINK_COLUMNS - CLASSES
    return {
        "embeddings": to_int8(embeddings / step),
        "embedding_step": np.array([step], np.float32),
        "pair_weights": weights["pair_weights"],
        "output_weights": np.pad(weights["output_weights"], ((0, 0), (0, spare))),
        "output_bias": np.pad(weights["output_bias"], (0, spare)),
    }
