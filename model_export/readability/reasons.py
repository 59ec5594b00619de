"""The classifier that names a rejected text's defects."""

from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline

from model_export.learning.arrays import Flags, Integers
from model_export.learning.networks import fit_network
from model_export.learning.scaling import SoftScaler

from .training_set import TrainingSet

DEFECTS = (
    *("boilerplate", "garbled", "grammar", "translation", "salad"),
    *("speech", "layout", "repetition", "disjointed", "foreign"),
)
# Reasons are given for rejected texts, so clean ones matter less.
_CLEAN_WEIGHT = 0.3
_WORST_WEIGHT = 0.3


def defect_labels(training: TrainingSet) -> Integers:
    return np.array([[tag in each.defects for tag in DEFECTS] for each in training.examples], int)


def fit_reasons(training: TrainingSet, chosen: Flags) -> Any:
    labels, rows = defect_labels(training), training.rows
    weights = training.weights * np.where(training.scores >= 4, _CLEAN_WEIGHT, 1)
    # A poor text without a tag comes from a set that has no tags.
    chosen = chosen & (labels.any(axis=1) | (training.scores >= 4.5))
    # A text of several tags is learnt again with its worst alone, so that this one ranks first.
    several = np.flatnonzero(chosen & (labels.sum(axis=1) > 1))
    worst = [np.isin(DEFECTS, training.examples[at].defects[:1]) for at in several.tolist()]
    weights = np.append(weights[chosen], _WORST_WEIGHT * weights[several])
    labels = np.vstack([labels[chosen], *worst])
    rows = np.vstack([rows[chosen], rows[several]])
    scaler = SoftScaler().fit(rows)
    network = fit_network(
        scaler.transform(rows),
        labels,
        weights / weights.mean(),
        hidden=(64,),
        penalty=0.2,
        schedule=[(0.003, 16)],
        seed=0,
    )
    return make_pipeline(scaler, network)
