"""The shipped recipe, described once, with its cross-validation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from model_export.data.folder import MIXED
from model_export.learning.export import to_onnx
from model_export.learning.joining import join
from model_export.learning.learners import Floats, Learner, make_learner
from model_export.learning.metrics import Flags
from stream_app.features.group import Matrix
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE
from stream_app.scoring.pipeline import Pipeline

from .adjustment import Adjustment
from .blend import Blend
from .quick import Quick
from .reasons import DEFECTS, fit_reasons
from .recipe import Recipe
from .training_set import TrainingSet

# In imitating the regressor, a rated passage counts no more than an unrated one.
UNRATED_WEIGHT = 0.5


@dataclass(frozen=True)
class HeldOut:
    """Outputs of models that saw nothing of a text's group. A text without a score has NaN."""

    mixed: Floats  # by the regressor alone
    cascaded: Floats
    probes: Floats  # through the cascade
    defects: NDArray[np.float64]  # of the mixed set, a column for each defect


class Experiment:
    def __init__(
        self, recipe: Recipe, pipeline: Pipeline, learner: str | None = None, seed: int = 0
    ) -> None:
        """Without a learner, the regressor is the blend."""
        self.recipe, self.learner, self.seed = recipe, learner, seed
        self.training = TrainingSet.describe(recipe.training, pipeline)
        self.probes = TrainingSet.describe(recipe.probes, pipeline)
        self.unrated = pipeline.describe(recipe.unrated)
        self.quick_width = len(pipeline.quick_names)
        self.mixed = self.training.select(self.training.kinds == MIXED)
        self.folds = self.mixed.folds(recipe.fold_of_group)
        self.probe_folds = self.probes.folds(recipe.fold_of_group)

    def fit(self, chosen: Flags) -> Blend | Learner:
        training = self.training
        if self.learner is None:
            return Blend.fit(training, chosen, self.seed)
        learner = make_learner(self.learner, self.seed)
        return learner.fit(training.rows, training.scores, training.weights * chosen)

    def imitate(self, model: Blend | Learner, chosen: Flags) -> Quick:
        rows = np.vstack([self.training.rows[chosen], self.unrated])
        weights = np.append(self.training.weights[chosen], np.ones(len(self.unrated)))
        weights = np.minimum(weights, UNRATED_WEIGHT)
        return Quick.fit(rows, model.predict(rows), weights, self.quick_width, self.seed + 2)

    def export(self) -> tuple[bytes, Quick, bytes]:
        """The two regressors, not yet adjusted, and the reason classifier, fitted on everything."""
        usable = self.training.scorable
        model, rows = self.fit(usable), self.training.rows[usable][::5]
        regressor = join(model.predict, rows) if isinstance(model, Blend) else to_onnx(model, rows)
        reasons = to_onnx(fit_reasons(self.training, usable, self.seed), rows)
        return regressor, self.imitate(model, usable), reasons

    @cached_property
    def held_out(self) -> HeldOut:
        mixed, probes = self.mixed, self.probes
        held = HeldOut(
            np.full(len(mixed.rows), np.nan),
            np.full(len(mixed.rows), np.nan),
            np.full(len(probes.rows), np.nan),
            np.zeros((len(mixed.rows), len(DEFECTS))),
        )
        folds = self.training.folds(self.recipe.fold_of_group)
        for fold in tqdm(np.unique(self.folds), desc="cross-validation", unit="fold"):
            chosen = self.training.scorable & (folds != fold)
            model, reasons = self.fit(chosen), fit_reasons(self.training, chosen, self.seed)
            quick = self.imitate(model, chosen)
            tested = mixed.scorable & (self.folds == fold)
            held.mixed[tested] = model.predict(mixed.rows[tested])
            held.cascaded[tested] = quick.overrule(mixed.rows[tested], held.mixed[tested])
            held.defects[tested] = reasons.predict_proba(mixed.rows[tested])
            tested = probes.scorable & (self.probe_folds == fold)
            rows = probes.rows[tested]
            held.probes[tested] = quick.overrule(rows, model.predict(rows))
        return held

    def adjustment(self, further: Matrix, chosen: Flags | slice = slice(None)) -> Adjustment:
        return Adjustment.fit(
            self.held_out.mixed[chosen], further[chosen], self.mixed.scores[chosen]
        )

    def adjusted(self, further: Matrix) -> tuple[Floats, Floats]:
        """Final scores of the mixed set and the probes. Each fold is adjusted by the others.

        Further features mean the full profile, which has no cascade. The probes lack them, so
        their scores are then NaN.
        """
        held = self.held_out
        mixed, probes = (
            (held.mixed if further.shape[1] else held.cascaded).copy(),
            held.probes.copy(),
        )
        for fold in np.unique(self.folds):
            tested = self.folds == fold
            adjustment = self.adjustment(further, ~tested)
            mixed[tested] = adjustment.apply(mixed[tested], further[tested])
            probes[self.probe_folds == fold] += np.nan if further.shape[1] else adjustment.offset
        return mixed.clip(LOWEST_SCORE, HIGHEST_SCORE), probes.clip(LOWEST_SCORE, HIGHEST_SCORE)
