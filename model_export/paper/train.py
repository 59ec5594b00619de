"""Bagged trees on the paper's features, fitted on rated passages alone."""

from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from model_export.data import ratings
from model_export.data.folder import mixed_file
from model_export.data.folds import assign_folds, splits
from model_export.data.labelled import read_rated
from model_export.learning.export import to_onnx
from model_export.learning.trained import Trained
from model_export.paper.feature_sets import FeatureSets
from model_export.readability.figures import agreement
from stream_app.scoring.bundle import PAPER_REGRESSOR, Bundle
from stream_app.scoring.pipeline import Pipeline

_FOLDS, _TREES = 5, 30
# With thousands of passages, smaller leaves would only make the file larger.
_SMALLEST_LEAF = 12


def train_paper(data: Path, draft: Bundle) -> Trained:
    """The two incomplete-parse features are left out, so that scoring needs no Link Grammar."""
    pipeline = Pipeline(draft, wanted=FeatureSets(Pipeline(draft).names).paper)
    mixed = read_rated(mixed_file(data))
    web = ratings.passages.read_ratings(data, ratings.passages.WEB_TABLE)
    passages = mixed + ratings.extra_passages(data)
    passages += [each for each in web if each.traits["use"] == "train"]
    texts = [each.text for each in passages]
    rows, labels = pipeline.describe(texts), np.array([each.readability for each in passages])
    scorable = pipeline.screen(pipeline.skim(texts)) == 0

    def fit(left_out: np.ndarray) -> RandomForestRegressor:
        chosen = np.setdiff1d(np.flatnonzero(scorable), left_out)
        # A forest that may split on every feature is bagging, and exports as one ONNX node.
        forest = RandomForestRegressor(
            _TREES, max_features=1.0, min_samples_leaf=_SMALLEST_LEAF, random_state=0
        )
        return forest.fit(rows[chosen], labels[chosen])

    groups, genres = [each.group for each in mixed], [each.genre for each in mixed]
    scores = np.full(len(mixed), np.nan)
    for _, tested in splits(assign_folds(groups, genres, folds=_FOLDS)):
        scores[tested] = np.where(scorable[tested], fit(tested).predict(rows[tested]), np.nan)
    return Trained(
        {PAPER_REGRESSOR: to_onnx(fit(np.arange(0)), rows)},
        {"paper": agreement(scores, labels[: len(mixed)], np.array(groups))},
        {"paper_features": pipeline.names},
    )
