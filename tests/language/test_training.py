"""From text to a vocabulary and to language models."""

import os

import numpy as np
import pytest
from xopen import xopen

from model_export.data.corpora import genre_files
from model_export.language.estimation import estimate
from model_export.language.vocabulary import commonest_words, make_lexicon
from model_export.language.word_lists import listed_words
from stream_app.analysis.layout import Listed, Reserved
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import ReadgateError
from tests.language.tiny import ARPA_FILES, LEXICON, LINES, arpa_of_ids, genre_model


@pytest.fixture
def lmplz(tmp_path, monkeypatch):
    """Installs a shell script in the place of KenLM's estimator."""

    def install(script):
        (tmp_path / "lmplz").write_text(f"#!/bin/sh\ncd '{tmp_path}'\n{script}\n")
        (tmp_path / "lmplz").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


def test_the_vocabulary_holds_folded_words_and_no_numbers_or_links():
    texts = ["Café CAFE cafe 12 a@b.example Москва tea"] * 201 + ["cafe cafe tea"] * 5
    assert commonest_words(texts) == ["cafe", "tea"]
    assert commonest_words(texts, size=1) == ["cafe"]


def test_a_lexicon_survives_storage():
    lexicon = make_lexicon(["tea", "ø"], {"tea": Listed.COMMON, "zarf": Listed.RARE})
    tokens = Tokeniser(Lexicon.from_arrays(lexicon.to_arrays())).analyse(["Tea Ø zarf"]).tokens
    assert tokens[["word", "listed"]].tolist() == [
        (Reserved.FIRST_WORD, Listed.COMMON),
        (Reserved.FIRST_WORD + 1, 0),
        (Reserved.RARE_WORD, Listed.RARE),
    ]


def test_word_lists(tmp_path):
    for name, content in {
        "scowl": "word\tlevel\ntea\t10\nquay\t50\nzarf\t80\nLeeds\t50\ntea's\t10\n",
        "given-names": "name\nAnn\n",
        "family-names": "name\nQuayle\n",
        "places": "name\nPort Erin\n",
    }.items():
        with xopen(tmp_path / f"{name}.tsv.zst", "wt", threads=0) as file:
            file.write(content)
    listed = listed_words(tmp_path)
    assert listed["tea"] == Listed.DICTIONARY | Listed.COMMON
    assert listed["quay"] == Listed.DICTIONARY
    assert listed["zarf"] == Listed.RARE
    assert listed["leeds"] == Listed.DICTIONARY | Listed.PROPER
    assert listed["ann"] == listed["quayle"] == listed["erin"] == Listed.NAME
    assert "tea's" not in listed


def test_text_for_evaluation_only_is_never_a_genre(tmp_path):
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora/news.evalonly.jsonl.zst").touch()
    with pytest.raises(ReadgateError, match="holds no"):
        genre_files(tmp_path)
    (tmp_path / "corpora/web.jsonl.zst").touch()
    assert list(genre_files(tmp_path)) == ["web"]


def test_the_estimator_gets_word_ids_and_its_model_is_read(lmplz, tmp_path):
    (tmp_path / "model").write_bytes(arpa_of_ids(ARPA_FILES[0]))
    lmplz('while [ "$1" != --text ]; do shift; done; cp "$2" corpus; cat model')
    model = estimate(["The boat came. Zxqvt 12"] * 200, LEXICON)
    first = " ".join(str(LEXICON.ids[word]) for word in ("the", "boat", "came", "."))
    second = f"{Reserved.RARE_NAME:d} {Reserved.ANY_NUMBER:d}"
    assert (tmp_path / "corpus").read_text().splitlines() == [first, second] * 200
    assert [LEXICON.words[id] for id in np.flatnonzero(model.top_words)] == ["boat", "came", "the"]
    np.testing.assert_equal(model.costs, genre_model(ARPA_FILES[0]).costs)


def test_the_estimators_failure_is_passed_on(lmplz):
    lmplz("echo out of memory >&2; exit 1")
    with pytest.raises(ReadgateError, match="lmplz failed: out of memory"):
        estimate(LINES * 10, LEXICON)
    with pytest.raises(ReadgateError, match="tokens of text or more"):
        estimate(LINES, LEXICON)


def test_a_missing_estimator_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("READGATE_CACHE_DIR", str(tmp_path))
    with pytest.raises(ReadgateError, match=r"python -m model_export\.language\.lmplz"):
        estimate(LINES * 100, LEXICON)
