"""Bagged trees on the paper's features, fitted on rated passages alone."""

from pathlib import Path

import numpy as np

from model_export.data.folder import mixed_file
from model_export.data.folds import assign_folds, splits
from model_export.data.labelled import read_rated
from model_export.data.ratings import extra_passages
from model_export.data.web import rated_web
from model_export.learning.describing import describe
from model_export.learning.export import to_onnx
from model_export.learning.figures import agreement
from model_export.learning.learners import BaggedTrees
from model_export.learning.trained import Trained
from stream_app.scoring.bundle import PAPER_REGRESSOR, Bundle
from stream_app.scoring.pipeline import Pipeline

from .feature_sets import FeatureSets


def train_paper(data: Path, draft: Bundle) -> Trained:
    """The two incomplete-parse features are left out, so that scoring needs no Link Grammar."""
    pipeline = Pipeline(draft, wanted=FeatureSets(Pipeline(draft).names).paper)
    mixed = read_rated(mixed_file(data))
    passages = mixed + extra_passages(data) + rated_web(data)
    rows, scorable = describe([each.text for each in passages], pipeline)
    labels, trees = np.array([each.readability for each in passages]), BaggedTrees()
    # With thousands of passages, smaller leaves would only make the file larger.
    trees.smallest_leaf = 12

    groups, scores = [each.group for each in mixed], np.empty(len(mixed))
    for _, tested in splits(assign_folds(groups, [each.genre for each in mixed], folds=5)):
        trees.fit(rows, labels, scorable & ~np.isin(np.arange(len(rows)), tested))
        scores[tested] = np.where(scorable[tested], trees.predict(rows[tested]), np.nan)
    return Trained(
        {PAPER_REGRESSOR: to_onnx(trees.fit(rows, labels, scorable), rows)},
        {"paper": agreement(scores, labels[: len(mixed)], np.array(groups))},
        {"paper_features": pipeline.names},
    )
