"""One labelled file, scored once: what every table is made from."""

import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from model_export.data.folds import FOLDS, assign_folds
from model_export.data.labelled import Passage
from model_export.evaluation.cross_validation import CrossValidation
from model_export.learning.learners import LEARNERS
from model_export.learning.metrics import Flags, Floats
from model_export.paper.feature_sets import FeatureSets, Names
from stream_app import Scorer

BATCH = 128


@dataclass(frozen=True)
class StudyPlan:
    learners: tuple[str, ...] = tuple(LEARNERS)
    # The one learner of the ablations and the naive-judge test.
    main_learner: str = "bagged-trees"
    # Whether the learners are also fitted on all features, which takes most of the time.
    all_features: bool = True
    trait: str | None = None
    folds: int = FOLDS
    seed: int = 0
    threads: int = 1


class Study:
    """Arrays hold one entry a passage; a missing label or score is NaN."""

    def __init__(
        self, path: Path, passages: Sequence[Passage], scorer: Scorer, plan: StudyPlan
    ) -> None:
        """`scorer` must have been loaded with `features=True`."""
        self.path, self.passages, self.scorer, self.plan = path, passages, scorer, plan
        texts = [passage.text for passage in passages]
        with ThreadPoolExecutor(plan.threads) as pool:
            batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
            verdicts = [one for batch in pool.map(scorer.score_batch, batches) for one in batch]

        self.labels: Floats = np.array([passage.readability for passage in passages], dtype=float)
        self.scores: Floats = np.array([verdict.score for verdict in verdicts], dtype=float)
        self.ratings: Floats = np.array([verdict.rating for verdict in verdicts], dtype=float)
        self.passed: Flags = np.array([verdict.route == "readable" for verdict in verdicts])
        self.scored: Flags = ~np.isnan(self.scores)
        self.usable: Flags = self.scored & ~np.isnan(self.labels)
        self.groups = np.unique([passage.group for passage in passages], return_inverse=True)[1]
        self.genres = np.array([passage.genre for passage in passages], dtype=object)

        features = [verdict.features or {} for verdict in verdicts if verdict.score is not None]
        self._names = list(features[0]) if features else []
        self._rows = np.full((len(passages), len(self._names)), np.nan)
        self._rows[self.scored] = [[row[name] for name in self._names] for row in features] or 0
        self.feature_sets = FeatureSets(self._names)

    @property
    def compared(self) -> dict[str, Names]:
        """The feature sets that learners are fitted on, by name."""
        sets = {"paper's features": self.feature_sets.paper}
        if self.plan.all_features:
            sets["all features"] = self.feature_sets.everything
        return sets

    @cached_property
    def was_trained_on(self) -> bool:
        """Whether the bundle's manifest lists a file with these bytes, under any name."""
        files: Mapping[str, str] = self.scorer.manifest.trained_on
        if not self.path.is_file():
            return False
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() in files.values()

    def can_fold(self, rows: Flags) -> bool:
        return len(np.unique(self.groups[rows])) >= 2

    @cached_property
    def validation(self) -> CrossValidation:
        return self.validate(self.usable, self.labels[self.usable])

    def validate(self, rows: Flags, labels: Floats) -> CrossValidation:
        seed, threads = self.plan.seed, self.plan.threads
        fold_of = assign_folds(
            self.groups[rows].tolist(),
            self.genres[rows].tolist(),
            folds=self.plan.folds,
            seed=seed,
        )
        return CrossValidation(
            self._names, self._rows[rows], labels, fold_of, seed=seed, threads=threads
        )
