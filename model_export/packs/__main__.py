"""Rebuilds the shipped packs from the data folder, and records their figures."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
from tqdm import tqdm

from model_export.learning.trained import announce
from stream_app import ReadgateError, Scorer
from stream_app.scoring.bundle import MANIFEST, SHIPPED, Bundle
from stream_app.scoring.packs import ADDED_PACKS, SHIPPED_PACKS

from .draft import Draft
from .measuring import HPLT, against_people, by_rating, judged_by_people, measure
from .networks import Networks
from .pack import write_pack
from .sources import (
    CODES,
    MEASURE,
    SPACED,
    TEACHER,
    TRAIN,
    UNSPACED,
    corpus,
    credits,
    english_ratings,
    web_ratings,
)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED_PACKS)
@click.option("--only-measure", is_flag=True, help="Record the figures of the packs as they are.")
def main(data: Path, output: Path, only_measure: bool) -> None:
    """Build the language packs from the data folder DATA."""
    try:
        if not only_measure:
            codes = tqdm((*CODES, TEACHER), desc="language models", unit="language")
            write_packs(data, output, [Draft.learn(code, corpus(data, code)) for code in codes])
        record_figures(data, output)
    except ReadgateError as error:
        raise click.ClickException(str(error)) from error


def write_packs(data: Path, output: Path, drafts: Sequence[Draft]) -> None:
    announce("Fitting the networks")
    networks = Networks.fit(drafts, web_ratings(data, TRAIN) | {TEACHER: english_ratings(data)})
    for draft in drafts:
        if draft.code != TEACHER:
            write_pack(output / draft.code, draft, networks, credits(draft.code))


def record_figures(data: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SHIPPED, folder, dirs_exist_ok=True)
        shutil.copytree(output, Path(folder, ADDED_PACKS))
        scorer = Scorer.load(folder, features=True)
    trained = {each.group for examples in web_ratings(data, TRAIN).values() for each in examples}
    rated, judged = web_ratings(data, MEASURE), judged_by_people(data, trained)
    spaced = [row for row in judged if row["set"] == HPLT and row["lang"] not in UNSPACED]
    groups = {
        "English": english_ratings(data, MEASURE),
        "The eight with spaces": [each for code in SPACED for each in rated[code]],
        "Chinese and Japanese": [each for code in UNSPACED for each in rated[code]],
    }
    pooled = {
        "pooled": against_people(scorer, spaced),
        "scale": [(name, by_rating(scorer, examples)) for name, examples in groups.items()],
    }
    for code in tqdm(CODES, desc="measuring", unit="language"):
        people = [row for row in judged if row["lang"] == code]
        manifest = Bundle.open(output / code).manifest
        metrics = manifest.metrics | measure(scorer, rated[code], people) | pooled
        (output / code / MANIFEST).write_bytes(replace(manifest, metrics=metrics).serialise())


if __name__ == "__main__":
    main()
