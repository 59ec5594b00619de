"""Every verdict names its language, whether or not that language is scored."""

import pytest

from stream_app import Scorer
from stream_app.analysis.identification import identify
from stream_app.scoring.steps import screen
from tests.packs.texts import WEB, WITHOUT_A_PACK
from tests.scoring.prose import GOOD, MENU

TEXTS = WEB | WITHOUT_A_PACK


@pytest.fixture(scope="module")
def english():
    return Scorer.load()


@pytest.mark.parametrize("code", TEXTS)
def test_by_default_another_language_is_named_and_not_scored(english, code):
    verdict = english.score(TEXTS[code])
    assert (verdict.language, verdict.score, verdict.reasons) == (code, None, ["not_english"])


def test_plain_english_never_reaches_the_identifier(english, monkeypatch):
    monkeypatch.setattr(screen, "identify", None)
    assert english.score(GOOD).language == "en"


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
