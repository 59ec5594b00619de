import math

import numpy as np
import pytest
from scipy import stats

from model_export.learning.metrics import correlation, pearson, share, to_whole

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=400)
Y = X + RANDOM.normal(size=400)


def test_correlation_and_its_interval_agree_with_scipy():
    expected, found = stats.pearsonr(X, Y), correlation(X, Y, np.arange(400))
    assert found.value == pytest.approx(expected.statistic)
    assert found.interval == pytest.approx(expected.confidence_interval(), abs=0.015)


def test_copies_within_a_group_do_not_narrow_the_interval():
    copied = correlation(X.repeat(9), Y.repeat(9), np.arange(400).repeat(9))
    assert copied.interval == pytest.approx(correlation(X, Y, np.arange(400)).interval)


def test_share_has_the_binomial_interval():
    found = share(np.arange(400) < 200, np.arange(400))
    assert (found.value, *found.interval) == pytest.approx((0.5, 0.451, 0.549), abs=0.008)


@pytest.mark.parametrize("count", [0, 1, 400])
def test_a_constant_has_no_correlation(count):
    assert math.isnan(pearson(X[:count], np.full(count, 0.1)))
    assert str(correlation(X[:count], np.full(count, 0.1), np.arange(count))) == "–"


def test_few_groups_give_no_interval():
    assert correlation(X, Y, np.arange(400) % 4).interval is None


def test_halves_round_up_within_the_scale():
    assert list(to_whole(np.array([-2, 1.5, 2.5, 3.49, 9]), 1, 4)) == [1, 2, 3, 3, 4]
