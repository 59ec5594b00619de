"""What the rated web passages buy: `python -m model_export.evaluation.learning_curve DATA PNG`."""

import zlib
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from matplotlib.figure import Figure

from model_export.data.labelled import BAD, GOOD
from model_export.learning.learners import Network
from model_export.learning.metrics import pearson
from model_export.readability.blend import STRICT_PENALTY
from model_export.readability.recipe import WEB, Recipe, shipped_recipe
from model_export.readability.training_set import TrainingSet
from model_export.readability.wording import Wording
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.pipeline import Pipeline

KEEP = 0.983
PERCENTS = (0, 20, 50, 100)
# The unrated pages are the same at every point, so some of them will do.
_UNRATED_STEP = 4


class Point(NamedTuple):
    passages: int
    pearson: float
    caught: float  # at the threshold that keeps the share KEEP of the good passages


def measure(recipe: Recipe, pipeline: Pipeline, percent: int) -> Point:
    """The wording models and the strict network, given this many of the hosts' passages."""
    real = [
        each
        for each in recipe.training
        if not each.is_copy
        and (each.kind != WEB or zlib.crc32(f"curve:{each.group}".encode()) % 100 < percent)
    ]
    wording = Wording.fit(real, recipe.for_wording[::_UNRATED_STEP], pipeline)
    training, test = (TrainingSet.describe(e, pipeline, wording) for e in (real, recipe.measuring))
    test = test.select(test.scorable)
    network = Network(penalty=STRICT_PENALTY, members=1)
    network.fit(training.rows, training.scores, training.weights * training.scorable)
    scores = network.predict(test.rows)
    threshold = np.quantile(scores[test.scores >= GOOD], 1 - KEEP)
    caught = float((scores[test.scores <= BAD] < threshold).mean())
    return Point(int((training.kinds == WEB).sum()), pearson(scores, test.scores), caught)


def plot(points: list[Point], path: Path) -> None:
    figure = Figure(figsize=(8, 3), dpi=120, layout="constrained")
    passages, *curves = zip(*points, strict=True)
    titles = "Pearson r", f"Junk caught, with {KEEP:.1%} of good text kept"
    for axes, curve, title in zip(figure.subplots(1, 2), curves, titles, strict=True):
        axes.plot(passages, curve, "o-", color="#1c6fb8")
        axes.set(title=title, xlabel="Rated web passages in training")
        axes.grid(color="#e1e4ea")
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("picture", type=click.Path(dir_okay=False, path_type=Path))
def main(data: Path, picture: Path) -> None:
    """Draw the learning curve on the web passages that were set aside."""
    bundle = Bundle.open()
    # Each point has wording models of its own.
    wanted = [name for name in bundle.manifest.features if not name.startswith("wording_")]
    recipe, pipeline = shipped_recipe(data), Pipeline(bundle, wanted=wanted)
    points = [measure(recipe, pipeline, percent) for percent in PERCENTS]
    click.echo("\n".join(map(str, points)))
    plot(points, picture)


if __name__ == "__main__":
    main()
