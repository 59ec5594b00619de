import numpy as np
import pytest

from model_export.learning.learners import LEARNERS, make_learner
from stream_app.errors import ReadgateError


def problem(count, seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, 5)) * [1, 1, 100, 1, 0]
    return rows, 3 + rows[:, 0] + rows[:, 2] / 200 + random.normal(scale=0.3, size=count)


@pytest.mark.parametrize("name", LEARNERS)
def test_learns_and_repeats(name):
    rows, labels = problem(200, seed=1)
    first, second = (make_learner(name).fit(*problem(400, seed=0)).predict(rows) for _ in "12")
    assert np.corrcoef(first, labels)[0, 1] > 0.85
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("name", LEARNERS)
def test_follows_the_heavier_of_two_opposed_labels(name):
    rows, labels = problem(300, seed=0)
    learner = make_learner(name).fit(
        np.vstack([rows, rows]), np.r_[labels, 6 - labels], sample_weight=np.repeat([1, 0.02], 300)
    )
    assert np.corrcoef(learner.predict(rows), labels)[0, 1] > 0.6


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_fits_a_handful_of_rows(name, count):
    rows, labels = problem(count, seed=0)
    assert np.isfinite(make_learner(name).fit(rows, labels).predict(rows * 1e6)).all()


def test_pruning_removes_splits_that_fit_noise():
    random = np.random.default_rng(0)
    rows = random.normal(size=(900, 3))
    tree = make_learner("pruned-tree").fit(rows, (rows[:, 0] > 0) * 4 + random.normal(size=900))
    leaves = len(np.unique(tree.predict(rows)))
    assert 2 <= leaves < tree.fitted_.tree_.node_count / 8


def test_kernel_learners_sample_large_sets_and_keep_heavy_rows():
    rows, labels = problem(2000, seed=0)
    labels[:20] = 99
    learner = make_learner("gaussian-process")
    learner.max_rows = 100
    process = learner.fit(rows, labels, np.where(labels == 99, 1000, 1)).fitted_[-1]
    assert len(process.y_train_) == 100
    assert np.sum(process.y_train_ == process.y_train_.max()) == 20


def test_unknown_learner_lists_the_choices():
    with pytest.raises(ReadgateError, match="'forest'; choose from bagged-trees"):
        make_learner("forest")
