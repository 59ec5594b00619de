"""`readgate train --language`, and what it works out from a corpus."""

import random
from itertools import product

import pytest
from click.testing import CliRunner

from model_export.packs.lexicon import build_lexicon
from model_export.packs.rules import infer_language
from stream_app import ReadgateError, Scorer
from stream_app.analysis.layout import Listed
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.cli.main import main
from tests.packs.texts import WEB, WITHOUT_A_PACK
from tests.scoring.prose import GOOD

_SWEDISH = [
    "I går|På måndagen|Efter mötet|Under sommaren|Förra året|Till slut|På kvällen|I morse",
    "köpte|målade|sålde|hittade|lagade|visade|flyttade|lånade|tvättade|hämtade",
    "läraren|min granne|barnen|hennes bror|kommunen|vår chef|en turist|föräldrarna|polisen",
    "en gammal cykel|det stora bordet|två nya stolar|den röda bilen|en liten båt|alla lampor",
    "i staden.|vid sjön.|utan att fråga.|för första gången.|som vi hade sett.|hemma hos oss.",
]


def swedish(seed, sentences):
    rng = random.Random(seed)
    return " ".join(rng.choice(part.split("|")) for _ in range(sentences) for part in _SWEDISH)


def train(*arguments):
    result = CliRunner().invoke(main, ["train", *map(str, arguments)])
    return result.exit_code, result.output


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    for number in range(3):
        (tmp_path / "corpus" / f"{number}.txt").write_text(swedish(number, 150), encoding="utf-8")
    return tmp_path / "corpus"


def test_rules_come_from_the_text():
    french = infer_language("fr", "l'eau l'ami l'école l'hiver l'usine « oui » aujourd'hui cœur")
    assert (french.elisions, french.clitics, french.ordinal_digits) == (("l'",), (), 0)
    assert french.alphabet.endswith("xyzœ")
    assert "»" in french.spaced_marks
    german = infer_language("de", "am 3. Mai »geht's« gibt's war's hat's ist's 12 Mal")
    assert (german.elisions, german.clitics, german.ordinal_digits) == ((), ("'s",), 2)
    assert "»" not in german.spaced_marks
    assert infer_language("ru", WEB["ru"]).script == "CYRILLIC"


@pytest.mark.parametrize(
    ("text", "message"), [("allinoneword" * 9, "has no spaces"), ("12 34", "no words")]
)
def test_a_corpus_that_cannot_make_a_pack_is_refused(text, message):
    with pytest.raises(ReadgateError, match=message):
        infer_language("zh", text)


def test_a_language_without_a_word_list_gets_its_classes_from_the_corpus():
    rare = ["".join(letters) + "ojn" for letters in product("bdfgk", "aeiou", "lmn")]
    texts = [f"Mi vidas la {word}, ktp. kaj vi ne." for word in rare]
    lexicon = build_lexicon(infer_language("eo", " ".join(texts)), texts)
    tokens = Tokeniser(lexicon).analyse(["la zumojn ktp."]).tokens
    assert [lexicon.words[word] for word in tokens["word"]] == ["la", "<rare-ojn>", "ktp", "."]
    assert tokens["listed"][0] & Listed.STOP
    assert tokens["listed"][2] & Listed.ABBREVIATION


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--language", "sv"], "python -m model_export.language.lmplz"),
        (["--language", "swedish"], "ISO 639-1 code, such as sv, not 'swedish'"),
        (["--language", "en"], "en needs no pack"),
        (["--language", "sv", "--learner", "svr"], "--learner does not go with --language"),
    ],
)
def test_what_is_wrong_is_said_before_anything_is_written(
    corpus, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("READGATE_CACHE_DIR", str(tmp_path / "cache"))
    status, output = train(*arguments, "--output", tmp_path / "out", corpus)
    assert status != 0
    assert message in output
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_tiny_corpus_adds_a_language(lmplz, corpus, tmp_path):
    folder = tmp_path / "model"
    status, output = train("--language", "sv", "--output", folder, corpus)
    assert (status, "Warning" in output) == (0, False), output
    prose = swedish(99, 8)
    salad = " ".join(random.Random(0).sample(prose.split(), len(prose.split())))
    verdicts = Scorer.load(folder).score_batch([prose, salad, GOOD, WEB["de"]])
    assert [each.language for each in verdicts] == ["sv", "sv", "en", "de"]
    assert [each.route == "readable" for each in verdicts] == [True, False, True, False]
    assert verdicts[2].score == Scorer.load().score(GOOD).score
    assert Scorer.load(folder, languages="de,sv").score(WEB["de"]).route == "readable"

    status, output = train("--language", "da", "--output", folder, corpus)
    assert (status, "takes this corpus for sv" in output) == (0, True), output
    assert sorted(path.name for path in (folder / "languages").iterdir()) == ["da", "sv"]
    for wanted, code in ("da", "da"), ("da,sv", "sv"):
        assert Scorer.load(folder, languages=wanted).score(WITHOUT_A_PACK["sv"]).language == code


@pytest.mark.slow
def test_too_little_text_is_refused(lmplz, tmp_path):
    (tmp_path / "little.txt").write_text(swedish(0, 20), encoding="utf-8")
    status, output = train("--language", "sv", "--output", tmp_path / "a", tmp_path / "little.txt")
    assert (status, "a pack needs 1,500 words" in output) == (1, True), output
