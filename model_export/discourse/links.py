"""Trains the sentence-order model on running text, which needs no labels.

It makes one pass over the passages. `Network` is the training twin of the compiled LinkModel.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from stream_app.analysis.discourse.links import (
    CUE_BITS,
    ENCODING,
    HIDDEN,
    SUMS,
    WORD_SLOTS,
    Link,
    sentence_slots,
)
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.discourse.pairs import REACH, Pair, pair_features
from stream_app.analysis.layout import Analysis

SLOTS = WORD_SLOTS + (1 << CUE_BITS)
CLASSES = Link.UNRELATED + 1
BATCH = 32
RATES = {"embeddings": 0.06, "pair_weights": 0.2, "output_weights": 0.05, "output_bias": 0.05}

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


def train_links(
    genres: Mapping[str, Sequence[str]],
    analyse: Callable[[list[str]], Analysis],
    space: LsaSpace,
    seed: int = 0,
) -> dict[str, NDArray[Any]]:
    rng = np.random.default_rng(seed)
    passages = [passage for genre in genres.values() for passage in genre]
    # Sorted, a batch keeps each genre together: a passage's neighbour is mostly of its own kind.
    batches = np.array_split(rng.permutation(len(passages)), max(1, len(passages) // BATCH))
    network = Network(rng)
    for done, batch in enumerate(batches):
        analysis = analyse([passages[index] for index in np.sort(batch)])
        firsts, seconds, classes = sample_pairs(analysis, rng)
        features = pair_features(space, analysis, firsts, seconds)
        pace = min(1.0, 2 * (1 - done / len(batches)))
        network.learn(sentence_slots(analysis), firsts, seconds, features, classes, pace)
    return network.to_arrays()


def sample_pairs(analysis: Analysis, rng: np.random.Generator) -> tuple[Indices, Indices, Indices]:
    """For each sentence, a pair of each class that its passage is long enough for."""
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


class Network:
    """Softmax loss, fitted with AdaGrad."""

    def __init__(self, rng: np.random.Generator) -> None:
        def noise(scale: float, *shape: int) -> Floats:
            return scale * rng.standard_normal(shape, np.float32)

        self.weights = {
            "embeddings": noise(0.02, SLOTS, ENCODING),
            "pair_weights": noise(0.3, Pair.PAIR_FEATURES, SUMS),
            "output_weights": noise(0.15, HIDDEN, CLASSES),
            "output_bias": noise(0, CLASSES),
        }
        # A rare slot starts as if it had been seen often, so that a few examples move it little.
        self._squares = {name: np.full_like(array, 30) for name, array in self.weights.items()}
        self._seen = np.zeros(SLOTS, bool)

    def learn(
        self,
        entries: tuple[NDArray[Any], ...],
        firsts: Indices,
        seconds: Indices,
        features: Floats,
        classes: Indices,
        pace: float,
    ) -> float:
        sentences, slots, values = entries
        used, columns = np.unique(slots, return_inverse=True)
        self._seen[used] = True
        bag = sparse.csr_array((values, (sentences, columns)))
        # Row 2i is sentence i as the first of a pair, and row 2i + 1 as the second.
        encodings = (bag @ self.weights["embeddings"][used]).reshape(-1, HIDDEN)
        places = 2 * firsts, 2 * seconds + 1
        first, second = encodings[places[0]], encodings[places[1]]
        sums = first[:, :SUMS] + second[:, :SUMS] + features @ self.weights["pair_weights"]
        hidden = np.hstack([np.maximum(sums, 0), first[:, SUMS:] * second[:, SUMS:]])
        logits = hidden @ self.weights["output_weights"] + self.weights["output_bias"]

        error = special.softmax(logits, axis=1)
        pairs = np.arange(len(classes))
        loss = -np.log(error[pairs, classes] + 1e-9).mean()
        error[pairs, classes] -= 1
        back = error @ self.weights["output_weights"].T
        back[:, :SUMS] *= sums > 0
        by_pair = np.vstack([back, back])
        by_pair[:, SUMS:] *= np.vstack([second[:, SUMS:], first[:, SUMS:]])
        gather = sparse.csc_array(
            (
                np.ones(len(by_pair), np.float32),
                np.concatenate(places),
                np.arange(len(by_pair) + 1),
            ),
            shape=(len(encodings), len(by_pair)),
        )
        self._step("embeddings", used, bag.T @ (gather @ by_pair).reshape(-1, ENCODING), pace)
        self._step("pair_weights", ..., features.T @ back[:, :SUMS], pace)
        self._step("output_weights", ..., hidden.T @ error, pace)
        self._step("output_bias", ..., error.sum(axis=0), pace)
        return float(loss)

    def _step(self, name: str, rows: Any, gradient: Floats, pace: float) -> None:
        squares = self._squares[name][rows] + gradient**2
        self._squares[name][rows] = squares
        self.weights[name][rows] -= RATES[name] * pace * gradient / np.sqrt(squares)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        embeddings = self.weights["embeddings"] * self._seen[:, None]
        step = np.abs(embeddings).max() / 127
        spare = Link.LINK_COLUMNS - CLASSES
        return {
            "embeddings": np.rint(embeddings / step).astype(np.int8),
            "embedding_step": np.array([step], np.float32),
            "pair_weights": self.weights["pair_weights"],
            "output_weights": np.pad(self.weights["output_weights"], ((0, 0), (0, spare))),
            "output_bias": np.pad(self.weights["output_bias"], (0, spare)),
        }
