import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.features.notice_words import LONGEST_TEXT, SLOTS, notice_logits, sentence_slots
from tests.reference import notice_words as reference

WEIGHTS = np.random.default_rng(0).integers(-50, 50, SLOTS).astype(np.int8)
PIECES = [
    *("We ", "use ", "COOKIES", "ошибка ", "Żądanie", "404", "a b c d e f g " * 5, "long" * 90),
    *("页面不存在", "ログイン" * 9, "쿠키를 ", "ไม่พบหน้านี้", "कुकीज़ ", "𠮷"),
    *" \n.!?,|•_'\0。！？।؟",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@given(texts | st.text())
def test_slots_are_those_of_the_reference(text):
    slots = [np.frombuffer(each, np.uint32).tolist() for each in sentence_slots(text)]
    assert slots == [sentence.slots for sentence in reference.sentences(text)]


@given(st.lists(texts, max_size=3), st.sampled_from([-3.3, 0.1]))
def test_logits_are_those_of_the_reference(batch, bias):
    expected = [reference.notice_logit(text, WEIGHTS, bias) for text in batch]
    assert notice_logits(batch, WEIGHTS, bias).tolist() == pytest.approx(expected)


@pytest.mark.parametrize("text", ["请稍候。正在验证！您是真人吗？", "रुकिए। जाँच जारी है। धन्यवाद।"])
def test_sentences_end_at_the_stops_of_other_scripts(text):
    assert len(sentence_slots(text)) == 3


def test_a_long_text_and_a_missing_one_are_not_read():
    longest = "x " * (LONGEST_TEXT // 2)
    logits = notice_logits([longest + "x", None, longest], np.zeros(SLOTS, np.int8), 5)
    assert logits.tolist() == [-np.inf, -np.inf, 5]


def test_a_table_of_another_size_is_refused():
    with pytest.raises(ValueError, match=f"expected {SLOTS} weights, found 9"):
        notice_logits(["text"], WEIGHTS[:9], 0)
