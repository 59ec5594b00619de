"""--languages: the shipped packs, and how documents find theirs."""

import pickle
import random
import shutil
import unicodedata

import orjson
import pytest
from click.testing import CliRunner

from stream_app import BundleError, ReadgateError, Scorer
from stream_app.cli.main import main
from stream_app.scoring import packs
from stream_app.scoring.bundle import MANIFEST, Bundle
from stream_app.scoring.steps import languages
from tests.packs.texts import WEB, WITHOUT_A_PACK
from tests.scoring.prose import GOOD, MENU, PARAGRAPHS


@pytest.fixture(scope="module")
def every():
    return Scorer.load(languages=["en", *WEB])


def shuffled(text):
    words = text.split()
    return " ".join(random.Random(0).sample(words, len(words)))


@pytest.mark.parametrize("code", WEB)
def test_web_prose_is_kept_and_its_wrecks_are_not(every, code):
    text = WEB[code]
    bare = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    prose, unaccented, decomposed, salad, loop = every.score_batch(
        [text, bare, unicodedata.normalize("NFD", text), shuffled(text), f"{text[:70]}. " * 9]
    )
    assert (prose.route, prose.language) == ("readable", code)
    assert prose.score > 4
    assert prose.model == Bundle.open(packs.SHIPPED_PACKS / code).manifest.version
    assert [unaccented.score, decomposed.score] == pytest.approx([prose.score] * 2, abs=0.2)
    assert (salad.language, salad.reasons[:1]) == (code, ["salad"])
    assert (loop.language, loop.reasons[:1]) == (code, ["repetition"])


@pytest.mark.parametrize("code", WEB)
def test_a_pack_is_small_and_credits_its_sources(code):
    pack = Bundle.open(packs.SHIPPED_PACKS / code)
    assert sum(path.stat().st_size for path in pack.folder.iterdir()) < 4_000_000
    assert len(pack.manifest.sources) > 3


def test_english_verdicts_stay_as_they_are_and_in_order(every):
    texts = [GOOD, WEB["de"], MENU, "", WEB["ru"], shuffled(GOOD), "Too short."]
    alone, mixed = Scorer.load().score_batch(texts), every.score_batch(texts)
    assert [a == b for a, b in zip(alone, mixed, strict=True)] == [1, 0, 1, 1, 0, 1, 1]
    assert mixed == [every.score(text, place) for place, text in enumerate(texts)]


def test_plain_text_of_a_pack_never_reaches_the_identifier(every, monkeypatch):
    monkeypatch.setattr(languages, "identify", None)
    text = "Das ist ein Satz, der nur aus ganz einfachen Wörtern besteht, und er ist nicht lang."
    assert every.score(text).language == "de"


@pytest.mark.parametrize("code", WITHOUT_A_PACK)
def test_a_language_that_is_not_wanted_is_named_and_not_scored(every, code):
    verdict = every.score(WITHOUT_A_PACK[code])
    assert (verdict.language, verdict.score, verdict.reasons) == (code, None, ["other_language"])


@pytest.mark.parametrize("change", [str.upper, str.title])
def test_a_few_shared_words_do_not_decide_the_language_of_text_in_capitals(every, change):
    verdicts = every.score_batch(map(change, WEB.values()))
    assert [verdict.language for verdict in verdicts] == list(WEB)


def test_english_need_not_be_wanted_and_only_wanted_packs_are_opened(monkeypatch):
    opened, real = [], Bundle.open
    monkeypatch.setattr(Bundle, "open", lambda at=None: opened.append(at) or real(at))
    german = Scorer.load(languages="DE", explain=True)
    assert [folder.name for folder in opened if folder] == ["de"]
    verdicts = german.score_batch([GOOD, WEB["nl"], WEB["de"], ""])
    assert [v.reasons for v in verdicts] == [["other_language"], ["other_language"], [], ["empty"]]
    assert [v.language for v in verdicts] == ["en", "nl", "de", None]
    assert verdicts[0].spans == []


@pytest.mark.parametrize("code", WEB)
def test_a_page_mostly_in_one_language_stays_readable(every, code):
    english = PARAGRAPHS[0].split(". ")[0] + "."
    verdicts = every.score_batch([f"{english}\n{WEB[code]}", f"{WEB[code]}\n{english}"])
    assert [(each.route, each.language) for each in verdicts] == [("readable", code)] * 2


_RUNS_ON = pytest.mark.xfail(strict=True, reason="a small letter continues the sentence before")


@pytest.mark.parametrize("opening", [str.upper, pytest.param(str.lower, marks=_RUNS_ON)])
def test_spans_and_clean_text(opening):
    salad = ". ".join(shuffled(WEB["fr"].replace(".", "")[at:]) for at in (0, 60, 120)) + "."
    text = f"{WEB['fr']}\n\n{opening(salad[0])}{salad[1:]}"
    verdict = Scorer.load(languages="fr", explain=True, salvage=True).score(text)
    assert min(span.start for span in verdict.spans) >= len(WEB["fr"])
    assert verdict.readable_spans == [(0, len(WEB["fr"]))]
    cleaner = Scorer.load(languages="fr", clean=True)
    cleaned = cleaner.score(text)
    assert (cleaned.route, cleaned.language, cleaned.text) == ("readable", "fr", WEB["fr"])
    misread = cleaner.score(WEB["fr"].replace("famille", "farnil1e").replace("beurre", "bcurrc"))
    assert [misread.text[slice(*span)] for span in misread.doubtful_spans] == ["farnil1e", "bcurrc"]


def test_what_needs_an_english_parser_is_left_out():
    scorer = Scorer.load(languages="en,es", min_coherence=3, features=True)
    english, spanish = scorer.score_batch([GOOD, WEB["es"]])
    assert english.coherence is not None
    assert (spanish.route, spanish.coherence) == ("readable", None)
    assert {*spanish.features} < {*scorer.feature_names}
    assert len(scorer.feature_names) == len({*scorer.feature_names})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("de,sv", r"no pack for the language 'sv', only for de, en, .* train --language sv"),
        ("german", "ISO 639-1 codes such as de,fr,en, or all or any; 'german' is neither"),
        ("../de", "is neither"),
        (",", "is neither"),
    ],
)
def test_wrong_languages_are_named(given, message):
    with pytest.raises(ReadgateError, match=message):
        Scorer.load(languages=given)


def test_all_leaves_out_an_experimental_pack_that_its_code_still_loads(tmp_path, monkeypatch):
    for code, experimental in ("nl", True), ("pt", False):
        folder = shutil.copytree(packs.SHIPPED_PACKS / code, tmp_path / code)
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        manifest["metrics"][packs.EXPERIMENTAL] = experimental
        (folder / MANIFEST).write_bytes(orjson.dumps(manifest))
    monkeypatch.setattr(packs, "SHIPPED_PACKS", tmp_path)
    bundle = Bundle.open()
    assert list(packs.open_wanted(bundle, ["all"])) == ["en", "pt"]
    assert list(packs.open_wanted(bundle, ["all", "nl"])) == ["en", "nl", "pt"]
    (tmp_path / "pt").rename(tmp_path / "sv")
    with pytest.raises(BundleError, match="holds the pack for pt, not sv"):
        packs.open_wanted(bundle, ["sv"])


def test_a_process_pool_gets_the_same_languages():
    scorer = pickle.loads(pickle.dumps(Scorer.load(languages=["it"])))
    assert scorer.score(WEB["it"]).route == "readable"


@pytest.mark.parametrize(
    ("flags", "variable", "toml"),
    [
        (["--languages", "en, nl"], None, ""),
        ([], "en,nl", ""),
        ([], None, 'languages = "en,nl"'),
        ([], None, 'languages = ["en", "nl"]'),
    ],
)
def test_the_flag_the_variable_and_the_key(tmp_path, flags, variable, toml):
    (tmp_path / "settings.toml").write_text(toml)
    (tmp_path / "page.txt").write_text(WEB["nl"], encoding="utf-8")
    arguments = ["--config", str(tmp_path / "settings.toml"), *flags, str(tmp_path / "page.txt")]
    result = CliRunner().invoke(main, ["score", *arguments], env={"READGATE_LANGUAGES": variable})
    verdict = orjson.loads(result.stdout)
    assert (verdict["route"], verdict["language"]) == ("readable", "nl")
