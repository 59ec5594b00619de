import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.features.notice_words import LONGEST_TEXT, NAMES, SLOTS, sentence_slots, tally
from tests.reference import notice_words as reference

WEIGHTS = np.random.default_rng(0).integers(-50, 50, SLOTS).astype(np.int8)
PIECES = [
    "We",
    "use",
    "COOKIES",
    "ошибка",
    "Żądanie",
    "404",
    "a b c d e f g " * 5,
    *" \n.!?,|•_'\0",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map(" ".join)


@given(texts | st.text())
def test_slots_are_those_of_the_reference(text):
    found = [np.frombuffer(each, np.uint32).tolist() for each in sentence_slots(text)]
    assert found == reference.sentence_slots(text)


@given(st.lists(texts, max_size=3), st.sampled_from([-3.3, 0.1]))
def test_tallies_are_those_of_the_reference(batch, bias):
    expected = {at: reference.tally(text, WEIGHTS, bias) for at, text in enumerate(batch)}
    places, rows = tally(batch, WEIGHTS, bias)
    assert places.tolist() == [at for at, row in expected.items() if row]
    for at, row in zip(places.tolist(), rows.tolist(), strict=True):
        assert dict(zip(NAMES, row, strict=True)) == pytest.approx(expected[at], abs=1e-4)


def test_a_long_text_and_a_missing_one_are_not_read():
    longest = "x " * (LONGEST_TEXT // 2)
    assert tally([longest + "x", None, longest], WEIGHTS, 50)[0].tolist() == [2]


def test_a_table_of_another_size_is_refused():
    with pytest.raises(ValueError, match=f"expected {SLOTS} weights, found 9"):
        tally(["text"], WEIGHTS[:9], 0)
