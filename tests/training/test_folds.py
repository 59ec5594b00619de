import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_export.data.folds import assign_folds, splits
from stream_app.errors import ReadgateError


@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from("abc")), max_size=120))
def test_groups_stay_whole_and_every_row_is_tested_once(rows):
    groups, genres = zip((31, "a"), (32, "b"), *rows, strict=True)
    folds = splits(assign_folds(groups, genres))
    assert len(folds) == min(13, len(set(groups)))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(groups)))
    for train, test in folds:
        assert len(train) + len(test) == len(groups)
        assert not {groups[row] for row in train} & {groups[row] for row in test}


def test_genres_are_spread_evenly():
    genres = np.repeat(["news", "blog", "ocr"], [260, 117, 13])
    fold_of = assign_folds(range(390), genres)
    for genre, each in [("news", 20), ("blog", 9), ("ocr", 1)]:
        assert list(np.bincount(fold_of[genres == genre])) == [each] * 13


def test_the_seed_decides():
    first, again, other = (list(assign_folds(range(100), seed=seed)) for seed in (0, 0, 1))
    assert first == again != other


def test_one_group_is_refused():
    with pytest.raises(ReadgateError, match="at least 2 groups"):
        assign_folds(["a"] * 40)
