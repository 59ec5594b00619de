"""The default regressor: models of real text, overruled by one that knows damage.

They are kept apart because learning wrecked text makes a model noisier on real text. One network
that learns everything has an r that is lower by 0.02.
"""

from typing import NamedTuple, Self

from scipy.special import expit
from sklearn.ensemble import GradientBoostingRegressor

from model_export.learning.arrays import Floats
from model_export.learning.joining import predicted
from model_export.learning.learners import Learner, Network
from stream_app.features.group import Matrix

from .training_set import TrainingSet

NATURAL_SHARE, STRICT_SHARE, TREE_SHARE = 0.4, 0.3, 0.3
# The damage network has this much say on good text, and nearly all of it below ALARM.
DAMAGE_SHARE, ALARM, SHARPNESS = 0.25, 2.7, 4.0
# Generated labels are less noisy than rated ones, and there are many kinds of damage to learn.
STRICT_PENALTY, DAMAGE_PENALTY = 1.2, 0.45


def overruled(real: Floats, damage: Floats, share: float) -> Floats:
    alarm = expit((ALARM - damage) * SHARPNESS)
    return real + (share + (1 - share) * alarm) * (damage - real)


class Blend(NamedTuple):
    natural: Learner  # knows real text, harmless forms and mild damage
    strict: Learner  # knows real text alone
    trees: GradientBoostingRegressor  # knows what `natural` does
    damage: Learner  # knows wrecked text too

    @classmethod
    def fit(cls, training: TrainingSet, members: int = 2) -> Self:
        """Each network is the mean of this many `members`."""
        rows, scores, weights = training.rows, training.scores, training.weights
        sound = ~training.wrecked
        trees = GradientBoostingRegressor(
            n_estimators=130,
            learning_rate=0.07,
            max_depth=5,
            min_samples_leaf=12,
            subsample=0.4 if sound.sum() > 50 else 1.0,
            max_features=0.08,
            random_state=0,
        )
        return cls(
            Network(0, members=members).fit(rows, scores, weights * sound),
            Network(1, STRICT_PENALTY, members).fit(rows, scores, weights * ~training.copies),
            trees.fit(rows[sound], scores[sound], weights[sound]),
            Network(2, DAMAGE_PENALTY, members).fit(rows, scores, weights),
        )

    def predict(self, rows: Matrix) -> Floats:
        return overruled(*self._opinions(rows), DAMAGE_SHARE)

    def unalarmed(self, rows: Matrix) -> Floats:
        """This is smoother than `predict`, so that a smaller model can learn it."""
        real, damage = self._opinions(rows)
        return real + DAMAGE_SHARE * (damage - real)

    def _opinions(self, rows: Matrix) -> tuple[Floats, Floats]:
        natural, strict, trees, damage = (predicted(part, rows) for part in self)
        return NATURAL_SHARE * natural + STRICT_SHARE * strict + TREE_SHARE * trees, damage
