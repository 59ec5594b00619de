"""The default regressor: a network rates the text, and detectors of damage can lower it.

They are kept apart because learning wrecked text makes a model noisier on real text. One network
that learns everything has an r that is lower by 0.01, and catches less.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from model_export.data.labelled import BAD
from model_export.learning.arrays import Floats
from model_export.learning.scaling import SoftScaler
from stream_app.features.group import Matrix

from .bag_of_words import SPAM_KIND
from .examples import SUBTLE
from .network import Layers, Network, as_score, as_share, logits
from .training_set import TrainingSet

# A teacher's ratings have no noise to guard against, so the student needs no dropout.
STUDENT = Network((64, 32), 5000, dropout=0.0, decay=0.15, consistency=0.2)
# Serving meets real text, so the student spends less on copies.
_COPY_SHARE = 0.4


class Detector(NamedTuple):
    """Tells some kinds of junk from all other text, and pulls the score of such junk to `floor`."""

    network: Network
    kinds: tuple[str, ...]
    midpoint: float  # the logit at which a score is pulled halfway
    slope: float
    floor: float

    def pull(self, scores: Any, layers: Layers, table: Any) -> Any:
        # Folded into the last layer, the midpoint and the slope cost no ONNX nodes.
        *hidden, (weights, bias) = layers
        last = weights * self.slope, (bias - self.midpoint) * self.slope
        alarm = expit(logits([*hidden, last], table))
        return scores - alarm * np.maximum(scores - self.floor, 0)


_LARGE = Network((64, 32), 9000, dropout=0.05, decay=0.15, consistency=0.5, members=2)
_SMALL = Network((16, 16), 4500, dropout=0.1, decay=0.3, consistency=0.8)
DETECTORS = (
    Detector(_LARGE, SUBTLE, midpoint=1.2, slope=1, floor=1.8),
    # Swapped words leave the grammar sound, so these act on less evidence, and do less.
    Detector(_SMALL, ("spun_random",), midpoint=-2.9, slope=3, floor=2.6),
    Detector(_SMALL, ("spun_synonyms", "spun_thesaurus"), midpoint=-1.2, slope=3, floor=2.6),
    # Real spam is so fluent that the rater leaves half of it just over the threshold.
    Detector(_SMALL, (SPAM_KIND,), midpoint=-1, slope=1.5, floor=2.6),
)


class Regressor(NamedTuple):
    scaler: SoftScaler
    rater: Layers
    detectors: list[Layers]

    @classmethod
    def fit(cls, training: TrainingSet, taught: Floats) -> Self:
        """The rater learns the scores that it is `taught`, for unrated texts too."""
        weights, pairs = training.weights, training.wrapping_pairs
        scaler = SoftScaler().fit(training.rows[weights > 0], sample_weight=weights[weights > 0])
        table = scaler.transform(training.rows)
        shares = np.where(training.copies, _COPY_SHARE, 1)
        rater = STUDENT.fit(table, as_share(taught)[:, None], weights * shares, pairs)
        # Real junk often looks like damage, and a detector must not learn to pass it.
        sound, detectors = ~(training.scores <= BAD) & (taught > BAD), []
        for network, kinds, *_ in DETECTORS:
            damaged = np.isin(training.kinds, kinds)
            detectors.append(
                network.fit(table, damaged[:, None], weights * (sound | damaged), pairs)
            )
        return cls(scaler, rater, detectors)

    def predict(self, rows: Matrix) -> Floats:
        table = self.scaler.transform(rows)
        scores = as_score(logits(self.rater, table))
        for detector, layers in zip(DETECTORS, self.detectors, strict=True):
            scores = detector.pull(scores, layers, table)
        return scores
