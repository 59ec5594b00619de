"""Two models: a linear one weighs each sentence, and a small network reads a text's tally."""

import re
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from model_export.learning.export import to_onnx
from model_export.learning.trained import Trained
from model_export.notices.examples import Example, composed, read_examples
from stream_app.features.group import Matrix
from stream_app.features.notice_words import (
    NAMES,
    SLOTS,
    SLOTS_A_WORD,
    STEPS,
    sentence_slots,
    tally,
)
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.steps.notices import LIKELY, MODEL_FILE, WEIGHTS_FILE

_FOLDS = 5
_SENTENCES_A_DOCUMENT = 4
_SLOT = np.dtype(np.uint32)
# The other lines of a real notice's page are its site's menu and footer.
_MESSAGE = re.compile(r"^(?!.*(?:©|Copyright)).*\w+ \w+ \S+[.!?](?:\s.*)?$", re.MULTILINE)
# Labelled sentences are few, and unlabelled documents hold some notices among their own.
_LABELLED_WEIGHT = 8.0
_INVERSE_PENALTY = 1.5


class Sentences(NamedTuple):
    rows: csr_matrix
    is_notice: NDArray[np.bool_]
    weights: NDArray[np.float64]
    folds: NDArray[np.intp]


class Tallies(NamedTuple):
    """Of the examples that reach the network, each by weights that never saw its host."""

    examples: list[Example]
    rows: Matrix
    folds: NDArray[np.intp]


def train_notices(data: Path, _: Bundle) -> Trained:
    return fit_notices(read_examples(data))


def fit_notices(examples: Sequence[Example], seed: int = 0) -> Trained:
    rng = Random(seed)
    sentences = _sentences(examples, rng)
    tallies = _tallies(examples, sentences, rng)
    weights, bias = _fit_weights(sentences, sentences.folds >= 0)
    network = _fit_network(tallies, tallies.folds >= 0, seed)
    arrays = {"weights": weights, "bias": np.array(bias), "inputs": np.array(NAMES)}
    return Trained(
        {WEIGHTS_FILE: arrays, MODEL_FILE: to_onnx(network, tallies.rows)},
        {"notices": _figures(examples, tallies, _held_out_chances(tallies, seed))},
    )


def _fold(example: Example) -> int:
    return zlib.crc32(example.host.encode()) % _FOLDS


def _sentences(examples: Sequence[Example], rng: Random) -> Sentences:
    """Each counts once, however many sites share it, and a label outranks the lack of one."""
    found: dict[bytes, tuple[bool, float, int]] = {}
    for example in sorted(examples, key=lambda each: (each.kind == "unlabelled", each.is_notice)):
        text, weight = example.text, _LABELLED_WEIGHT
        if example.is_notice and example.kind == "document":
            text = "\n".join(_MESSAGE.findall(text))
        slots = sentence_slots(text)
        if example.kind == "unlabelled":
            slots, weight = rng.sample(slots, min(len(slots), _SENTENCES_A_DOCUMENT)), 1.0
        for each in slots:
            found.setdefault(each, (example.is_notice, weight, _fold(example)))
    sizes = np.array([len(each) // _SLOT.itemsize for each in found])
    values = np.repeat((sizes / SLOTS_A_WORD) ** -0.5, sizes)
    columns = np.frombuffer(b"".join(found), _SLOT).astype(np.int32)
    rows = csr_matrix((values, columns, np.append(0, sizes.cumsum())), (len(found), SLOTS))
    rows.sum_duplicates()
    return Sentences(rows, *map(np.array, zip(*found.values(), strict=True)))


def _fit_weights(sentences: Sentences, chosen: NDArray[np.bool_]) -> tuple[NDArray[np.int8], float]:
    model = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.1, random_state=0
    )
    model.fit(sentences.rows[chosen], sentences.is_notice[chosen], sentences.weights[chosen])
    steps = np.round(model.coef_[0] * STEPS).clip(-127, 127)
    return steps.astype(np.int8), float(model.intercept_[0])


def _tallies(examples: Sequence[Example], sentences: Sentences, rng: Random) -> Tallies:
    reached, rows, folds = [], [], []
    for fold in range(_FOLDS):
        own = [each for each in examples if _fold(each) == fold]
        # Most kinds have one notice a language. Held out, it would teach the network leniency.
        own = [each for each in own if not (each.is_translated and each.is_notice)]
        own += list(composed(own, rng))
        weights, bias = _fit_weights(sentences, sentences.folds != fold)
        places, found = tally([each.text for each in own], weights, bias)
        reached += [own[at] for at in places]
        rows.append(found)
        folds += [fold] * len(places)
    return Tallies(reached, np.concatenate(rows), np.array(folds))


def _fit_network(tallies: Tallies, chosen: NDArray[np.bool_], seed: int) -> Any:
    is_notice = np.array([each.is_notice for each in tallies.examples])
    network = MLPClassifier(
        (24,), alpha=0.05, learning_rate_init=0.01, max_iter=20, random_state=seed
    )
    with warnings.catch_warnings():
        # The number of epochs is a budget, not a failure to converge.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return make_pipeline(PowerTransformer(), network).fit(
            tallies.rows[chosen], is_notice[chosen]
        )


def _held_out_chances(tallies: Tallies, seed: int) -> NDArray[np.float64]:
    chances = np.zeros(len(tallies.rows))
    for fold in range(_FOLDS):
        own = tallies.folds == fold
        chances[own] = _fit_network(tallies, ~own, seed).predict_proba(tallies.rows[own])[:, 1]
    return chances


def _figures(
    examples: Sequence[Example], tallies: Tallies, chances: NDArray[np.float64]
) -> dict[str, dict[str, int]]:
    """Real texts only, on hosts that were held out."""
    flagged = {
        each for each, chance in zip(tallies.examples, chances, strict=True) if chance >= LIKELY
    }
    sets = {
        "whole_notices": (True, "document"),
        "notices_within_pages": (True, "block"),
        "near_misses": (False, "block"),
        "ordinary_documents": (False, "unlabelled", "document"),
    }
    figures = {}
    for name, (is_notice, *kinds) in sets.items():
        texts = {each for each in examples if each.is_notice == is_notice and each.kind in kinds}
        figures[name] = {"texts": len(texts), "flagged": len(texts & flagged)}
    return figures
