"""Predictions for each text from a model that saw nothing of the text's group."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import cross_val_predict

from model_export.data.folds import Indices, splits
from model_export.data.labelled import HIGHEST, LOWEST
from model_export.learning.learners import make_learner
from model_export.learning.metrics import Floats, to_whole
from model_export.paper.feature_sets import Names


class CrossValidation:
    """One set of folds for all learners and feature sets, so that their results compare."""

    def __init__(
        self,
        names: Sequence[str],
        rows: Floats,
        labels: Floats,
        fold_of: Indices,
        *,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self.labels = labels
        self.splits = splits(fold_of)
        self._names, self._rows, self._seed, self._threads = names, rows, seed, threads
        self._predictions: dict[tuple[str, Names], Floats] = {}

    def predict(self, learner: str, features: Names) -> Floats:
        if (learner, features) not in self._predictions:
            self._predictions[learner, features] = cross_val_predict(
                make_learner(learner, self._seed),
                self._rows[:, [name in features for name in self._names]],
                self.labels,
                cv=self.splits,
                n_jobs=self._threads,
            )
        return self._predictions[learner, features]

    def uniform_baseline(self) -> Floats:
        random = np.random.default_rng([self._seed, 1])
        return random.choice(np.arange(LOWEST, HIGHEST + 1), len(self.labels))

    def proportional_baseline(self) -> Floats:
        """Whole ratings, drawn as often as they occur in the training folds."""
        random = np.random.default_rng([self._seed, 2])
        drawn = np.empty(len(self.labels))
        for train, test in self.splits:
            drawn[test] = random.choice(to_whole(self.labels[train], LOWEST, HIGHEST), len(test))
        return drawn
