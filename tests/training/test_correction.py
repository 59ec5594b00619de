"""`readgate train` without a learner adjusts the model that it starts from."""

import random
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from model_export.bundle.correction import Correction, Scored
from model_export.bundle.plain_texts import ANCHORS, CHECKS
from stream_app import Scorer
from stream_app.cli.main import main
from stream_app.scoring.bundle import PAPER_REGRESSOR, QUICK_REGRESSOR, REGRESSORS, SHIPPED, Bundle
from stream_app.scoring.packs import ADDED_PACKS, SHIPPED_PACKS
from tests.scoring.prose import GOOD, MENU, MORE
from tests.training.test_command import SENTENCES, rows, train, write

CURIE = "Marie Curie won the Nobel Prize in 1903."


def drawn(count, seed, score):
    return Scored(np.random.default_rng(seed).normal(size=(count, 20)), np.full(count, score))


def test_more_ratings_move_the_scores_further():
    def gain(count):
        rated = drawn(count, 0, 3.0)
        fitted = Correction.fit(rated, 3 + rated.rows[:, 0] / 4, drawn(30, 1, 4.8), 3)
        return fitted.weights[0]

    assert 0 < 2 * gain(20) < gain(2000) < 1 / 4


@pytest.mark.parametrize(("score", "rating"), [(4.2, 1), (1.8, 5)])
def test_no_ratings_can_turn_the_anchors(score, rating):
    anchors = drawn(30, 1, score)
    fitted = Correction.fit(drawn(500, 0, score), np.full(500, rating), anchors, 3)
    assert (np.sign(score - 3) * (fitted.apply(*anchors) - 3)).min() == pytest.approx(0.4)


def test_the_checks_are_not_what_the_correction_was_held_to():
    assert CURIE not in ANCHORS
    assert {*ANCHORS}.isdisjoint(CHECKS)


def harsh():
    """A user who gives sound prose a 3 and salad a 1, in a field of another name."""
    return ({"text": row["text"], "rating": 3.5 - row["readability"] / 2} for row in rows())


@pytest.fixture(scope="module")
def adjusted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adjusted")
    result = train(write(folder / "a.jsonl", harsh()), "--output", folder / "bundle")
    return Scorer.load(folder / "bundle"), result.stdout


def test_scores_move_towards_the_ratings_and_plain_facts_still_pass(adjusted):
    own, text = adjusted[0], " ".join(SENTENCES[:4])
    assert own.score(text).score < Scorer.load().score(text).score - 0.3
    salad = " ".join(random.Random(1).sample(MORE.split(), 80))
    routes = [verdict.route for verdict in own.score_batch([CURIE, GOOD, MENU, salad])]
    assert routes == ["readable", "readable", "unreadable", "unreadable"]


def test_it_prints_both_models_with_intervals_and_the_losses(adjusted):
    shown = adjusted[1]
    assert re.search(r"base: r = 0\.\d+, before training, on 60 texts", shown)
    assert len(re.findall(r" r +[01]\.\d+  \(95% interval: 0\.\d+ to [01]\.\d+\)", shown)) == 2
    assert "Plainly good texts lost: 0 of 35" in shown


def test_every_other_file_is_carried_along(adjusted):
    own, shipped = adjusted[0].manifest.files, Bundle.open().manifest.files
    assert own.keys() == shipped.keys()
    changed = {name for name in own if own[name] != shipped[name]}
    assert changed == {QUICK_REGRESSOR, *REGRESSORS.values()}


@pytest.mark.slow
def test_an_added_language_is_carried_along(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "base")
    shutil.copytree(SHIPPED_PACKS / "nl", tmp_path / "base" / ADDED_PACKS / "nl")
    ratings = write(tmp_path / "a.jsonl", harsh())
    train(ratings, "--model", tmp_path / "base", "--output", tmp_path / "own")
    copied = Bundle.open(tmp_path / "own" / ADDED_PACKS / "nl")
    assert copied.manifest == Bundle.open(SHIPPED_PACKS / "nl").manifest


@pytest.mark.slow
def test_the_papers_trees_can_learn_from_the_users_ratings(tmp_path):
    train(write(tmp_path / "a.jsonl", rows()), "--output", tmp_path / "own", "--profile", "paper")
    assert PAPER_REGRESSOR in Bundle.open(tmp_path / "own").manifest.files
    assert Scorer.load(tmp_path / "own", profile="paper").score(GOOD).score < 2


@pytest.mark.parametrize("command", [["train", "--output", "out"], ["evaluate"], ["calibrate"]])
def test_each_command_finds_the_label_in_the_same_way(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)

    def complaint(**labels):
        write(tmp_path / "a.jsonl", [{"text": GOOD, **labels}])
        return CliRunner().invoke(main, [*command, "a.jsonl"]).stderr

    assert "the label could be label or rating" in complaint(label=2, rating=4)
    assert "'perhaps'" in complaint(readable="perhaps")
    assert "'first'" in complaint(readability="first", label="second")
