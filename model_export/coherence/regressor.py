"""The coherence regressor: boosted trees, networks and the order model's evidence, blended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.pipeline import Pipeline

from model_export.coherence.network import Evidence, Floats, fit_network
from model_export.learning.joining import predicted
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
            TREE_SHARE * predicted(self.trees, rows)
            + (1 - TREE_SHARE) * (2 + np.tanh(predicted(self.network, rows) / 2))
            + ORDER_SHIFT * np.tanh((rows[:, self.order_column] - ORDER_USUAL) / ORDER_RANGE)
            + STRANGERS_SLOPE * np.minimum(rows[:, self.related_column] - STRANGERS_FROM, 0)
        )
        over = np.maximum(score - (3 - SHOULDER), 0)
        return np.maximum(score - over + SHOULDER * np.tanh(over / SHOULDER), 1)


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
