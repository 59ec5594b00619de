"""The shipped recipe, described once, with its cross-validation."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from model_export.data.folder import MIXED
from model_export.data.labelled import HIGHEST, LOWEST
from model_export.learning.arrays import Flags, Floats
from model_export.learning.learners import Learner, make_learner
from stream_app.features.fluency import FluencyFeatures
from stream_app.features.group import Matrix
from stream_app.scoring.pipeline import Pipeline

from .adjustment import Adjustment, shifted
from .bag_of_words import NAMES, BagOfWords
from .blend import Blend
from .quick import Quick, cascaded
from .reasons import DEFECTS, fit_reasons
from .recipe import Recipe
from .training_set import TrainingSet


class Models(NamedTuple):
    """The reason classifier reads the quick regressor's columns, so that it needs no parse."""

    regressor: Blend | Learner
    quick: Quick
    reasons: Any

    def scores(self, texts: TrainingSet, cascade: bool = True) -> Floats:
        """The scores are not yet adjusted. A text that gets none has NaN."""
        scores = self.regressor.predict(texts.rows)
        if cascade:
            scores = cascaded(self.quick.predict(texts.rows), scores)
        return np.where(texts.scorable, scores, np.nan)


class Experiment:
    def __init__(self, recipe: Recipe, pipeline: Pipeline, learner: str | None = None) -> None:
        """The pipeline has no bag of words yet. Without a learner, the regressor is the blend."""
        self.recipe, self.learner = recipe, learner
        real = [example for example in recipe.training if not example.is_copy]
        self.bag = BagOfWords.fit(real, recipe.for_bag_of_words, pipeline)
        self.training, self.probes, self.measuring, self.unrated = (
            TrainingSet.describe(examples, pipeline, self.bag)
            for examples in (recipe.training, recipe.probes, recipe.measuring, recipe.unrated)
        )
        self.mixed = self.training.select(self.training.kinds == MIXED)
        self.names = pipeline.names + NAMES
        # Of the quick features, fluency adds least for what it costs.
        fluency = FluencyFeatures().names
        cheap = [name for name in pipeline.quick_names if name not in fluency]
        self.quick_names = cheap + NAMES

    def fit(self, chosen: Flags | bool = True, members: int = 2) -> Models:
        training = self.training.select(self.training.scorable & chosen)
        regressor = (
            make_learner(self.learner).fit(training.rows, training.scores, training.weights)
            if self.learner
            else Blend.fit(training, members)
        )
        columns = [*map(self.names.index, self.quick_names)]
        quick = Quick.fit(regressor, training, self.unrated.rows, columns)
        narrow = replace(training, rows=training.rows[:, columns])
        return Models(regressor, quick, fit_reasons(narrow, narrow.scorable))


class HeldOut:
    """What models that saw nothing of a text's group say of the mixed set and the probes."""

    def __init__(self, experiment: Experiment) -> None:
        mixed, probes = experiment.mixed, experiment.probes
        training_folds, self._folds, self._probe_folds = (
            texts.folds(experiment.recipe.fold_of_group)
            for texts in (experiment.training, mixed, probes)
        )
        self._labels, self._probes = mixed.scores, np.zeros(len(probes.rows))
        self._scores = {profile: np.zeros(len(mixed.rows)) for profile in ("fast", "full")}
        self.defects = np.zeros((len(mixed.rows), len(DEFECTS)))
        for fold in tqdm(np.unique(self._folds), desc="cross-validation", unit="fold"):
            # To save time each network has one member, so the shipped models do a little better.
            models = experiment.fit(training_folds != fold, members=1)
            tested, probed = self._folds == fold, self._probe_folds == fold
            for profile, scores in self._scores.items():
                scores[tested] = models.scores(mixed.select(tested), cascade=profile == "fast")
            self._probes[probed] = models.scores(probes.select(probed))
            rows = mixed.rows[tested][:, models.quick.columns]
            self.defects[tested] = models.reasons.predict_proba(rows)

    def adjustment(self, profile: str, further: Matrix, chosen: Any = slice(None)) -> Adjustment:
        return Adjustment.fit(self._scores[profile][chosen], further[chosen], self._labels[chosen])

    def adjusted(self, profile: str, further: Matrix) -> tuple[Floats, Floats]:
        """The final scores of the mixed set and the probes. Each fold is adjusted by the others.

        The probes lack any further features, so their scores hold only for the fast profile.
        """
        mixed, probes = self._scores[profile].copy(), self._probes.copy()
        for fold in np.unique(self._folds):
            tested, probed = self._folds == fold, self._probe_folds == fold
            adjustment = self.adjustment(profile, further, ~tested)
            mixed[tested] = adjustment.apply(mixed[tested], further[tested])
            probes[probed] = shifted(probes[probed], adjustment.offset)
        return mixed.clip(LOWEST, HIGHEST), probes.clip(LOWEST, HIGHEST)
