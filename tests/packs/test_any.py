"""--languages any: the generic judge, and which documents it gets."""

import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest
import regex
from click.testing import CliRunner

from model_export.data.damage import HELD_OUT, TRAINED
from model_export.packs.generic.examples import KINDS
from stream_app import BundleError, Scorer
from stream_app.cli.main import main
from stream_app.scoring import packs
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.packs import SHIPPED_PACKS
from stream_app.scoring.routes import Routes
from stream_app.scoring.steps import perplexity
from tests.packs.scripts import PROSE, UNNAMED, UNTIDY
from tests.packs.texts import WEB
from tests.scoring.prose import GOOD, MENU, PARAGRAPHS

JUDGE = Bundle.open(SHIPPED_PACKS / "any").manifest.version
TEXTS = PROSE | UNNAMED


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load(languages="any")


@pytest.fixture(scope="module")
def cleaner():
    return Scorer.load(languages="any", clean=True, explain=True)


def words_of(text):
    words = regex.findall(r"\p{Line_Break=Complex_Context}{3,8}|\w{3,}", text)
    return random.Random(0).sample(words, len(words))


@pytest.mark.parametrize("name", TEXTS)
def test_prose_is_kept_and_named(scorer, name):
    verdict = scorer.score(TEXTS[name])
    assert (verdict.route, verdict.model) == ("readable", JUDGE)
    assert verdict.language == (name if name in PROSE else None)


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_prose_is_kept_whole(scorer, cleaner, name):
    assert scorer.score(UNTIDY[name]).route == "readable"
    assert cleaner.score(UNTIDY[name]).text == UNTIDY[name]


@pytest.mark.parametrize("name", TEXTS)
def test_menus_lists_and_loops_are_rejected(scorer, name):
    words = words_of(TEXTS[name])
    for verdict in scorer.score_batch(gap.join(words) for gap in ("\n", "\t", " | ", ", ")):
        assert verdict.reasons[:1] in (["boilerplate"], ["salad"], ["layout"])
    assert scorer.score(f"{TEXTS[name][:90]} " * 8).reasons[:1] == ["repetition"]


@pytest.mark.parametrize("codec", ["cp1252", "latin-1"])
def test_mojibake_is_rejected(scorer, codec):
    verdicts = scorer.score_batch(text.encode().decode(codec, "replace") for text in PROSE.values())
    assert [verdict.reasons[:1] for verdict in verdicts] == [["garbled"]] * len(PROSE)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_damage_is_caught_and_is_no_notice(scorer, kind):
    rng = random.Random(0)
    copies = {kind.apply(text, rng, ()) for text in [*TEXTS.values()] * 8} - {*TEXTS.values()}
    verdicts = scorer.score_batch(copies)
    assert sum(verdict.route == "unreadable" for verdict in verdicts) >= 0.9 * len(copies)
    assert not [verdict.text for verdict in verdicts if verdict.reasons == ["notice"]]


@pytest.mark.parametrize("name", ["mirrored_letters", "shifted_font"])
def test_english_in_the_wrong_letters_seldom_passes(scorer, name):
    (kind,) = (each for each in HELD_OUT if each.name == name)
    wrecks = [kind.apply(text, random.Random(seed), ()) for text in PARAGRAPHS for seed in range(9)]
    assert sum(each.route == "readable" for each in scorer.score_batch(wrecks)) <= len(wrecks) / 10


def test_a_loop_that_is_longer_than_a_window_is_seen(scorer):
    text = " ".join([PROSE["ar"], PROSE["fa"], PROSE["ur"]])
    assert [scorer.score(f"{text}\n" * n).reasons[:1] for n in (1, 9)] == [[], ["repetition"]]


def test_a_language_with_a_pack_keeps_its_verdicts(scorer):
    texts = [GOOD, MENU, "", "Too short.", *WEB.values()]
    assert scorer.score_batch(texts) == Scorer.load(languages="all").score_batch(texts)


@pytest.mark.parametrize(
    "name",
    ["random_words", "wrecked_ocr", "heavy_ocr", "doubled_letters", "code_residue", "encoded_data"],
)
def test_wrecked_english_does_not_pass_for_an_unknown_language(scorer, name):
    (kind,) = (each for each in TRAINED if each.name == name)
    wrecks = [kind.apply(GOOD, random.Random(seed), [GOOD]) for seed in range(10)]
    for verdict in scorer.score_batch(wrecks):
        assert "other_language" not in verdict.reasons
        assert (verdict.route, verdict.model) != ("readable", JUDGE)


@pytest.mark.parametrize("name", TEXTS)
def test_clean_keeps_the_prose_of_a_page(cleaner, name):
    words, text = words_of(TEXTS[name]), TEXTS[name]
    links = "".join(f"<li><a href=/{at}>{word}</a>" for at, word in enumerate(words[:9]))
    for record in {"html": f"<ul>{links}</ul><p>{text}</p>"}, {"text": text}:
        verdict = cleaner.score_record(record)
        assert (verdict.route, verdict.text, verdict.doubtful_spans) == ("readable", text, [])


@pytest.mark.parametrize("code", ["ar", "hi", "th", "el"])
def test_spans(code):
    prose = PROSE[code]
    text = f"{prose}\n{prose.encode().decode('cp1252', 'replace')[:120]}"
    verdict = Scorer.load(languages="any", explain=True, salvage=True).score(text)
    assert {(span.start > len(prose), span.reason) for span in verdict.spans} == {(True, "garbled")}
    assert verdict.readable_spans == [(0, len(prose))]
    assert Scorer.load(languages="any", clean=True).score(text).text == prose


def test_a_short_text_is_too_short_with_or_without_spaces(scorer):
    verdicts = scorer.score_batch(["สวัสดีครับ", "مرحبا بكم", PROSE["th"].replace(" ", "")])
    assert [verdict.reasons for verdict in verdicts] == [["too_short"], ["too_short"], []]


def test_a_page_of_which_nothing_is_left_names_the_judge(cleaner):
    verdict = cleaner.score(PROSE["el"].encode().decode("cp1252", "replace"))
    assert (verdict.text, verdict.reasons[0], verdict.model) == ("", "garbled", JUDGE)


def test_a_pack_is_loaded_once_when_its_first_text_comes(scorer, monkeypatch):
    expected, loaded, load = scorer.score(WEB["de"]), [], Cascade.load
    monkeypatch.setattr(
        Cascade, "load", lambda *given: loaded.append(given[0].folder.name) or load(*given)
    )
    fresh = Scorer.load(languages="any")
    fresh.score(GOOD)
    assert loaded == ["model"]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(fresh.score, [WEB["de"]] * 4)] == [expected] * 4
    assert loaded == ["model", "de"]


def test_a_damaged_pack_is_refused_at_the_start(tmp_path, monkeypatch):
    for code in "nl", "any":
        shutil.copytree(SHIPPED_PACKS / code, tmp_path / code)
    (tmp_path / "nl" / "ngrams.npz").write_bytes(b"")
    monkeypatch.setattr(packs, "SHIPPED_PACKS", tmp_path)
    with pytest.raises(BundleError, match="does not match its checksum"):
        Scorer.load(languages="any")


def test_the_names_of_all_features_are_known_at_the_start():
    scorer = Scorer.load(languages="any", features=True)
    for verdict in scorer.score_batch([GOOD, WEB["de"], PROSE["th"]]):
        assert {*verdict.features} < {*scorer.feature_names}


def test_all_languages_share_one_copy_of_a_kenlm_model(monkeypatch):
    loaded = []
    monkeypatch.setattr(perplexity, "load_kenlm", loaded.append)
    Scorer.load(languages="en,de,fr", kenlm_model="model.arpa")
    assert len(loaded) == 1


def test_routes_and_process_pools(scorer):
    verdicts = pickle.loads(pickle.dumps(scorer)).score_batch([PROSE["th"], UNNAMED["Zulu"]])
    assert [*map(Routes.parse(["th=pages.th"]).match, verdicts)] == ["pages.th", None]


@pytest.mark.parametrize(
    ("flags", "variable", "toml"),
    [(["--languages", "any"], None, ""), ([], "ANY", ""), ([], None, 'languages = "any"')],
)
def test_the_flag_the_variable_and_the_key(tmp_path, flags, variable, toml):
    (tmp_path / "settings.toml").write_text(toml)
    (tmp_path / "page.txt").write_text(PROSE["hi"], encoding="utf-8")
    arguments = ["--config", str(tmp_path / "settings.toml"), *flags, str(tmp_path / "page.txt")]
    result = CliRunner().invoke(main, ["score", *arguments], env={"READGATE_LANGUAGES": variable})
    verdict = orjson.loads(result.stdout)
    assert (verdict["route"], verdict["language"], verdict["model"]) == ("readable", "hi", JUDGE)
