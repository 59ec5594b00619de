"""--languages any: the generic judge, and which documents it gets."""

import pickle
import random

import orjson
import pytest
import regex
from click.testing import CliRunner

from model_export.data.damage import TRAINED
from stream_app import Scorer
from stream_app.cli.main import main
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.packs import SHIPPED_PACKS
from stream_app.scoring.routes import Routes
from tests.packs.scripts import PROSE, UNNAMED
from tests.packs.texts import WEB
from tests.scoring.prose import GOOD, MENU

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


@pytest.mark.parametrize("name", TEXTS)
def test_menus_lists_and_loops_are_rejected(scorer, name):
    words = words_of(TEXTS[name])
    lines, bars, listed, loop = scorer.score_batch(
        ["\n".join(words), " | ".join(words), ", ".join(words), f"{TEXTS[name][:90]} " * 8]
    )
    for verdict in lines, bars, listed:
        assert verdict.reasons[:1] in (["boilerplate"], ["salad"], ["layout"])
    assert loop.reasons[:1] == ["repetition"]


@pytest.mark.parametrize("codec", ["cp1252", "latin-1"])
def test_mojibake_is_rejected(codec):
    # The notice model, which comes before the judge, takes a little mojibake for a notice.
    scorer = Scorer.load(languages="any", keep_notices=True)
    verdicts = scorer.score_batch(text.encode().decode(codec, "replace") for text in PROSE.values())
    assert [verdict.reasons[:1] for verdict in verdicts] == [["garbled"]] * len(PROSE)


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
