"""Each family does what its name says, as strongly as its score says."""

import re
from collections import Counter
from random import Random
from statistics import mean

import pytest

from model_export.data.damage import (
    genres,
    harmless,
    looping,
    ocr,
    salad,
    spacing,
    spinning,
    stuffing,
    writing,
)
from model_export.data.damage.pieces import WORD, sentences, wrapped
from tests.damage.passages import DONORS, PASSAGE, SENTENCES


def results(transform):
    return [transform(PASSAGE, Random(seed), DONORS) for seed in range(40)]


def words(text):
    return WORD.findall(text.lower())


def share_changed(text):
    original = Counter(words(PASSAGE))
    return (original - Counter(words(text))).total() / original.total()


def test_sentences_are_not_cut_at_titles():
    assert sentences(PASSAGE) == SENTENCES


def test_wrapping_keeps_a_word_longer_than_the_line():
    assert wrapped("a bb extraordinary cc d", 4) == ["a bb", "extraordinary", "cc d"]


@pytest.mark.parametrize("transform", [salad.shuffled_words, salad.shuffled_inside])
def test_shuffled_words_stay_in_their_sentence(transform):
    first = words(SENTENCES[0])
    for result in results(transform):
        assert words(result) != words(PASSAGE)
        assert sorted(words(result)) == sorted(words(PASSAGE))
        assert sorted(words(result)[: len(first)]) == sorted(first)


@pytest.mark.parametrize(
    "grades",
    [
        (ocr.light_ocr, ocr.moderate_ocr, ocr.heavy_ocr, ocr.wrecked_ocr),
        (writing.few_learner_errors, writing.many_learner_errors, writing.constant_learner_errors),
        (spinning.lightly_spun, spinning.spun_synonyms),
    ],
    ids=["ocr", "learner", "spun"],
)
def test_graded_kinds_change_more_words_at_each_grade(grades):
    shares = [mean(map(share_changed, results(grade))) for grade in grades]
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.1
    assert shares[-1] > 0.3


def test_a_looping_text_is_a_sentence_or_two_at_least_four_times():
    for result in results(looping.looping_sentence):
        counts = Counter(sentences(result))
        assert len(counts) <= 2
        assert set(counts) <= set(SENTENCES)
        assert min(counts.values()) >= 4


@pytest.mark.parametrize("transform", [stuffing.stuffed_templates, stuffing.stuffed_bare])
def test_stuffing_looks_like_sentences_and_is_as_long_as_the_text(transform):
    for result in results(transform):
        assert result[0].isupper()
        assert result[-1] in ".!?"
        assert 1 <= len(result.split()) / len(PASSAGE.split()) < 1.3


@pytest.mark.parametrize(
    "transform", [spacing.spaces_lost, spacing.letters_spaced, spacing.spaces_misplaced]
)
def test_spacing_faults_touch_only_spaces(transform):
    assert {"".join(result.split()) for result in results(transform)} == {PASSAGE.replace(" ", "")}


@pytest.mark.parametrize(
    "transform",
    [
        harmless.hard_wrapped,
        harmless.one_column,
        harmless.capitals,
        harmless.title_case,
        harmless.word_per_line,
        genres.as_verse,
        harmless.bullets,
        harmless.typographic,
        harmless.padded,
        harmless.paragraphs_joined,
    ],
)
def test_harmless_forms_keep_every_word_in_order(transform):
    for result in results(transform):
        assert words(result.replace("’", "'")) == words(PASSAGE)


def test_hard_wrapping_uses_crlf_within_a_hundred_columns():
    for result in results(harmless.hard_wrapped):
        assert not re.search("[^\r]\n", result)
        assert 30 < max(map(len, result.split("\r\n"))) <= 100


def test_two_sentences_are_neighbours():
    for result in results(harmless.two_sentences):
        assert result in PASSAGE
        assert len(sentences(result)) == 2


def test_quotes_curl_the_right_way():
    assert harmless.typographic('("It\'s")', Random(0), []) == "(“It’s”)"
