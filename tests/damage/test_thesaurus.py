"""Reading a thesaurus, and inflecting what it offers."""

import pytest

from model_export.data.damage.thesaurus import Thesaurus, thesaurus
from stream_app.errors import ReadgateError
from tests.damage.thesaurus import write_thesaurus


@pytest.mark.parametrize(
    ("word", "synonyms"),
    [
        ("bridge", ["span"]),
        ("companies", ["firms"]),
        ("buses", ["coaches"]),
        ("studied", ["examined"]),
        ("runs", ["carries"]),
        ("deciding", ["settling"]),
        ("schooled", []),
        ("zebra", []),
    ],
)
def test_a_synonym_takes_the_words_ending(word, synonyms):
    assert thesaurus().synonyms(word) == synonyms


def test_a_word_of_one_sense_is_not_familiar():
    assert thesaurus().synonyms("span") == ["bridge"] * 3
    assert thesaurus().synonyms("span", familiar=True) == []


def test_a_thesaurus_saved_on_windows_reads_the_same(tmp_path):
    path = write_thesaurus(tmp_path / "saved.dat")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n"))
    assert Thesaurus(path).synonyms("span") == ["bridge"] * 3


@pytest.mark.parametrize("content", [None, b"", b"word: other", b"\xff\xfe"])
def test_a_missing_or_wrong_thesaurus_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "words.dat").write_bytes(content)
    with pytest.raises(ReadgateError, match="thesaurus"):
        Thesaurus(tmp_path / "words.dat")
