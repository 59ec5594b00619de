"""The coherence regressor: boosted trees, networks and the order model's evidence, blended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.pipeline import Pipeline

from model_export.coherence.network import Evidence, Floats, fit_network
from model_export.learning.export import INPUT, OUTPUT, to_onnx
from model_export.learning.joining import join
from stream_app.features.group import Matrix

TREE_SHARE = 0.35
# The order evidence moves a score by at most ORDER_SHIFT; clean text centres on ORDER_USUAL.
ORDER, ORDER_SHIFT, ORDER_USUAL, ORDER_RANGE = "order_evidence", 0.11, 0.23, 0.6
# Few rated passages are wholly unrelated sentences, so the learners stop short on them. A score
# loses STRANGERS_SLOPE for each unit by which the sentences' relatedness is under STRANGERS_FROM.
RELATED, STRANGERS_FROM, STRANGERS_SLOPE = "related_pairs", -0.5, 0.3
# Scores approach 3 smoothly over this much, so that good texts are still ranked.
SHOULDER = 0.3
# In cross-validation these only added noise. The paper's tree uses them.
UNUSED = ("grid_", "type_token_", "rst_")


def _depends_on_order(name: str) -> bool:
    return name.startswith("order_") or "_adjacent" in name or name.endswith("_drift")


@dataclass(frozen=True)
class Regressor:
    trees: GradientBoostingRegressor
    network: Pipeline
    order_column: int
    related_column: int

    @classmethod
    def fit(
        cls,
        evidence: Evidence,
        names: Sequence[str],
        seed: int = 0,
        trees: GradientBoostingRegressor | None = None,
    ) -> Self:
        """`trees` may come from a fit that differed only in people's sets: they see none."""
        unused = np.array([name.startswith(UNUSED) for name in names])
        ordered = np.array([_depends_on_order(name) for name in names])
        if trees is None:
            # Their steps would drown the small effect of order, so they are kept from it.
            trees = _fit_trees(evidence, ~unused & ~ordered, seed)
        emphasis = np.select([unused, ordered], [0, 0.3], 1)
        emphasis[names.index(ORDER)] = 3
        network = fit_network(evidence, emphasis, seed)
        return cls(trees, network, names.index(ORDER), names.index(RELATED))

    def predict(self, rows: Matrix) -> Floats:
        score = (
            TREE_SHARE * self.trees.predict(rows)
            + (1 - TREE_SHARE) * (2 + np.tanh(self.network.predict(rows) / 2))
            + ORDER_SHIFT * np.tanh((rows[:, self.order_column] - ORDER_USUAL) / ORDER_RANGE)
            + STRANGERS_SLOPE * np.minimum(rows[:, self.related_column] - STRANGERS_FROM, 0)
        )
        over = np.maximum(score - (3 - SHOULDER), 0)
        return np.maximum(score - over + SHOULDER * np.tanh(over / SHOULDER), 1)

    def to_onnx(self, rows: Matrix) -> bytes:
        """One graph that does what `predict` does, checked on these rows."""
        parts = {"trees": to_onnx(self.trees, rows), "network": to_onnx(self.network, rows)}
        head = f"""
            coherence (float[N, {rows.shape[1]}] {INPUT}) => (float[N, 1] {OUTPUT})
            <float zero = {{0}}, float one = {{1}}, float two = {{2}},
             float tree_share = {{{TREE_SHARE}}}, float network_share = {{{1 - TREE_SHARE}}},
             int64[1] column = {{{self.order_column}}}, float shift = {{{ORDER_SHIFT}}},
             float usual = {{{ORDER_USUAL}}}, float range = {{{ORDER_RANGE}}},
             int64[1] related_column = {{{self.related_column}}},
             float strangers_from = {{{STRANGERS_FROM}}}, float slope = {{{STRANGERS_SLOPE}}},
             float knee = {{{3 - SHOULDER}}}, float shoulder = {{{SHOULDER}}}>
            {{
                trees_{INPUT} = Identity({INPUT})
                network_{INPUT} = Identity({INPUT})
                by_trees = Mul(trees_{OUTPUT}, tree_share)
                half = Div(network_{OUTPUT}, two)
                centred = Tanh(half)
                network = Add(centred, two)
                by_network = Mul(network, network_share)
                evidence = Gather<axis = 1>({INPUT}, column)
                surplus = Sub(evidence, usual)
                scaled = Div(surplus, range)
                bounded = Tanh(scaled)
                by_order = Mul(bounded, shift)
                related = Gather<axis = 1>({INPUT}, related_column)
                margin = Sub(related, strangers_from)
                lack = Min(margin, zero)
                by_strangers = Mul(lack, slope)
                score = Sum(by_trees, by_network, by_order, by_strangers)
                under = Clip(score, one, knee)
                beyond = Sub(score, knee)
                over = Max(beyond, zero)
                share = Div(over, shoulder)
                eased = Tanh(share)
                top = Mul(eased, shoulder)
                {OUTPUT} = Add(under, top)
            }}
        """
        return join(parts, head, rows, self.predict(rows))


def _fit_trees(
    evidence: Evidence, columns: NDArray[np.bool_], seed: int
) -> GradientBoostingRegressor:
    model = GradientBoostingRegressor(
        n_estimators=200,
        learning_rate=0.035,
        max_depth=6,
        min_samples_leaf=10,
        subsample=0.5,
        max_features=0.08,
        random_state=seed,
    )
    # A copy of tiny weight would still count towards a leaf's least size.
    kept = evidence.weights >= 0.1
    rows = evidence.rows[kept] * columns
    return model.fit(rows, evidence.ratings[kept], sample_weight=evidence.weights[kept])
