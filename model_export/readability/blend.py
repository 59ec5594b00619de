"""The default regressor: one opinion learnt on real text, overruled by one that knows damage.

A single model trained on both pays for catching damage with noise on real text.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor

from model_export.learning.export import INPUT, OUTPUT, to_onnx
from model_export.learning.joining import join
from model_export.learning.learners import Floats, Learner, Network
from stream_app.features.group import Matrix

from .training_set import TrainingSet

TREE_SHARE = 0.3
# The wary network has this much say on good text, and nearly all of it below ALARM.
WARY_SHARE, ALARM, SHARPNESS = 0.2, 2.5, 5.0
# Generated labels are less noisy than rated ones, and there are many kinds of damage to learn.
WARY_PENALTY = 1.2


@dataclass(frozen=True)
class Blend:
    natural: Learner
    trees: GradientBoostingRegressor
    wary: Learner

    @classmethod
    def fit(cls, training: TrainingSet, chosen: NDArray[np.bool_], seed: int = 0) -> Self:
        rows, scores, weights = training.rows, training.scores, training.weights * chosen
        real = (weights > 0) & ~training.wrecked
        trees = GradientBoostingRegressor(
            n_estimators=120,
            learning_rate=0.07,
            max_depth=5,
            min_samples_leaf=12,
            subsample=0.6 if real.sum() > 50 else 1.0,
            max_features=0.12,
            random_state=seed,
        )
        return cls(
            Network(seed).fit(rows, scores, weights * real),
            trees.fit(rows[real], scores[real], weights[real]),
            Network(seed + 1, WARY_PENALTY).fit(rows, scores, weights),
        )

    def predict(self, rows: Matrix) -> Floats:
        real = (1 - TREE_SHARE) * self.natural.predict(rows) + TREE_SHARE * self.trees.predict(rows)
        wary = self.wary.predict(rows)
        alarm = (1 + np.tanh((ALARM - wary) * SHARPNESS / 2)) / 2
        return real + (WARY_SHARE + (1 - WARY_SHARE) * alarm) * (wary - real)

    def to_onnx(self, rows: Matrix) -> bytes:
        """One graph that does what `predict` does, checked on these rows."""
        parts = {name: to_onnx(part, rows) for name, part in vars(self).items()}
        head = f"""
            readability (float[N, {rows.shape[1]}] {INPUT}) => (float[N, 1] {OUTPUT})
            <float tree_share = {{{TREE_SHARE}}}, float natural_share = {{{1 - TREE_SHARE}}},
             float wary_share = {{{WARY_SHARE}}}, float rest = {{{1 - WARY_SHARE}}},
             float alarm_at = {{{ALARM}}}, float sharpness = {{{SHARPNESS}}}>
            {{
                natural_{INPUT} = Identity({INPUT})
                trees_{INPUT} = Identity({INPUT})
                wary_{INPUT} = Identity({INPUT})
                by_network = Mul(natural_{OUTPUT}, natural_share)
                by_trees = Mul(trees_{OUTPUT}, tree_share)
                real = Add(by_network, by_trees)
                below = Sub(alarm_at, wary_{OUTPUT})
                logit = Mul(below, sharpness)
                alarm = Sigmoid(logit)
                extra = Mul(alarm, rest)
                say = Add(extra, wary_share)
                gap = Sub(wary_{OUTPUT}, real)
                shift = Mul(gap, say)
                {OUTPUT} = Add(real, shift)
            }}"""
        return join(parts, head, rows, self.predict(rows))
