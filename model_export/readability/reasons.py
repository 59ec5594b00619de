"""The classifier that names a rejected text's defects."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from model_export.learning.scaling import SoftScaler

from .training_set import TrainingSet

DEFECTS = (
    "boilerplate",
    "garbled",
    "grammar",
    "translation",
    "salad",
    "speech",
    "layout",
    "repetition",
    "disjointed",
    "foreign",
)
# Reasons are given for rejected texts, so clean ones matter less.
_CLEAN_WEIGHT = 0.3
_WORST_WEIGHT = 0.3


def defect_labels(training: TrainingSet) -> NDArray[np.int64]:
    return np.array([[tag in each.defects for tag in DEFECTS] for each in training.examples], int)


def fit_reasons(training: TrainingSet, chosen: NDArray[np.bool_], seed: int = 0) -> Any:
    labels, rows = defect_labels(training), training.rows
    weights = training.weights * np.where(training.scores >= 4, _CLEAN_WEIGHT, 1)
    # A poor text without a tag comes from a set that has no tags.
    chosen = chosen & (labels.any(axis=1) | (training.scores >= 4.5))
    # A text of several tags is learnt again with its worst alone, so that this one ranks first.
    several = np.flatnonzero(chosen & (labels.sum(axis=1) > 1))
    worst = [
        [tag == training.examples[at].defects[0] for tag in DEFECTS] for at in several.tolist()
    ]
    weights = np.append(weights[chosen], _WORST_WEIGHT * weights[several])
    labels = np.vstack([labels[chosen], *worst])
    rows = np.vstack([rows[chosen], rows[several]])
    scaler = SoftScaler().fit(rows)
    network = MLPClassifier(
        (64,), alpha=0.2, batch_size=256, learning_rate_init=0.003, max_iter=16, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        weights = (weights / weights.mean()).astype(np.float32)
        network.fit(scaler.transform(rows), labels, sample_weight=weights)
    return make_pipeline(scaler, network)
