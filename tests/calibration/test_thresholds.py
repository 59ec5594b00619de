import numpy as np
import pytest
from scipy import stats

from stream_app.calibration.labels import good_or_bad, parse_label
from stream_app.calibration.thresholds import rate, threshold_to_catch, threshold_to_keep
from stream_app.errors import ReadgateError

HUNDRED = np.round(np.linspace(2.01, 3.0, 100), 2)


def test_the_threshold_is_the_tightest_that_meets_the_goal():
    assert threshold_to_keep(HUNDRED, 0.99, 0.95).threshold == 2.02
    assert threshold_to_keep(HUNDRED, 0.07, 0.95).threshold == 2.94
    assert threshold_to_catch(HUNDRED, 0.9, 0.95).threshold == 2.901


def test_rounding_the_threshold_never_loses_the_goal():
    scores = np.array([2.9996, 4.0])
    assert threshold_to_keep(scores, 0.9, 0.95).threshold == 2.999
    assert threshold_to_catch(scores, 0.5, 0.95).threshold == 3.0


@pytest.mark.parametrize(("size", "is_enough"), [(298, False), (299, True)])
def test_a_safe_threshold_for_99_percent_takes_299_documents(size, is_enough):
    estimate = threshold_to_keep(np.linspace(2, 5, size), 0.99, 0.95)
    assert (estimate.needed, estimate.safe) == (299, 2.0 if is_enough else None)


@pytest.mark.parametrize(("pick", "truth"), [(threshold_to_keep, 1.4), (threshold_to_catch, 4.6)])
def test_bounds_hold_as_often_as_they_claim(pick, truth):
    generator = np.random.default_rng(0)
    estimates = [pick(generator.uniform(1, 5, 300), 0.9, 0.95) for _ in range(1500)]
    covered = np.mean([low <= truth <= high for low, high in (e.interval for e in estimates)])
    safe = np.mean([e.safe <= truth if truth < 3 else e.safe >= truth for e in estimates])
    assert 0.94 <= covered <= 0.98
    assert 0.94 <= safe <= 0.98


def test_documents_without_a_score_count_as_rejected():
    scores = np.append(HUNDRED[:95], [-np.inf] * 5)
    assert threshold_to_keep(scores, 0.95, 0.95).threshold == 2.01
    assert threshold_to_catch(scores, 0.05, 0.95).threshold == 1.0
    with pytest.raises(ReadgateError, match="5 of the 100"):
        threshold_to_keep(scores, 0.99, 0.95)


@pytest.mark.parametrize(("count", "total"), [(0, 10), (97, 100), (300, 300)])
def test_rates_agree_with_scipy(count, total):
    expected = stats.binomtest(count, total).proportion_ci(0.9, method="wilson")
    assert rate(count, total, 0.9).interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("labels", "good_from"),
    [
        ([1, 0], None),
        ([3, "2.5"], None),
        ([" Good", "BAD"], None),
        ([True, False], None),
        ([7, 6], 7),
    ],
)
def test_labels_of_every_kind(labels, good_from):
    assert good_or_bad([parse_label(label, "a:1") for label in labels], good_from)[0] == [
        True,
        False,
    ]


def test_unclear_labels_are_refused():
    with pytest.raises(ReadgateError, match=r"a:1: the label 'maybe'"):
        parse_label("maybe", "a:1")
    for labels in ([0.0, 7.0], [1.0, 2.0], [0.2, 0.9]):
        with pytest.raises(ReadgateError, match="--good-from"):
            good_or_bad(labels, None)
