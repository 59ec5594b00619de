"""A language's rules are data, which its lexicon carries."""

import unicodedata

import pytest

from stream_app import BundleError
from stream_app.analysis.language import ENGLISH, Language, Screening
from stream_app.analysis.layout import Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.features.screening import reasons, screen
from tests.analysis.languages import LEXICONS, RUSSIAN


def analyse(code, text):
    return Tokeniser(LEXICONS[code]).analyse([text])


def sentences(code, text):
    analysis = analyse(code, text)
    tokens = [text[start:end] for start, end in analysis.tokens[["start", "end"]].tolist()]
    return [" ".join(tokens[first:end]) for first, end, *_ in analysis.sentences.tolist()]


def words(code, text):
    return [LEXICONS[code].words[word] for word in analyse(code, text).tokens["word"]]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L’homme qu'il voit aujourd'hui", ["L’ homme qu' il voit aujourd ' hui"]),
        ("fr", "Il dit : « Viens ! » Elle part.", ["Il dit : « Viens ! »", "Elle part ."]),
        ("fr", "Hola. ¿Qué tal? Bien.", ["Hola .", "¿ Qué tal ?", "Bien ."]),
        ("de", "Am 3. Mai kamen 12. Die blieben.", ["Am 3 . Mai kamen 12 .", "Die blieben ."]),
        ("de", "Das war 1990. Dann geht's", ["Das war 1990 .", "Dann geht 's"]),
        ("ru", "Сто тыс. рублей. Он ушёл.", ["Сто тыс . рублей .", "Он ушёл ."]),
    ],
)
def test_tokens_and_sentences(code, text, expected):
    assert sentences(code, text) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(("code", "word"), [("fr", "Été"), ("de", "für"), ("ru", "Мой")])
def test_a_letter_of_the_alphabet_keeps_its_accent(code, word, form):
    text = unicodedata.normalize(form, word)
    assert words(code, text) == [word.lower()]
    assert not analyse(code, text).tokens["shape"][0] & (Shape.ACCENTED | Shape.NON_LATIN)


def test_an_unknown_word_backs_off_to_its_longest_ending():
    assert words("de", "Zeitung Tag zeitung Haus") == ["<name-ung>", "<name-g>", "<odd>", "<name>"]
    assert words("ru", "нового") == ["<rare-ого>"]


def test_the_screen_takes_the_languages_script_for_its_own():
    texts = ["Он шёл домой, и он пел.", "He walked home and he sang."]
    found = screen(Tokeniser(LEXICONS["ru"]).analyse(texts), RUSSIAN)
    assert [reasons(RUSSIAN)[code] for code in found] == ["", "other_language"]


def test_the_screens_bars_are_data():
    analysis = analyse("ru", "Он пел, он шёл.")
    assert reasons(RUSSIAN)[screen(analysis, RUSSIAN)[0]] == "too_short"
    assert not screen(analysis, Language("ru", screening=Screening(fewest_words=4)))[0]


def test_a_lexicon_stores_its_language_and_an_older_one_is_english():
    for lexicon in LEXICONS.values():
        arrays = lexicon.to_arrays()
        assert Lexicon.from_arrays(arrays).language == lexicon.language
    del arrays["language"]
    assert Lexicon.from_arrays(arrays).language == ENGLISH


@pytest.mark.parametrize(
    "rule", [{"clitics": ("s",)}, {"elisions": ("'l",)}, {"folds": {"ß": "ss"}}], ids=str
)
def test_a_wrong_rule_is_named(rule):
    with pytest.raises(BundleError, match="is not"):
        Language("xx", **rule)
