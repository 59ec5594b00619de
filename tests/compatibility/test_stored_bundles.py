"""Bundles that earlier releases wrote, with those releases' verdicts. Never regenerate them.

That of the second release is its shipped bundle cut to 500 words, with linear regressors. That
release's `train` then fitted it to ratings, with a genre and a threshold, and added a Swedish pack,
which was cut down in the same way.
"""

import shutil
from pathlib import Path
from random import Random

import orjson
import pytest

from model_export.bundle import build
from model_export.bundle.plain_texts import CHECKS
from model_export.bundle.stage_cache import taken_from
from model_export.learning.trained import Trained
from stream_app import Scorer
from stream_app.scoring.bundle import Bundle, sha256
from tests.coherence.texts import BREAD, PASSAGES, spliced
from tests.packs.test_training import swedish, train

FIRST, SECOND = (Path(__file__).parent / f"{n}_release" / "bundle" for n in ("first", "second"))
CASES = [*map(orjson.loads, SECOND.with_name("verdicts.jsonl").read_bytes().splitlines())]
both = pytest.mark.parametrize("old", [FIRST, SECOND], ids=["first", "second"])


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load(SECOND, features=True, coherence=True)


def checksums(folder):
    return {path: sha256(path) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_trained_bundle_and_its_pack_keep_their_scores(scorer, case):
    verdict, frozen = scorer.score(case["text"]), case["verdict"]
    assert (verdict.route, verdict.model) == (frozen["route"], frozen["model"])
    # A score is rounded to three places, and processors differ in the last.
    assert verdict.score == (frozen["score"] and pytest.approx(frozen["score"], abs=1.5e-3))
    # An unwanted language has since become the only reason of a text that it names.
    is_unwanted = frozen["language"] not in ("en", "sv", None)
    assert verdict.reasons == (["other_language"] if is_unwanted else frozen["reasons"])
    assert (verdict.coherence is None) == ("coherence" not in frozen)
    features = frozen.get("features", {})
    kept = {name: value for name, value in features.items() if not name.startswith("entity_")}
    assert {name: verdict.features[name] for name in kept} == pytest.approx(kept, 1e-4, 1e-4)


def test_it_keeps_its_threshold_and_genre(scorer):
    assert (scorer.threshold, scorer.manifest.added_genres) == (3.25, ["harbour"])


def test_the_borrowed_coherence_regressor_does_not_read_its_words_or_vectors(scorer):
    texts = ["", *(" ".join(parts) for parts in (*PASSAGES, *map(spliced, range(5))))]
    expected = Scorer.load(coherence=True).score_batch(texts)
    for old in scorer, Scorer.load(SECOND, coherence=True):
        verdicts = old.score_batch(texts)
        assert [(each.coherence, each.coherent) for each in verdicts] == [
            (each.coherence, each.coherent) for each in expected
        ]
    scores = [each.coherence for each in verdicts[1:]]
    assert sum(scores[:5]) > sum(scores[5:])


def test_it_keeps_its_tree():
    tree = "coherence-tree.onnx"
    assert Bundle.open(SECOND).read(tree) == (SECOND / tree).read_bytes()


def test_a_rebuild_does_not_reuse_a_coherence_regressor_that_no_longer_fits(monkeypatch, tmp_path):
    trained = []

    def run_stage(name, *_):
        trained.append(name)
        return Trained({})

    monkeypatch.setattr(build, "run_stage", run_stage)
    monkeypatch.setattr(build, "checksums", lambda _: {})
    monkeypatch.setattr(build, "labelled_files", lambda _: [])
    (tmp_path / "lexicon").mkdir()
    (tmp_path / "lexicon" / build.SCOWL_NOTICE).touch()
    build.build_bundle(
        tmp_path, tmp_path / "new", profile="fast", reuse=["coherence"], model=SECOND
    )
    assert "coherence" in trained
    assert {"vectors", "discourse"}.isdisjoint(trained)


def test_a_bundle_from_before_the_notice_model_still_scores_a_notice():
    assert CASES[-1]["verdict"]["reasons"] == ["notice"]
    assert Scorer.load(FIRST).score(CASES[-1]["text"]).score is not None


@both
def test_it_cleans_a_page_and_its_folder_stays_as_it_was(old, tmp_path):
    folder = shutil.copytree(old, tmp_path / "bundle")
    before, text = checksums(folder), " ".join(BREAD)
    page = f"<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav><p>{text}</p>"
    verdict = Scorer.load(folder, clean=True, coherence=True).score_record({"html": page})
    assert (verdict.route, verdict.text) == ("readable", text)
    assert checksums(folder) == before


@both
def test_a_rebuild_can_reuse_its_borrowed_page_model(old):
    assert taken_from(Bundle.open(old), "content") == taken_from(Bundle.open(), "content")


@pytest.mark.slow
@pytest.mark.usefixtures("lmplz")
# The first one's regressors were not exported as a release's are, so they can only be replaced.
@pytest.mark.parametrize(("old", "flags"), [(FIRST, ["--learner=linear"]), (SECOND, [])])
def test_it_can_be_trained_further(old, flags, tmp_path):
    salad = [" ".join(Random(0).sample(words, len(words))) for words in map(str.split, CHECKS)]
    rows = [{"text": t, "readability": r} for r, texts in ((5, CHECKS), (1, salad)) for t in texts]
    ratings, genre, new = tmp_path / "ratings.jsonl", tmp_path / "genre.txt", tmp_path / "new"
    ratings.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    genre.write_text(" ".join(BREAD * 20))
    adding = f"--add-genre=food={genre}"
    status, output = train("--model", old, "--output", new, *flags, adding, ratings)
    assert status == 0, output
    scorer = Scorer.load(new, coherence=True, features=True, clean=True)
    assert scorer.threshold == Scorer.load(old).threshold
    assert {"perplexity_food", "paper_tree_low"} <= scorer.score(" ".join(BREAD)).features.keys()
    assert (new / "languages" / "sv").is_dir() == (old == SECOND)


@pytest.mark.slow
@pytest.mark.usefixtures("lmplz")
@both
def test_a_language_can_be_added_to_it(old, tmp_path):
    corpus, new = tmp_path / "corpus.txt", tmp_path / "new"
    corpus.write_text(swedish(0, 600), encoding="utf-8")
    status, output = train("--language", "sv", "--model", old, "--output", new, corpus)
    assert status == 0, output
    text = " ".join(BREAD)
    assert Scorer.load(new).score(text).score == Scorer.load(old).score(text).score
    assert Scorer.load(new).score(swedish(9, 5)).route == "readable"
