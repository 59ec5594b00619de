"""The shipped recipe, described once, with its cross-validation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from model_export.data.folder import MIXED
from model_export.learning.learners import Floats, Learner, make_learner
from model_export.learning.metrics import Flags
from stream_app.features.fluency import FluencyFeatures
from stream_app.features.group import Matrix
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE
from stream_app.scoring.pipeline import Pipeline

from . import wording
from .adjustment import Adjustment, shifted
from .blend import Blend
from .quick import Quick, cascaded
from .reasons import DEFECTS, fit_reasons
from .recipe import Recipe
from .training_set import TrainingSet


@dataclass(frozen=True)
class Models:
    """The reason classifier reads the quick regressor's columns, so that it needs no parse."""

    regressor: Blend | Learner
    quick: Quick
    reasons: Any

    def scores(self, texts: TrainingSet) -> Floats:
        """The quick regressor's and the main one's, not yet adjusted. NaN where there is none."""
        both = self.quick.predict(texts.rows), self.regressor.predict(texts.rows)
        return np.where(texts.scorable, both, np.nan)


@dataclass(frozen=True)
class HeldOut:
    """Outputs of models that saw nothing of a text's group."""

    mixed: Floats  # as from `Models.scores`
    probes: Floats
    defects: NDArray[np.float64]  # of the mixed set, a column for each defect


class Experiment:
    def __init__(
        self, recipe: Recipe, pipeline: Pipeline, learner: str | None = None, seed: int = 0
    ) -> None:
        """The pipeline has no wording models yet. Without a learner, the regressor is the blend."""
        self.recipe, self.learner, self.seed = recipe, learner, seed
        real = [example for example in recipe.training if not example.is_copy]
        self.wording = wording.Wording.fit(real, recipe.for_wording, pipeline)
        self.training, self.probes, self.measuring, self.unrated = (
            TrainingSet.describe(examples, pipeline, self.wording)
            for examples in (recipe.training, recipe.probes, recipe.measuring, recipe.unrated)
        )
        self.names = pipeline.names + wording.NAMES
        # Beside the wording and the seams, fluency adds least for what it costs.
        cheap = [name for name in pipeline.quick_names if name not in FluencyFeatures.names]
        self.quick_names = cheap + wording.NAMES
        self.mixed = self.training.select(self.training.kinds == MIXED)
        self.folds = self.mixed.folds(recipe.fold_of_group)
        self.probe_folds = self.probes.folds(recipe.fold_of_group)

    def fit(self, chosen: Flags, members: int) -> Models:
        training, seed = self.training.select(chosen & self.training.scorable), self.seed
        regressor: Blend | Learner
        if self.learner is None:
            regressor = Blend.fit(training, training.scorable, seed, members)
        else:
            regressor = make_learner(self.learner, seed)
            regressor.fit(training.rows, training.scores, training.weights)
        columns = [*map(self.names.index, self.quick_names)]
        quick = Quick.fit(regressor, training, self.unrated.rows, columns, seed + 3)
        narrow = replace(training, rows=training.rows[:, columns])
        return Models(regressor, quick, fit_reasons(narrow, narrow.scorable, seed))

    @cached_property
    def shipped(self) -> Models:
        return self.fit(self.training.scorable, members=2)

    @cached_property
    def held_out(self) -> HeldOut:
        """To save time each network has one member, so the shipped models do a little better."""
        mixed, probes = self.mixed, self.probes
        held = HeldOut(
            np.zeros((2, len(mixed.rows))),
            np.zeros((2, len(probes.rows))),
            np.zeros((len(mixed.rows), len(DEFECTS))),
        )
        folds = self.training.folds(self.recipe.fold_of_group)
        for fold in tqdm(np.unique(self.folds), desc="cross-validation", unit="fold"):
            models = self.fit(folds != fold, members=1)
            tested, probed = self.folds == fold, self.probe_folds == fold
            held.mixed[:, tested] = models.scores(mixed.select(tested))
            held.probes[:, probed] = models.scores(probes.select(probed))
            rows = mixed.rows[tested][:, models.quick.columns]
            held.defects[tested] = models.reasons.predict_proba(rows)
        return held

    def adjustment(self, further: Matrix, chosen: Flags | slice = slice(None)) -> Adjustment:
        scores, labels = self._unadjusted(further), self.mixed.scores
        return Adjustment.fit(scores[chosen], further[chosen], labels[chosen])

    def adjusted(self, further: Matrix) -> tuple[Floats, Floats]:
        """Final scores of the mixed set and the probes. Each fold is adjusted by the others.

        The probes lack any further features, so their scores hold only without those.
        """
        mixed, probes = self._unadjusted(further).copy(), cascaded(*self.held_out.probes)
        for fold in np.unique(self.folds):
            tested = self.folds == fold
            adjustment = self.adjustment(further, ~tested)
            mixed[tested] = adjustment.apply(mixed[tested], further[tested])
            probed = self.probe_folds == fold
            probes[probed] = shifted(probes[probed], adjustment.offset)
        return mixed.clip(LOWEST_SCORE, HIGHEST_SCORE), probes.clip(LOWEST_SCORE, HIGHEST_SCORE)

    def _unadjusted(self, further: Matrix) -> Floats:
        """Further features mean the full profile, which has no cascade."""
        quick, thorough = self.held_out.mixed
        return thorough if further.shape[1] else cascaded(quick, thorough)
