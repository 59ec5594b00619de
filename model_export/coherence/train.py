"""Fits the coherence regressor and the paper's tree, and cross-validates the regressor."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson
from sklearn.metrics import roc_auc_score

from model_export.coherence.described import Described
from model_export.coherence.examples import ALWAYS_TRAINED, training_examples
from model_export.coherence.network import Evidence
from model_export.coherence.paper import best_threshold, fit_tree, group_columns, precision_recall_f
from model_export.coherence.regressor import Regressor
from model_export.data.folder import EXTRA, MIXED, RATED
from model_export.learning.export import to_onnx
from model_export.learning.joining import join
from model_export.learning.metrics import Flags, Floats, pearson
from model_export.learning.trained import Trained
from stream_app.features.coherence import DISCOURSE_FILE
from stream_app.features.coherence.describe import CoherenceFeatures
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.coherence import REGRESSOR_FILE, SETTINGS_FILE, TREE_FILE
from stream_app.scoring.pipeline import Pipeline

EXTRA_WEIGHT = 0.6
# More weight on copies lowers the agreement on real passages.
COPY_WEIGHTS = {"spliced": 0.015, "patchwork": 0.008}


class Experiment:
    """All the examples, described once. Arrays hold one entry an example."""

    def __init__(self, data: Path, pipeline: Pipeline, seed: int = 0) -> None:
        self.seed = seed
        self.examples = examples = training_examples(data, seed)
        own = CoherenceFeatures(pipeline.bundle.arrays(DISCOURSE_FILE))
        self.described = Described([example.text for example in examples], pipeline, own)
        self.sources, self.kinds, self.groups, self.folds, self.ratings = (
            np.array([getattr(example, field) for example in examples])
            for field in ("source", "kind", "group", "fold", "rating")
        )
        shuffled = np.flatnonzero(self.kinds == "shuffled")
        ordered = np.flatnonzero(self.kinds == "ordered")
        self.pairs = np.column_stack([ordered[np.searchsorted(ordered, shuffled) - 1], shuffled])
        self.weights = np.select(
            [
                *(self.kinds == kind for kind in COPY_WEIGHTS),
                self.of(MIXED),
                self.of(EXTRA),
            ],
            [*COPY_WEIGHTS.values(), 1, EXTRA_WEIGHT],
        )

    def of(self, source: str, kind: str = "rated") -> Flags:
        return (self.sources == source) & (self.kinds == kind)

    def fit(self, chosen: Flags | bool = True, trees: Any = None) -> Regressor:
        chosen = np.broadcast_to(chosen, self.weights.shape)
        sets = [np.flatnonzero(chosen & self.of(name)) for name in RATED]
        evidence = Evidence(
            self.described.means,
            self.ratings,
            self.weights * chosen,
            [rows for rows in sets if len(rows)],
            self.pairs[chosen[self.pairs[:, 0]]],
        )
        return Regressor.fit(evidence, self.described.names, self.seed, trees)

    def cross_validate(self) -> Floats:
        """Each example's score by a model that saw nothing of its fold."""
        scores = np.full(len(self.folds), np.nan)
        for fold in np.unique(self.folds[self.folds != ALWAYS_TRAINED]):
            held = self.folds == fold
            scores[held] = self.described.scores(self.fit(~held).predict, held)
        return scores

    def summarise(self, scores: Floats) -> dict[str, float]:
        """Figures on the mixed set and its copies, from cross-validated scores."""
        mixed = self.of(MIXED)
        own, folds, low = scores[mixed], self.folds[mixed], self.ratings[mixed] == 1
        said = np.zeros_like(low)
        for fold in np.unique(folds):
            held = folds == fold
            said[held] = own[held] < best_threshold(own[~held], low[~held])
        figures = {"pearson": pearson(own, self.ratings[mixed])}
        for name, measured in ("low", (said, low)), ("high", (~said, ~low)):
            keys = f"{name}_precision", f"{name}_recall", f"{name}_f"
            figures |= dict(zip(keys, precision_recall_f(*measured), strict=True))
        clean, threshold = self.of(MIXED, "ordered"), best_threshold(own, low)
        for kind in "spliced", "patchwork", "halves":
            both = clean | self.of(MIXED, kind)
            figures[f"{kind}_auc"] = float(roc_auc_score(clean[both], scores[both]))
        for kind in "ordered", "spliced":
            figures[f"{kind}_called_low"] = float((scores[self.of(MIXED, kind)] < threshold).mean())
        first, second = scores[self.pairs[clean[self.pairs[:, 0]]].T]
        return figures | {"shuffled_wins": float((first > second).mean()), "threshold": threshold}


def train_coherence(data: Path, draft: Bundle, seed: int = 0) -> Trained:
    experiment = Experiment(data, Pipeline(draft), seed)
    metrics = experiment.summarise(experiment.cross_validate())
    names, rows = experiment.described.names, experiment.described.means
    rubric, columns = experiment.of(MIXED) | experiment.of(EXTRA), group_columns(names)
    paper_rows = rows[rubric][:, columns]
    tree = fit_tree(paper_rows, experiment.ratings[rubric] == 1, seed)
    settings = {
        "threshold": metrics["threshold"],
        "features": names,
        "tree_features": [names[column] for column in columns],
    }
    files = {
        SETTINGS_FILE: orjson.dumps(
            settings, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        ),
        REGRESSOR_FILE: join(experiment.fit().predict, rows[rubric]),
        TREE_FILE: to_onnx(tree, paper_rows),
    }
    return Trained(files, {"coherence": metrics})
