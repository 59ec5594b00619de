"""Fits the coherence regressor and the paper's tree, and cross-validates the regressor."""

from copy import copy
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from sklearn.metrics import roc_auc_score

from model_export.coherence.described import Described
from model_export.coherence.evidence import Evidence
from model_export.coherence.examples import (
    ALWAYS_TRAINED,
    NEVER_TRAINED,
    WEB,
    WEB_MEASURED,
    training_examples,
)
from model_export.coherence.network import Network
from model_export.coherence.paper import best_threshold, fit_tree, group_columns, precision_recall_f
from model_export.coherence.regressor import UNUSED, Regressor
from model_export.data.folder import EXTRA, MIXED, RATED
from model_export.learning.export import to_onnx
from model_export.learning.joining import join
from model_export.learning.metrics import Flags, Floats, pearson
from model_export.learning.trained import Trained
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.coherence import (
    REGRESSOR_FILE,
    SETTINGS_FILE,
    TREE_FILE,
    coherence_features,
)
from stream_app.scoring.pipeline import Pipeline

# Of one passage. The last two sources were mostly picked for being hard.
SOURCE_WEIGHTS = {MIXED: 1, EXTRA: 0.5, WEB: 0.4}
# More weight on copies lowers the agreement on real passages.
COPY_WEIGHTS = {"spliced": 0.015, "patchwork": 0.008}
# Of a whole set, in the ceiling. The model-labelled passages rated 2 or 3 are one more set there.
SET_WEIGHTS = {"essayjudge": 1, "hanna": 1, "scratchplot": 0.7, "summeval": 0.5, "summeval_op": 0.3}
HIGH_CLASS_WEIGHT = 0.7


class Experiment:
    """All the examples, described once. Arrays hold one entry an example."""

    def __init__(self, data: Path, pipeline: Pipeline, seed: int = 0) -> None:
        self.seed = seed
        self.examples = examples = training_examples(data, seed)
        own = coherence_features(pipeline.bundle)
        self.described = Described([example.text for example in examples], pipeline, own)
        self.sources, self.kinds, self.groups, self.folds, self.ratings = (
            np.array([getattr(example, field) for example in examples])
            for field in ("source", "kind", "group", "fold", "rating")
        )
        shuffled = np.flatnonzero(self.kinds == "shuffled")
        ordered = np.flatnonzero(self.kinds == "ordered")
        self.pairs = np.column_stack([ordered[np.searchsorted(ordered, shuffled) - 1], shuffled])
        self.weights = np.select(
            [*(self.kinds == kind for kind in COPY_WEIGHTS), *map(self.of, SOURCE_WEIGHTS)],
            [*COPY_WEIGHTS.values(), *SOURCE_WEIGHTS.values()],
        )
        # A broken copy is taken to be as hard to read as it is to follow.
        self._readability = np.array([one.readability or 2 * one.rating - 1 for one in examples])
        self._read(self.described.names, UNUSED)

    def without(self, prefixes: tuple[str, ...]) -> Self:
        """The same experiment, less the features whose names begin so."""
        narrowed = copy(self)
        narrowed._read(self.inputs, prefixes)
        return narrowed

    def _read(self, names: list[str], left_out: tuple[str, ...]) -> None:
        self.inputs = [name for name in names if not name.startswith(left_out)]
        self._columns = [self.described.names.index(name) for name in self.inputs]
        self.rows = self.described.means[:, self._columns]

    def of(self, source: str, kind: str = "rated") -> Flags:
        return (self.sources == source) & (self.kinds == kind)

    def fit(self, chosen: Flags | bool = True, network: Network | None = None) -> Regressor:
        chosen = np.broadcast_to(chosen, self.weights.shape)
        sets = [(self.of(name), SET_WEIGHTS[name]) for name in RATED]
        sets.append(((self.weights > 0) & (self.ratings > 1), HIGH_CLASS_WEIGHT))
        evidence = Evidence(
            self.rows,
            self.ratings,
            self.weights * chosen,
            self._readability,
            [(np.flatnonzero(own & chosen), weight) for own, weight in sets if any(own & chosen)],
            self.pairs[chosen[self.pairs[:, 0]]],
        )
        return Regressor.fit(evidence, self.inputs, self.seed, network)

    def scores(self, regressor: Regressor, chosen: Flags) -> Floats:
        return self.described.scores(lambda rows: regressor.predict(rows[:, self._columns]), chosen)

    def cross_validate(self, whole: Regressor) -> Floats:
        """Each example's score by a model that did not see its fold. `whole` is fitted on all."""
        scores = np.full(len(self.folds), np.nan)
        for fold in np.unique(self.folds[self.folds != ALWAYS_TRAINED]):
            held = self.folds == fold
            scores[held] = self.scores(whole if fold == NEVER_TRAINED else self.fit(~held), held)
        return scores

    def summarise(self, scores: Floats) -> dict[str, float]:
        """Figures on the mixed set, its copies and the web, from cross-validated scores."""
        mixed = self.of(MIXED)
        own, folds, low = scores[mixed], self.folds[mixed], self.ratings[mixed] == 1
        said = np.zeros_like(low)
        for fold in np.unique(folds):
            held = folds == fold
            said[held] = own[held] < best_threshold(own[~held], low[~held])
        clean, threshold = self.of(MIXED, "ordered"), best_threshold(own, low)
        figures = _agreement(own, said, self.ratings[mixed])
        web = self.of(WEB_MEASURED)
        on_web = _agreement(scores[web], scores[web] < threshold, self.ratings[web])
        figures |= {f"web_{name}": figure for name, figure in on_web.items()}
        for kind in "spliced", "patchwork", "halves":
            both = clean | self.of(MIXED, kind)
            figures[f"{kind}_auc"] = float(roc_auc_score(clean[both], scores[both]))
        for kind in "ordered", "spliced":
            figures[f"{kind}_called_low"] = float((scores[self.of(MIXED, kind)] < threshold).mean())
        first, second = scores[self.pairs[clean[self.pairs[:, 0]]].T]
        return figures | {"shuffled_wins": float((first > second).mean()), "threshold": threshold}


def _agreement(scores: Floats, said_low: Flags, ratings: Floats) -> dict[str, float]:
    figures, low = {"pearson": pearson(scores, ratings)}, ratings == 1
    for name, measured in ("low", (said_low, low)), ("high", (~said_low, ~low)):
        keys = f"{name}_precision", f"{name}_recall", f"{name}_f"
        figures |= dict(zip(keys, precision_recall_f(*measured), strict=True))
    return figures


def train_coherence(data: Path, draft: Bundle, seed: int = 0) -> Trained:
    experiment = Experiment(data, Pipeline(draft), seed)
    regressor = experiment.fit()
    metrics = experiment.summarise(experiment.cross_validate(regressor))
    names, rows = experiment.described.names, experiment.described.means
    rubric, columns = np.any([*map(experiment.of, SOURCE_WEIGHTS)], axis=0), group_columns(names)
    paper_rows = rows[rubric][:, columns]
    tree = fit_tree(paper_rows, experiment.ratings[rubric] == 1, seed)
    settings = {
        "threshold": metrics["threshold"],
        "features": experiment.inputs,
        "tree_features": [names[column] for column in columns],
    }
    files = {
        SETTINGS_FILE: orjson.dumps(
            settings, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        ),
        REGRESSOR_FILE: join(regressor.predict, experiment.rows[rubric]),
        TREE_FILE: to_onnx(tree, paper_rows),
    }
    return Trained(files, {"coherence": metrics})
