"""The coherence regressor. Networks say if the thread holds, and a linear model says how well."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from model_export.coherence.ceiling import fit_ceiling
from model_export.coherence.evidence import Evidence, Floats
from model_export.coherence.network import Network, fit_network
from stream_app.features.group import Matrix

# RST features did not help, and their parser is slow. The wording model has seen the ratings.
UNUSED = ("rst_", "wording_")
# The networks' noise on these would drown the small effect of order, so only the ceiling has them.
_OF_ORDER = re.compile(
    r"grid_|type_token_|entity_(linked|salient)_(subject|object|other)|.*_adjacent|.*_drift"
)
# The ceiling takes up to CEILING_DEPTH off a score of 3, and half of that at CEILING_MIDDLE.
CEILING_DEPTH, CEILING_MIDDLE, CEILING_SLOPE = 1.0, -0.3, 2.0
# Few rated passages are wholly unrelated sentences, so the learners stop short on them. A score
# loses STRANGERS_SLOPE for each unit by which the sentences' relatedness is under STRANGERS_FROM.
RELATED, STRANGERS_FROM, STRANGERS_SLOPE = "related_pairs", -0.5, 0.3


@dataclass(frozen=True)
class Scaling:
    """Held to the bulk of the training range, an odd text cannot make a model extrapolate."""

    lowest: Floats
    highest: Floats
    mean: Floats
    factor: Floats

    @classmethod
    def fit(cls, rows: Matrix) -> Self:
        lowest, highest = np.quantile(rows, [0.005, 0.995], axis=0).astype(np.float32)
        held = np.clip(rows, lowest, highest)
        factor = (highest > lowest) / np.maximum(held.std(axis=0), 1e-9)
        return cls(lowest, highest, held.mean(axis=0), factor)

    def __call__(self, rows: Matrix) -> Floats:
        return (np.minimum(np.maximum(rows, self.lowest), self.highest) - self.mean) * self.factor


@dataclass(frozen=True)
class Regressor:
    scaling: Scaling
    network: Network
    ceiling: Floats
    related_column: int

    @classmethod
    def fit(
        cls, evidence: Evidence, names: Sequence[str], seed: int = 0, network: Network | None = None
    ) -> Self:
        """`network` may come from a fit that differed only in people's sets: it sees none."""
        scaling = Scaling.fit(evidence.rows[evidence.weights > 0])
        table = scaling(evidence.rows)
        if network is None:
            read = np.array([not _OF_ORDER.match(name) for name in names])
            network = fit_network(table[:, read], evidence, seed)
            inner = np.zeros((len(names), network.inner.shape[1]), np.float32)
            inner[read] = network.inner
            network = network._replace(inner=inner)
        return cls(scaling, network, fit_ceiling(table, evidence), names.index(RELATED))

    def predict(self, rows: Matrix) -> Floats:
        table = self.scaling(rows)
        holds = expit(self.network.logits(table))
        lack = CEILING_DEPTH * expit(CEILING_SLOPE * (CEILING_MIDDLE - table @ self.ceiling))
        strangers = STRANGERS_SLOPE * np.minimum(rows[:, self.related_column] - STRANGERS_FROM, 0)
        # The cube keeps the ceiling away from the low class, where people's sets have few texts.
        return np.maximum(1 + 2 * holds - holds * holds * holds * lack + strangers, 1)
