"""What the shipped model says of clear cases, and that any string gets a verdict."""

import math
import random
import textwrap
import unicodedata

import orjson
import pytest
from hypothesis import given, settings

from stream_app import ReadgateError, Scorer, Verdict
from stream_app.scoring.pipeline import BATCH_CHARACTERS
from stream_app.scoring.pipeline import batches as pipeline_batches
from tests.analysis.texts import batches
from tests.scoring.prose import FOREIGN, GOOD, MENU, MORE, PARAGRAPHS


def shuffled(text):
    words = text.split()
    return " ".join(random.Random(0).sample(words, len(words)))


def test_prose_is_readable(scorer):
    verdict = scorer.score(GOOD, "a")
    assert verdict.score > 3.4
    score, rating = verdict.score, verdict.rating
    assert verdict == Verdict("a", "readable", score, rating, [], scorer.version, language="en")
    assert abs(verdict.rating - verdict.score) <= 0.5


@pytest.mark.parametrize(
    "text",
    [MENU, shuffled(GOOD), "word " * 100_000, "the " * 100_000, "Buy it now. " * 500],
    ids=["menu", "salad", "one word", "one function word", "loop"],
)
def test_junk_is_unreadable_and_has_a_reason(scorer, text):
    verdict = scorer.score(text)
    assert verdict.route == "unreadable"
    assert 1 <= verdict.score < scorer.threshold
    assert verdict.reasons
    assert set(verdict.reasons) <= {*scorer.manifest.defects, "low_score"}


UNSCORED = {
    "nothing": ("", "empty"),
    "white space": (" \r\n\t\xa0\0\u200b\ufeff", "empty"),
    "four words": ("It doesn't look well-made.", "too_short"),
    "marks": ("?! ... -- ( ) ; :", "too_short"),
    "one 500 KB word": ("ab" * 250_000, "too_short"),
    "one emoji 10,000 times": ("😀" * 10_000, "too_short"),
    "10,000 emoji": ("😀🎉 🚀👍🏽" * 2_000, "too_short"),
    **{language: (text, "not_english") for language, text in FOREIGN.items()},
}
LANGUAGES = {"four words": "en", "German": "de", "French": "fr", "Spanish": "es"}
LANGUAGES |= {"Russian": "ru", "Chinese": "zh"}


@pytest.mark.parametrize("case", UNSCORED)
def test_text_that_gets_no_score(scorer, case):
    text, reason = UNSCORED[case]
    expected = Verdict(0, "unreadable", None, None, [reason], scorer.version)
    expected.language = LANGUAGES.get(case)
    assert scorer.score(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We went home after dinner.",
        "She said that la vie en rose was the only song she knew.",
        "The poet Пушкин was born in Moscow, and he is still widely read.",
    ],
)
def test_short_english_gets_a_score(scorer, text):
    assert scorer.score(text).score is not None


def test_wrecked_ocr_is_garbled_and_not_foreign(scorer):
    text = (
        "Tlie sliip lcft tbe liarb0ur 0n M0nday , vvitli a carg0 0f c0a1 f0r tlie n0rtlicrn p0rts ."
    )
    assert scorer.score(text).reasons[0] == "garbled"


@pytest.mark.parametrize("copies", [4, 12, 100])
@pytest.mark.parametrize("paragraph", PARAGRAPHS, ids=range(3))
def test_a_long_sentence_that_loops_is_unreadable(scorer, paragraph, copies):
    sentence = paragraph.replace(". ", ", and ").capitalize()
    verdict = scorer.score(" ".join([sentence] * copies))
    assert (verdict.route, verdict.reasons[:1]) == ("unreadable", ["repetition"])


@pytest.mark.parametrize("intruder", ["\0", " <s> ", " </s> <unk> ", " \ud800 ", " 😀 "], ids=ascii)
def test_prose_with_an_odd_character_is_still_prose(scorer, intruder):
    verdict = scorer.score(GOOD.replace("old ", f"old{intruder}"))
    assert verdict.route == "readable"
    assert verdict.score == pytest.approx(scorer.score(GOOD).score, abs=0.5)


@pytest.mark.xfail(strict=True, reason="the features that find columns read every line break")
def test_hard_wrapping_does_not_move_the_score(scorer):
    text = GOOD.replace("school", "café")
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(line, 72)) for line in text.splitlines())
    assert scorer.score(wrapped).score == pytest.approx(scorer.score(text).score, abs=0.05)


def test_typography_does_not_move_the_score(scorer):
    text = GOOD.replace("school", "café")
    variants = [
        textwrap.indent(text, "• "),
        text.replace(" ", "\xa0"),
        text.replace("fi", "ﬁ"),
        unicodedata.normalize("NFD", text),
    ]
    scores = [verdict.score for verdict in scorer.score_batch(variants)]
    assert scores == pytest.approx([scorer.score(text).score] * len(variants), abs=0.05)


def test_length_alone_does_not_move_the_score(scorer):
    # Two stories in turn are longer than a window, so no window holds a sentence twice.
    rounds = [GOOD, MORE] * 40
    words = "\n".join(rounds).split(" ")
    texts = [" ".join(words[:length]) for length in (100, 1_000, 10_000)]
    scores = [verdict.score for verdict in scorer.score_batch(texts)]
    assert len(words) > 10_000
    assert max(scores) - min(scores) <= 0.3


def test_a_score_at_the_threshold_is_readable(scorer):
    score = scorer.score(MENU + "\n" + PARAGRAPHS[0]).score
    at, above = (Scorer.load(threshold=bar) for bar in (score, score + 0.001))
    assert at.score(MENU + "\n" + PARAGRAPHS[0]).route == "readable"
    assert above.score(MENU + "\n" + PARAGRAPHS[0]).route == "unreadable"


@settings(max_examples=60)
@given(texts=batches)
def test_any_text_gets_a_sound_verdict_whatever_its_neighbours(thorough, texts):
    texts = [*texts, f"{PARAGRAPHS[0]} {texts[0]}"]
    for place, verdict in enumerate(thorough.score_batch(texts)):
        assert verdict == thorough.score(texts[place], place)
        assert (verdict.route == "readable") == (not verdict.reasons)
        assert orjson.loads(orjson.dumps(verdict.to_dict())) == verdict.to_dict()
        if verdict.score is not None:
            assert 1 <= verdict.score <= 5
            assert 1 <= verdict.coherence <= 3
            assert all(map(math.isfinite, verdict.features.values()))
        for start, end, *_ in [*verdict.spans, *verdict.readable_spans]:
            assert 0 <= start < end <= len(texts[place])


def test_a_batch_larger_than_the_pipeline_takes_keeps_its_order(scorer):
    texts = [GOOD, "", MENU, FOREIGN["French"]]
    copies = 1 + BATCH_CHARACTERS // len("".join(texts))
    assert len(list(pipeline_batches(texts * copies))) > 1
    verdicts = scorer.score_batch(iter(texts * copies))
    assert [verdict.id for verdict in verdicts] == list(range(len(texts) * copies))
    assert [v.score for v in verdicts] == [v.score for v in scorer.score_batch(texts)] * copies
    assert scorer.score_batch([]) == []


def test_a_missing_value_of_a_table_is_an_empty_text(scorer):
    verdicts = scorer.score_batch([None, math.nan, GOOD])
    assert [verdict.reasons for verdict in verdicts] == [["empty"], ["empty"], []]


def test_wrong_arguments_are_named(scorer):
    with pytest.raises(TypeError, match="list of texts"):
        scorer.score_batch(GOOD)
    with pytest.raises(TypeError, match="expected str, got bytes"):
        scorer.score(b"bytes")
    with pytest.raises(ValueError, match="2 texts but 1 ids"):
        scorer.score_batch(["a", "b"], [1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0}, "threshold must lie between 1 and 5"),
        ({"threshold": math.nan}, "threshold must lie"),
        ({"min_coherence": 4}, "min_coherence must lie between 1 and 3"),
        ({"engine": "quick"}, "choose fused or kenlm"),
        ({"profile": "deep"}, "choose fast or full"),
        ({"max_perplexity": 100}, "needs a model"),
        ({"kenlm_model": "m", "min_perplexity": 9, "max_perplexity": 8}, "max_perplexity must"),
    ],
)
def test_wrong_settings_are_named(options, message):
    with pytest.raises(ReadgateError, match=message):
        Scorer.load(**options)
