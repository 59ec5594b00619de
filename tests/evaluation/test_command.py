"""`readgate evaluate` with the shipped bundle."""

import json
import random
import sys

import pytest
from click.testing import CliRunner

from model_export.paper.feature_sets import FeatureSets
from stream_app import Scorer
from stream_app.cli.main import main

SENTENCES = [
    "The town council met on Tuesday to discuss the new bridge.",
    "Several residents said that the work had taken far too long.",
    "The mayor promised that the road would open before the end of the year.",
    "Engineers found cracks in two of the old stone arches last spring.",
    "Until then, drivers will have to cross the river at the next village.",
    "Local shops say that they have lost a third of their customers.",
]


@pytest.fixture
def labelled(tmp_path):
    """Clean paragraphs rated 5, and the same words shuffled rated 1."""
    chance, rows = random.Random(0), []
    for group in range(15):
        clean = " ".join(chance.sample(SENTENCES, 4))
        shuffled = " ".join(chance.sample(clean.split(), len(clean.split())))
        for text, stars in [(clean, 5), (shuffled, 1)]:
            raters = {"fluency": {"expert": [stars], "crowd": [stars, chance.randint(1, 5)]}}
            genre = ("news", "blog")[group % 2]
            row = {"body": text, "stars": stars, "coherence": min(stars, 3), "raters": raters}
            rows.append(row | {"group": group, "genre": genre})
    path = tmp_path / "rated.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return ["--text-field", "body", "--label-field", "stars", str(path)]


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


@pytest.mark.slow
def test_every_table_as_json(labelled):
    quick = ["--learners", "linear,svr", "--ablation-learner", "linear", "--folds", "3"]
    (result,) = json.loads(evaluate("--json", *quick, *labelled).stdout)
    tables = {table["name"]: table["rows"] for table in result["tables"]}
    assert list(tables) == [
        *("scores", "genres", "learners", "learners-by-genre"),
        *("feature-families", "genre-features", "single-sets", "judges"),
    ]
    assert all(tables.values())
    assert not result["trained_on_file"]
    assert tables["scores"][0]["r"]["value"] > 0.7
    assert tables["learners"][0]["All features"]["value"] > 0.7


def test_one_table_as_markdown_at_another_threshold(labelled):
    output = evaluate("--tables", "scores", "--threshold", "1", *labelled).stdout
    headings = [line for line in output.splitlines() if line.startswith("#")]
    assert headings == ["# rated.jsonl", "## The bundle's scores"]
    assert "| 100.0% (100.0% to 100.0%) | 0.0% (0.0% to 0.0%) |" in output


@pytest.mark.parametrize("asked", [["scores,coherence"], ["scores", "--coherence"]])
def test_coherence_tables_on_request(labelled, asked):
    (result,) = json.loads(evaluate("--json", "--folds", "2", "--tables", *asked, *labelled).stdout)
    scores, coherence, *_ = result["tables"]
    assert (scores["name"], coherence["name"]) == ("scores", "coherence")
    assert coherence["rows"]


def test_the_bundle_has_every_feature_set_of_the_paper():
    sets = FeatureSets(Scorer.load(features=True).score(" ".join(SENTENCES)).features)
    assert len(sets.shallow_parse) == 8
    assert len(sets.perplexities) == len(sets.posteriors) == len(sets.out_of_vocabulary) >= 10
    assert len(sets.genre_independent) == 8 + 4
    assert len(sets.lexical - sets.out_of_vocabulary) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tables", "scores,nine"], "'nine' is not one of scores, genres"),
        (["--learners", "forest"], "'forest' is not one of bagged-trees"),
        (["--label-field", "start"], "has no labels in 'start'"),
        (["--text-field", "prose"], "row 1: no text in 'prose'"),
        (["--label-field", "group"], "row 1: 'group' is 0, expected a number from 1 to 5"),
    ],
)
def test_mistakes_are_named(labelled, arguments, message):
    result = evaluate(*labelled, *arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_without_the_training_extra(labelled, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "pip install '.[train]'" in evaluate(*labelled).stderr
