"""A language's rules are data, which its lexicon carries."""

import unicodedata

import pytest

from stream_app import BundleError
from stream_app.analysis.language import Language, Screening
from stream_app.analysis.layout import Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import TextTooLarge
from stream_app.features.screening import reasons, screen
from tests.analysis.languages import CASELESS, JAPANESE, LEXICONS, RUSSIAN


def analyse(code, text):
    return Tokeniser((LEXICONS | CASELESS)[code]).analyse([text])


def sentences(code, text):
    analysis = analyse(code, text)
    tokens = [text[start:end] for start, end in analysis.tokens[["start", "end"]].tolist()]
    return [" ".join(tokens[first:end]) for first, end, *_ in analysis.sentences.tolist()]


def words(code, text):
    return [(LEXICONS | CASELESS)[code].words[word] for word in analyse(code, text).tokens["word"]]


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


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("ja", ["「行こう！」", "彼は来た。", "「本当？！」", "（そうだ。）", "終わり"]),
        ("ja", ["年は2019。", "2020年はNode.jsで１．５倍、ビタミンC。", "Javaも使う."]),
        ("ja", ["半角の点.", "次の文!", "三つ目"]),
        ("ja", ["お知らせ\n", "会社概要\n", "今日は、\n本を\n読んだ。"]),
        ("ja", ["見出し\n", "\n".join(["あいうえお" * 4] * 3) + "\nです。"]),
        ("ja", ["「行こう。」を見た。", "「いいね。」\n", "を見た。"]),
        ("ja", ["\n".join(["あいうえお" * 4] * 2) + "\nた。", "次の文。"]),
        ("ja", ["あ" * 100 + "、", "い" * 60 + "。"]),
        ("ja", ["あ" * 9 + "、" + "い" * 118, "う" * 9]),
        ("th", ["วันนี้" * 30 + " ", "เราไปทะเล" * 9]),
        ("th", ["หน้าแรก\n", "วันนี้อากาศดี เราไปทะเล"]),
        ("ko", ["책을 읽었다. ", "“좋다!” ", "홈\n", "회사 소개"]),
    ],
)
def test_sentences_without_capitals(code, parts):
    found = sentences(code, "".join(parts))
    assert [each.replace(" ", "") for each in found] == ["".join(each.split()) for each in parts]


def test_wide_and_narrow_forms_are_folded_and_latin_words_are_one_word():
    assert words("ja", "「ガｶﾞカ\u3099、ＰＣ　iPhone15を１２。") == [
        *('"', "ガ", "ガ", "ガ", ",", "<loan>", "<loan>", "を", "<number>", ".")
    ]
    assert sentences("th", "น้ำที่") == ["น้ ำ ที่"]


def test_a_space_is_marked_where_none_is_needed_but_a_wrap_is_not():
    shapes = analyse("ja", "日 本を\n読\u3000PC").tokens["shape"]
    assert [bool(shape & Shape.AFTER_SPACE) for shape in shapes] == [0, 1, 0, 0, 1]


def test_text_without_spaces_may_have_a_third_more_tokens():
    tokeniser = Tokeniser(CASELESS["ja"])
    assert len(tokeniser.analyse(["日" * 12], 9).tokens) == 12
    with pytest.raises(TextTooLarge, match="12 tokens"):
        tokeniser.analyse(["日" * 13], 9)


def test_the_screen_counts_characters_and_lets_latin_words_stand_among_them():
    texts = [
        "今日は晴れです",
        "今日は晴れている",
        "DockerとKubernetesの違いを見る",
        "It is called 日本.",
    ]
    found = screen(Tokeniser(CASELESS["ja"]).analyse(texts), JAPANESE)
    assert [reasons(JAPANESE)[code] for code in found] == ["too_short", "", "", "other_language"]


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


def test_a_lexicon_stores_its_language():
    for lexicon in LEXICONS.values():
        arrays = lexicon.to_arrays()
        assert Lexicon.from_arrays(arrays).language == lexicon.language


@pytest.mark.parametrize(
    "rule", [{"clitics": ("s",)}, {"elisions": ("'l",)}, {"folds": {"ß": "ss"}}], ids=str
)
def test_a_wrong_rule_is_named(rule):
    with pytest.raises(BundleError, match="is not"):
        Language("xx", **rule)
