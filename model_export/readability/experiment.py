"""The shipped recipe, described once, with its cross-validation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from model_export.evaluation.metrics import Flags
from model_export.export import to_onnx
from model_export.learners import Floats, Learner, make_learner
from stream_app.features.group import Matrix
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE
from stream_app.scoring.pipeline import Pipeline

from .adjustment import Adjustment
from .blend import Blend
from .reasons import DEFECTS, fit_reasons
from .recipe import MIXED, Recipe
from .training_set import TrainingSet


@dataclass(frozen=True)
class HeldOut:
    """Outputs of models that saw nothing of a text's group. A text without a score has NaN."""

    mixed: Floats
    probes: Floats
    defects: NDArray[np.float64]  # of the mixed set, a column for each defect


class Experiment:
    def __init__(
        self, recipe: Recipe, pipeline: Pipeline, learner: str | None = None, seed: int = 0
    ) -> None:
        """Without a learner, the regressor is the blend."""
        self.recipe, self.learner, self.seed = recipe, learner, seed
        self.training = TrainingSet.describe(recipe.training, pipeline)
        self.probes = TrainingSet.describe(recipe.probes, pipeline)
        self.mixed = self.training.select(self.training.kinds == MIXED)
        self.folds = self.mixed.folds(recipe.fold_of_group)
        self.probe_folds = self.probes.folds(recipe.fold_of_group)

    def fit(self, chosen: Flags) -> Blend | Learner:
        training = self.training
        if self.learner is None:
            return Blend.fit(training, chosen, self.seed)
        learner = make_learner(self.learner, self.seed)
        return learner.fit(training.rows, training.scores, training.weights * chosen)

    def export(self) -> tuple[bytes, bytes]:
        """The regressor, not yet adjusted, and the reason classifier, fitted on everything."""
        usable = self.training.scorable
        model, rows = self.fit(usable), self.training.rows[usable][::5]
        regressor = model.to_onnx(rows) if isinstance(model, Blend) else to_onnx(model, rows)
        return regressor, to_onnx(fit_reasons(self.training, usable, self.seed), rows)

    @cached_property
    def held_out(self) -> HeldOut:
        mixed, probes = self.mixed, self.probes
        held = HeldOut(
            np.full(len(mixed.rows), np.nan),
            np.full(len(probes.rows), np.nan),
            np.zeros((len(mixed.rows), len(DEFECTS))),
        )
        folds = self.training.folds(self.recipe.fold_of_group)
        for fold in tqdm(np.unique(self.folds), desc="cross-validation", unit="fold"):
            chosen = self.training.scorable & (folds != fold)
            model, reasons = self.fit(chosen), fit_reasons(self.training, chosen, self.seed)
            tested = mixed.scorable & (self.folds == fold)
            held.mixed[tested] = model.predict(mixed.rows[tested])
            held.defects[tested] = reasons.predict_proba(mixed.rows[tested])
            tested = probes.scorable & (self.probe_folds == fold)
            held.probes[tested] = model.predict(probes.rows[tested])
        return held

    def adjustment(self, further: Matrix, chosen: Flags | slice = slice(None)) -> Adjustment:
        return Adjustment.fit(
            self.held_out.mixed[chosen], further[chosen], self.mixed.scores[chosen]
        )

    def adjusted(self, further: Matrix) -> tuple[Floats, Floats]:
        """Final scores of the mixed set and the probes. Each fold is adjusted by the others.

        The probes have no further features, so with those their scores are NaN.
        """
        mixed, probes = self.held_out.mixed.copy(), self.held_out.probes.copy()
        for fold in np.unique(self.folds):
            tested = self.folds == fold
            adjustment = self.adjustment(further, ~tested)
            mixed[tested] = adjustment.apply(mixed[tested], further[tested])
            probes[self.probe_folds == fold] += np.nan if further.shape[1] else adjustment.offset
        return mixed.clip(LOWEST_SCORE, HIGHEST_SCORE), probes.clip(LOWEST_SCORE, HIGHEST_SCORE)
