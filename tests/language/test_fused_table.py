"""The fused table against KenLM, and against a plain back-off model."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from model_export.language.merging import merge, separate
from stream_app.analysis.layout import STEPS_PER_DECADE
from stream_app.analysis.ngrams.fused import FusedTable
from stream_app.analysis.ngrams.kenlm_engine import KenlmEngine, load_kenlm, write_arpa
from stream_app.analysis.ngrams.store import NgramStore
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import BundleError
from tests.language import tiny
from tests.language.tiny import ARPA_FILES, LEXICON, LINES, WORDS, needs_kenlm
from tests.reference.ngrams import BackoffModel

TOKENISER = Tokeniser(LEXICON)
REFERENCES = [BackoffModel(path) for path in ARPA_FILES]
TOKEN_FIELDS = ["surprisal", "order", "rarity"]

# Stretches of the training text, so that long n-grams match and then break off.
_stretch = st.builds(
    lambda line, start, length: line.split()[start : start + length],
    st.sampled_from(LINES),
    st.integers(0, 5),
    st.integers(1, 13),
)
_word = st.sampled_from([*WORDS, "zebra", "12"]).map(lambda word: [word])
_sentence = st.lists(_stretch | _word, min_size=1, max_size=6).map(lambda runs: sum(runs, []))  # noqa: RUF017
documents = st.lists(_sentence, max_size=6)
# More than a block of the table holds, in short sentences and in long ones.
LONG = [line.split() for line in LINES] * 40 + [" ".join(LINES).split()[:128]] * 33
some_examples = settings(max_examples=40)


@cache
def table(models):
    return FusedTable.from_store(NgramStore.from_arrays(tiny.store(models).to_arrays()))


def annotated(engine, sentences):
    analysis = TOKENISER.analyse_tokenised([sentences])
    engine.annotate(analysis)
    return analysis


# With its two further bytes, a row of 14 models fills one vector, and of 30 two.
@pytest.mark.parametrize("models", [1, 14, 15, 31])
@some_examples
@given(sentences=documents)
@example(sentences=LONG)
def test_the_table_equals_a_plain_backoff_model(models, sentences):
    analysis, base = annotated(table(models), sentences), REFERENCES[0]
    totals = [[sum(cost for cost, _ in each.sentence(s)) for each in REFERENCES] for s in sentences]
    assert analysis.genre_surprisal.tolist() == [(row * 11)[:models] for row in totals]
    assert analysis.tokens[TOKEN_FIELDS].tolist() == [
        (cost, order, base.cost(word)[0])
        for words in sentences
        for word, (cost, order) in zip(words, base.sentence(words), strict=False)
    ]


@pytest.fixture(scope="module")
def kenlm_models():
    return [load_kenlm(path) for path in ARPA_FILES]


@needs_kenlm
@some_examples
@given(sentences=documents)
@example(sentences=LONG)
def test_the_table_is_within_rounding_of_kenlm_on_its_own_files(kenlm_models, sentences):
    analysis = annotated(table(17), sentences)
    for number, words in enumerate(sentences):
        for model in range(17):
            scores = list(kenlm_models[model % 3].full_scores(" ".join(words)))
            exact = -sum(score for score, _, _ in scores) * STEPS_PER_DECADE
            # Half a step for each probability, and for each back-off that can have been added.
            orders = [1, *(order for _, order, _ in scores)]
            rounded = len(scores) + sum(map(lambda a, b: min(a, 4) + 1 - b, orders, orders[1:]))
            assert abs(analysis.genre_surprisal[number, model] - exact) <= rounded / 2 + 0.01


@pytest.fixture(scope="module")
def kenlm_engine(tmp_path_factory):
    store, folder = tiny.store(17), tmp_path_factory.mktemp("arpa")
    for genre in store.genres:
        with (folder / genre).open("wb") as file:
            write_arpa(store, LEXICON.words, genre, file)
    return KenlmEngine([folder / genre for genre in store.genres], LEXICON.words)


@needs_kenlm
@some_examples
@given(sentences=documents)
@example(sentences=LONG)
def test_the_table_equals_the_kenlm_engine(kenlm_engine, sentences):
    ours, theirs = annotated(table(17), sentences), annotated(kenlm_engine, sentences)
    assert ours.genre_surprisal.tolist() == theirs.genre_surprisal.tolist()
    assert ours.tokens[TOKEN_FIELDS].tolist() == theirs.tokens[TOKEN_FIELDS].tolist()


def test_a_sentence_that_no_block_holds_is_refused():
    with pytest.raises(ValueError, match="longer than"):
        annotated(table(1), [["the"] * 4095])


def test_models_can_be_taken_apart_and_merged_again():
    store = tiny.store(3)
    np.testing.assert_equal(merge(separate(store)).to_arrays(), store.to_arrays())


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("word3", lambda array: array | 128, "does not exist"),
        ("prefix_gaps2", lambda array: array + 1000, "does not exist"),
        ("word2", np.zeros_like, "repeated or out of order"),
        ("costs4", lambda array: array[1:], "differ in number"),
        ("present2", lambda array: array[:, 1:], "differ in length"),
        ("genres", lambda array: array[::-1], "lack the base model"),
    ],
)
def test_malformed_ngrams_are_refused(name, change, message):
    arrays = tiny.store(3).to_arrays()
    with pytest.raises(BundleError, match=message):
        NgramStore.from_arrays(arrays | {name: change(arrays[name])})
