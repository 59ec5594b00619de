"""`readgate train` on a user's ratings, starting from the shipped bundle."""

import csv
import json
import os
import random
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from model_export.learning.learners import LEARNERS
from stream_app import Scorer
from stream_app.cli.main import main
from stream_app.scoring.bundle import NGRAMS, REGRESSORS, Bundle
from tests.scoring.prose import GOOD, MENU, MORE

SENTENCES = re.split(r"(?<=\.)\s", f"{GOOD} {MORE}")
# A model of nothing but the two markers and <unk>, in the form that lmplz prints.
FLAT_MODEL = "\\data\\\n\n\\1-grams:\n-4\t<unk>\t0\n0\t<s>\t0\n-1\t</s>\t0\n" + "".join(
    f"\n\\{length}-grams:\n" for length in range(2, 6)
)


def rows(count=30):
    """A user whose taste is the opposite of ours: shuffled words are best."""
    chance = random.Random(0)
    for group in range(count):
        clean = " ".join(chance.sample(SENTENCES, 4))
        shuffled = " ".join(chance.sample(clean.split(), len(clean.split())))
        yield {"text": clean, "readability": 1, "group": group}
        yield {"text": shuffled, "readability": 5, "group": group}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def ratings(tmp_path):
    return write(tmp_path / "ratings.jsonl", rows())


@pytest.fixture
def output(tmp_path):
    return tmp_path / "bundle"


def train(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.slow
def test_every_learner_follows_the_users_ratings(ratings, output, learner):
    result = train(ratings, "--output", output, "--learner", learner)
    assert re.search(r"fast: r = (0\.[89]|1\.0)\d+, cross-validated on 60 texts", result.stdout)
    assert re.search(r"Plainly good texts lost: [1-3]\d of 35", result.stdout)
    assert "Warning: it now rejects" in result.stderr
    scorer = Scorer.load(output)
    shuffled = " ".join(random.Random(1).sample(MORE.split(), 80))
    assert scorer.score(shuffled).score > scorer.score(MORE).score + 1


@pytest.mark.slow
def test_all_but_the_regressor_is_reused(ratings, output):
    train(ratings, "--output", output, "--threshold", 2.5, "--learner", "boosted-trees")
    own, shipped = Scorer.load(output, coherence=True), Scorer.load(coherence=True)
    assert own.manifest.files[NGRAMS] == shipped.manifest.files[NGRAMS]
    assert own.score(GOOD).coherence == shipped.score(GOOD).coherence
    assert (own.threshold, own.version.split("-")[0]) == (2.5, "custom")
    assert "ratings.jsonl" in own.manifest.trained_on
    # Loading the full profile would need Link Grammar before it looked for the regressor.
    assert REGRESSORS["full"] not in own.manifest.files
    assert own.manifest.full_features == []


@pytest.mark.slow
def test_a_spreadsheet_gives_the_same_bundle(ratings, output, tmp_path):
    with (tmp_path / "ratings.CSV").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter=";")
        table.writerows([["Body", "Stars", "Group"], *(row.values() for row in rows())])
    fields = "--text-field", "Body", "--label-field", "Stars"
    train(ratings, "--output", output)
    train(tmp_path / "ratings.CSV", "--output", tmp_path / "other", *fields)
    assert Bundle.open(output).manifest.files == Bundle.open(tmp_path / "other").manifest.files


@pytest.mark.slow
@pytest.mark.parametrize("learner", [[], ["--learner", "linear"]])
def test_an_added_genre_adds_features_and_changes_none(
    ratings, output, tmp_path, monkeypatch, learner
):
    (tmp_path / "flat.arpa").write_text(FLAT_MODEL + "\n\\end\\\n")
    (tmp_path / "lmplz").write_text(f"#!/bin/sh\ncat '{tmp_path}/flat.arpa'\n")
    (tmp_path / "lmplz").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("READGATE_CACHE_DIR", str(tmp_path / "cache"))
    train(ratings, "--output", output, *learner, "--add-genre", f"council={ratings}")
    own = Scorer.load(output, features=True, coherence=True, threshold=5).score(MENU)
    monkeypatch.undo()
    shipped = Scorer.load(features=True, coherence=True).score(MENU)
    added = {name: own.features.pop(name) for name in own.features.keys() - shipped.features.keys()}
    assert added.keys() == {"perplexity_council", "posterior_council", "oov_council"}
    assert 3 < added["perplexity_council"] < 4
    assert own.features == pytest.approx(shipped.features)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--learner", "oracle"], "unknown learner 'oracle'"),
        (["--label-field", "stars"], "row 1: no label in 'stars'"),
        (["--add-genre", "My Blog=x"], "is not NAME=PATH"),
        (["--add-genre", "fiction=x"], "already has a genre 'fiction'"),
        (["--add-genre", "mine=missing.txt"], "missing.txt"),
        (["--reuse", "syntax"], "--reuse does not go with FILE"),
        (["--data", "."], "either files of rated documents, or --data"),
    ],
)
def test_a_wrong_option_is_named_and_nothing_is_written(ratings, output, arguments, cause):
    result = train(ratings, "--output", output, *arguments)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not output.exists()


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (list(rows(3)), "needs 20 rated texts"),
        ([row | {"readability": 4} for row in rows()], "every text is rated 4"),
        ([row | {"text": "Too short"} for row in rows()], "found 0"),
    ],
)
def test_ratings_that_teach_nothing_are_refused(tmp_path, output, records, cause):
    assert cause in train(write(tmp_path / "few.jsonl", records), "--output", output).stderr


@pytest.mark.slow
def test_fitting_on_ratings_needs_nothing_of_the_rebuild_extra():
    program = "import sys, model_export.bundle.refit, model_export.evaluation.report\n"
    program += "sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_folder_of_other_things_is_not_overwritten(ratings, tmp_path):
    assert "is not a bundle" in train(ratings, "--output", tmp_path).stderr


@pytest.mark.slow
def test_a_rebuild_checks_its_folder_and_its_options(tmp_path, output):
    assert "lacks corpora" in train("--data", tmp_path, "--output", output).stderr
    assert "--seed does not go" in train("--data", tmp_path, "--output", output, "--seed", 1).stderr
