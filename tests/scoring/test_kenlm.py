"""KenLM as the engine, and a KenLM model that the user brings."""

import sys

import pytest

from stream_app import ReadgateError, Scorer
from stream_app.scoring.steps.perplexity import Perplexity
from tests.language.tiny import ARPA_FILES, needs_kenlm
from tests.scoring.prose import GOOD, MENU, MORE

# Each of the two words, and a line's end, has a probability of 0.1; any other word has 0.001.
ARPA = """\\data\\\nngram 1=5\nngram 2=1
\n\\1-grams:\n-3\t<unk>\t0\n0\t<s>\t0\n-1\t</s>\t0\n-1\tthe\t0\n-1\tdog\t0
\n\\2-grams:\n-1\tthe dog
\n\\end\\
"""


@pytest.fixture
def arpa(tmp_path):
    (tmp_path / "own.arpa").write_text(ARPA)
    return tmp_path / "own.arpa"


@needs_kenlm
@pytest.mark.slow
def test_both_engines_give_the_same_features_on_the_shipped_bundle():
    texts = [GOOD, MORE, MENU, GOOD[::-1] + MORE, "It is\0a <s> zxqvt 😀 of \ud800 the the.", ""]
    fused, kenlm = (
        Scorer.load(engine=engine, features=True).score_batch(texts)
        for engine in ("fused", "kenlm")
    )
    for ours, theirs in zip(fused, kenlm, strict=True):
        assert ours.features == pytest.approx(theirs.features, abs=0.002)
        assert ours.score == pytest.approx(theirs.score, abs=0.01)


@needs_kenlm
@pytest.mark.parametrize(
    ("text", "logarithm"),
    [
        ("the dog", 3 / 3),
        ("the cat\r\n\r\n dog", 7 / 5),
        ("the\0cat", 5 / 3),
        ("<s> </s> \ud800", 10 / 4),
    ],
    ids=ascii,
)
def test_perplexity(arpa, text, logarithm):
    assert Perplexity(arpa, None, None).perplexity(text) == pytest.approx(10**logarithm)


@needs_kenlm
@pytest.mark.parametrize(
    ("lowest", "highest", "reasons"),
    [
        (None, None, []),
        (10, 1000, []),
        (None, 10, ["high_perplexity"]),
        (1000, None, ["low_perplexity"]),
    ],
)
@pytest.mark.slow
def test_bounds_decide_the_route(scorer, arpa, lowest, highest, reasons):
    bounded = Scorer.load(kenlm_model=arpa, min_perplexity=lowest, max_perplexity=highest)
    verdict, empty = bounded.score_batch([GOOD, ""])
    assert 10 < verdict.perplexity < 1000
    assert (verdict.reasons, verdict.score) == (reasons, scorer.score(GOOD).score)
    assert verdict.route == ("unreadable" if reasons else "readable")
    assert (empty.reasons, empty.perplexity) == (["empty"], None)


@needs_kenlm
@pytest.mark.parametrize(
    "content",
    [
        None,
        b"",
        b"Just \x1b[31m text\n",
        b"\xff\xfe\x00\x80" * 99,
        ARPA_FILES[0].read_bytes()[:900],
    ],
    ids=["missing", "empty", "text", "binary", "cut"],
)
def test_a_file_that_is_no_model_is_refused_in_one_line(tmp_path, content):
    if content is not None:
        (tmp_path / "model").write_bytes(content)
    with pytest.raises(ReadgateError, match="is not a KenLM model") as refusal:
        Perplexity(tmp_path / "model", None, None)
    assert str(refusal.value).isprintable()


def test_without_kenlm_the_message_names_it(arpa, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(ReadgateError, match="needs the kenlm package"):
        Scorer.load(kenlm_model=arpa)
