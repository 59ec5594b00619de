"""The one fitter of linear classifiers."""

import numpy as np
import pytest

from model_export.learning.arrays import one_hot
from model_export.learning.linear import fit_linear

FEATURES = np.arange(300) % 3
DESIGN = one_hot(FEATURES[:, None], 3)


def test_a_class_that_the_examples_lack_has_a_column_and_never_wins():
    weights, _ = fit_linear(DESIGN, np.array([3, 0, 2])[FEATURES], 1, classes=5)
    assert weights.shape == (3, 5)
    assert weights.argmax(axis=1).tolist() == [3, 0, 2]


@pytest.mark.parametrize("label", [False, True])
def test_examples_of_one_class_can_be_fitted(label):
    weights, _ = fit_linear(DESIGN, np.full(300, label), 1)
    assert ((weights > 0) == label).all()


def test_two_classes_get_about_their_log_odds_by_weight():
    labels, odds = np.arange(300) % 2, np.array([1 / 4, 1, 9])
    weights = np.where(labels, odds[FEATURES], 1)
    model = fit_linear(DESIGN, labels, 0.1, sample_weights=weights, intercept=True)
    assert model.weights[:, 0] + model.bias == pytest.approx(np.log(odds), abs=0.5)
