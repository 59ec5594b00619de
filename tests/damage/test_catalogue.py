"""What holds for every transformation."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model_export.data.damage import HARMLESS, HELD_OUT, TRAINED
from tests.damage.passages import DONORS, PASSAGE

every_kind = pytest.mark.parametrize("kind", TRAINED + HELD_OUT + HARMLESS, ids=lambda k: k.name)
RUBRIC_TAGS = {
    "boilerplate",
    "disjointed",
    "garbled",
    "grammar",
    "layout",
    "repetition",
    "salad",
    "speech",
    "translation",
}


@every_kind
def test_the_seed_decides_the_result(kind):
    assert kind.apply(PASSAGE, Random(7), DONORS) == kind.apply(PASSAGE, Random(7), DONORS)


@pytest.mark.parametrize("kind", TRAINED + HELD_OUT, ids=lambda k: k.name)
def test_damage_changes_the_text_in_more_than_one_way(kind):
    results = [kind.apply(PASSAGE, Random(seed), DONORS) for seed in range(30)]
    assert len(set(results)) > 1
    if kind.score <= 2.5:
        assert all(result.split() != PASSAGE.split() for result in results)


@every_kind
@settings(max_examples=15, deadline=None)
@given(text=st.text(max_size=60), donors=st.lists(st.text(max_size=30), max_size=2))
def test_any_text_and_any_donors_give_encodable_text(kind, text, donors):
    result = kind.apply(text, Random(len(text)), donors)
    assert result.encode().decode() == result


def test_held_out_kinds_are_unreadable_and_never_trained_on():
    assert not {kind.apply for kind in HELD_OUT} & {kind.apply for kind in TRAINED}
    assert all(kind.score <= 2 for kind in HELD_OUT)


def test_names_are_unique():
    names = [kind.name for kind in TRAINED + HELD_OUT + HARMLESS]
    assert len(set(names)) == len(names)


def test_trained_kinds_cover_the_rubric():
    assert {kind.defect for kind in TRAINED} == RUBRIC_TAGS
    assert {kind.score for kind in TRAINED} == {1, 1.5, 2, 2.5, 3, 3.5, 4}
