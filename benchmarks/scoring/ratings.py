"""How well the other filters rate the mixed set, as Pearson r with its labels."""

import statistics
from pathlib import Path

import click
import orjson

from benchmarks.peers import Peers
from model_export.data.folder import MIXED


def correlations(peers: Peers, data: Path, kenlm: Path, fasttext: Path) -> dict[str, float]:
    """fastText is trained on the way. That takes minutes, so the figures are kept beside it."""
    if not (file := fasttext.with_suffix(".json")).exists():
        click.echo("Training fastText and measuring the filters' accuracy, once.", err=True)
        rows = _recipe_rows(data)
        measured = [row for row in rows if row["measured"]]
        texts, labels = ([row[key] for row in measured] for key in ("text", "label"))
        ratings = {
            "datatrove": [float(bool(text)) for text in peers.apply("datatrove", texts)],
            "KenLM": peers.ask("apply", ["kenlm", kenlm], texts),
            "fastText": cross_validated(peers, rows, fasttext),
        }
        peers.ask("train_fasttext", rows, fasttext)
        figures = {name: statistics.correlation(each, labels) for name, each in ratings.items()}
        file.write_bytes(orjson.dumps(figures))
    return orjson.loads(file.read_bytes())


def cross_validated(peers: Peers, rows: list[dict], model: Path) -> list[float]:
    """Each measured row gets fastText's rating. A row without a fold is always trained on."""
    measured, ratings = [row for row in rows if row["measured"]], {}
    for fold in sorted({row["fold"] for row in measured}):
        peers.ask("train_fasttext", [row for row in rows if row["fold"] != fold], model)
        texts = [row["text"] for row in measured if row["fold"] == fold]
        ratings[fold] = iter(peers.ask("apply", ["fasttext", model], texts))
    return [next(ratings[row["fold"]]) for row in measured]


def _recipe_rows(data: Path) -> list[dict]:
    """fastText gets every example of the shipped recipe, with its weight and its fold."""
    from model_export.readability.recipe import shipped_recipe

    recipe = shipped_recipe(data)
    return [
        {
            "text": example.text,
            "label": example.score,
            "weight": example.weight,
            "fold": recipe.fold_of_group.get(example.group),
            "measured": example.kind == MIXED,
        }
        for example in recipe.training
    ]
