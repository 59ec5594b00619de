import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app.analysis.lexicon import RESERVED_WORDS, Lexicon
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import ReadgateError
from stream_app.features import link_grammar
from stream_app.features.deep_parse import MAX_SENTENCES, DeepParseFeatures

pytestmark = pytest.mark.slow

# The parser reads the text itself, so no word needs an id.
LEXICON = Lexicon(RESERVED_WORDS, np.zeros(0, "u4"), np.zeros(0, "u2"), np.zeros(0, "u2"))
GOOD = "The committee approved the plan after a long debate. "
SLIP = "The committee approved the the plan after a debate. "
SALAD = "Of the the and with a an from of the. "


@pytest.fixture(scope="module")
def group():
    try:
        return DeepParseFeatures()
    except ReadgateError as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))


def fill(group, texts, ranges=None):
    analysis = Tokeniser(LEXICON).analyse(texts)
    if ranges is None:
        ranges = [pair for pair in analysis.documents if pair[0] < pair[1]]
    ranges = np.array(ranges, dtype=np.int32).reshape(-1, 2)
    out = np.full((len(ranges), len(group.names) + 2), np.nan, dtype=np.float32)
    group.fill(analysis, ranges, out[:, 1:-1])
    assert np.isnan(out[:, [0, -1]]).all()
    return [dict(zip(group.names, row, strict=True)) for row in out[:, 1:-1].tolist()]


def test_counts_incomplete_parses(group):
    clean, mixed = fill(group, [GOOD * 3, GOOD + SLIP * 2 + SALAD])
    assert (clean["parse_incomplete"], clean["parse_complete_words"]) == (0, 1)
    del mixed["parse_cost"]
    assert mixed == pytest.approx(
        {
            "parse_incomplete": 3 / 4,
            "parse_incomplete_log": 3 / 4 * np.log2(3),
            "parse_unlinked_words": (1 + 1 + 3) / 37,
            "parse_failed": 1 / 4,
            "parse_complete_words": 9 / 37,
            "parse_skipped_words": 0,
        }
    )


def test_ranges_are_measured_apart(group):
    rows = fill(group, [GOOD + SLIP], [(0, 1), (1, 2), (0, 2)])
    assert [row["parse_incomplete"] for row in rows] == [0, 1, 0.5]


@pytest.mark.parametrize(
    "form",
    [
        "She didn’t say “no” to the café.",
        'She didn\'t\u00a0say "no" to  the cafe.',
        '• She didn\'t say "no" to the cafe.',
    ],
)
def test_typography_changes_nothing(group, form):
    plain, styled = fill(group, ['She didn\'t say "no" to the cafe.', form])
    assert plain["parse_incomplete"] == 0
    assert styled == plain


def test_a_long_sentence_is_skipped_and_counted(group):
    (row,) = fill(group, [GOOD + "We saw " + "the dog and " * 13 + "the cat."])
    assert row["parse_incomplete"] == 0
    assert row["parse_skipped_words"] == pytest.approx(43 / 52)


def test_a_long_range_is_sampled_from_end_to_end(group):
    (row,) = fill(group, [GOOD * 3000 + SLIP * 1000])
    assert row["parse_incomplete"] == 1 / 4
    assert row["parse_incomplete_log"] == pytest.approx(np.log2(MAX_SENTENCES / 4) / 4)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=40) | st.sampled_from([GOOD, "\0", "\ud800"])))
def test_any_text_gives_finite_values(group, pieces):
    for row in fill(group, ["".join(pieces), "... 12 ???", "ß", "x" * 9999]):
        assert np.isfinite(list(row.values())).all()


def test_threads_and_copies_agree_and_print_nothing(group, capfd):
    random = np.random.default_rng(0)
    texts = [" ".join(random.permutation((GOOD + SLIP).split())) for _ in range(40)]
    copy = pickle.loads(pickle.dumps(group))
    with ThreadPoolExecutor(4) as pool:
        apart = [rows[0] for rows in pool.map(lambda text: fill(copy, [text]), texts)]
    assert apart == fill(group, texts)
    assert capfd.readouterr() == ("", "")


def test_a_missing_library_names_the_package(monkeypatch):
    monkeypatch.setattr(link_grammar, "LIBRARY", "no-such-parser")
    with pytest.raises(ReadgateError, match=r"needs the Link Grammar library.*liblink-grammar5"):
        DeepParseFeatures()


def test_a_missing_dictionary_names_the_package(group, monkeypatch, capfd):
    monkeypatch.setattr(link_grammar, "LANGUAGE", b"no-such-language")
    with pytest.raises(ReadgateError, match=r"English dictionary.*link-grammar-dictionaries-en"):
        DeepParseFeatures()
    assert capfd.readouterr() == ("", "")
