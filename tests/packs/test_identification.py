"""Every verdict names its language, whether or not that language is scored."""

import shutil

import orjson
import pytest

from stream_app import Scorer
from stream_app.analysis import identification
from stream_app.analysis.identification import Guess, identify
from stream_app.scoring.bundle import MANIFEST, SHIPPED, Bundle
from stream_app.scoring.common_words import Shortlist
from stream_app.scoring.packs import SHIPPED_PACKS
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.steps import name_language
from tests.packs.texts import WEB, WITHOUT_A_PACK
from tests.scoring.prose import GOOD, MENU, PARAGRAPHS

TEXTS = WEB | WITHOUT_A_PACK
# Digits in its words get it past the screen, as they do OCR.
GERMAN_BOOK = (
    "Sei U1 eine offene Umgebung von x0 und V2 eine von y0. Dann ist f1 auf U1 stetig, weil das "
    "Urbild jeder offenen Menge wieder offen ist. Daraus folgt mit Satz 3b, dass g2 stetig ist."
)


@pytest.fixture(scope="module")
def english():
    return Scorer.load()


@pytest.mark.parametrize("code", TEXTS)
def test_by_default_another_language_is_named_and_not_scored(english, code):
    verdict = english.score(TEXTS[code])
    assert (verdict.language, verdict.score, verdict.reasons) == (code, None, ["not_english"])


def test_plain_english_never_reaches_the_identifier(english, monkeypatch):
    monkeypatch.setattr(name_language, "identify", None)
    assert english.score(GOOD).language == "en"
    # A list has no function words.
    assert english.score("garden tools\nkitchen tables\nwinter clothing").language == "en"


@pytest.mark.parametrize(("expected", "code"), [("en", "en"), ("fr", "de"), (None, "de")])
def test_only_an_expected_language_is_accepted_at_an_unsure_first_look(monkeypatch, expected, code):
    guesses = iter([Guess("en", 0.3), Guess("de", 0.9)])
    monkeypatch.setattr(identification, "_guess", lambda text: next(guesses))
    assert identify(GOOD, expected).code == code


@pytest.mark.parametrize(("threshold", "expected"), [(1, None), (5, "en")])
def test_english_is_expected_only_of_a_rejected_text(monkeypatch, threshold, expected):
    asked = []
    monkeypatch.setattr(
        name_language, "identify", lambda text, code: asked.append(code) or Guess("en", 0.3)
    )
    Scorer.load(threshold=threshold).score(f"{GOOD[:400]} {WEB['de']}")
    assert asked == [expected]


def test_the_shortlist_keeps_a_language_and_drops_those_unlike_it():
    lexicons = [Bundle.open(SHIPPED_PACKS / code).lexicon for code in ("de", "es", "pl")]
    analyse, shortlist = Pipeline(Bundle.open()).tokeniser.analyse, Shortlist(lexicons)
    kept = shortlist(analyse([WEB["de"], "", WEB["es"], WEB["pl"]]))
    assert kept.tolist() == [[1, 0, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]]
    assert shortlist(analyse([""])).all()


def test_english_junk_is_english(english):
    assert english.score(MENU).language == "en"


@pytest.mark.parametrize("text", ["", " \n", "12 34", "?! ...", "😀" * 50, "\ud800\0"], ids=ascii)
def test_text_without_words_has_no_language(english, text):
    assert english.score(text).language is None


def test_a_short_text_has_a_language(english):
    verdict = english.score("Schönen guten Morgen zusammen")
    assert (verdict.language, verdict.reasons) == ("de", ["too_short"])


@pytest.mark.parametrize("change", [str.upper, lambda text: text.replace(" ", "\n \ud800")])
def test_capitals_and_stray_characters_do_not_mislead(change):
    assert [identify(change(text)).language for text in WEB.values()] == list(WEB)


def test_a_page_that_opens_and_ends_in_english_is_named_for_its_body():
    assert identify("\n".join([GOOD[:400], *[WEB["it"]] * 6, GOOD[:400]])).language == "it"


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize("wanted", ["en", "en,fr", "fr"])
def test_a_readable_verdict_names_a_wanted_language(wanted, clean):
    english = " ".join(PARAGRAPHS)
    texts = [
        gap.join([other[:size], english[:length], other[size:]])
        for other in (WEB["it"], WEB["de"], WEB["ru"], TEXTS["sv"], TEXTS["zh"])
        for length in range(100, 900, 100)
        for size, gap in ((0, "\n"), (90, "\n"), (90, " "))
    ]
    verdicts = Scorer.load(languages=wanted, clean=clean).score_batch([*texts, WEB["fr"]])
    readable = {verdict.language for verdict in verdicts if verdict.route == "readable"}
    assert readable == {*wanted.split(",")}


def test_names_that_mislead_the_identifier_cost_english_nothing(english):
    text = "Wojciech Szczęsny and Jakub Błaszczykowski beat Górnik Zabrze in Łódź on Sunday night."
    verdict = english.score(text)
    assert (identify(text).language, verdict.language, bool(verdict.score)) == ("pl", "en", True)


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize(("wanted", "reason"), [("en", "not_english"), ("en,fr", "other_language")])
def test_a_foreign_text_that_passes_the_screen_gets_a_true_reason(wanted, reason, clean):
    verdict = Scorer.load(languages=wanted, clean=clean, explain=True).score(GERMAN_BOOK)
    assert (verdict.language, verdict.score, verdict.reasons) == ("de", None, [reason])
    assert verdict.spans == []


def test_an_older_bundle_keeps_its_score_for_such_a_text(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    manifest = orjson.loads((folder / MANIFEST).read_bytes())
    del manifest["scores_foreign_text"]
    (folder / MANIFEST).write_bytes(orjson.dumps(manifest))
    verdict = Scorer.load(folder).score(GERMAN_BOOK)
    assert (verdict.score < 3, verdict.reasons) == (True, ["not_english"])
