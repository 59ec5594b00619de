"""Rebuilds the generic judge, and records how it does on each language when fitted without it."""

import re
import tempfile
from collections import defaultdict
from importlib.metadata import version
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from model_export.bundle.writing import npz_bytes, write_bundle
from model_export.data.json_lines import read_json_lines
from model_export.language.vocabulary import make_lexicon
from model_export.learning.export import to_onnx
from model_export.learning.learners import Learner, Network
from model_export.packs.draft import passages
from model_export.packs.measuring import Labels, clear_ratings, marked_by_hplt, separation
from model_export.packs.sources import CODES, MEASURE, TRAIN, corpus, english_ratings, web_ratings
from model_export.readability.examples import Example
from model_export.readability.reasons import DEFECTS, fit_reasons
from model_export.readability.training_set import TrainingSet
from stream_app import ReadgateError
from stream_app.analysis.language import Language, Screening
from stream_app.scoring.bundle import CHARACTERS, LEXICON, REASONS, REGRESSORS
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE, Manifest
from stream_app.scoring.options import ANY
from stream_app.scoring.packs import SHIPPED_PACKS
from stream_app.scoring.pipeline import GenericPipeline
from stream_app.scoring.windows import Windows

from .characters import character_table
from .examples import NATURAL, examples_of

_OTHERS = "others"  # The languages without a pack have few passages each, and count as one.
_CLEAN_PASSAGES, _ENGLISH_PASSAGES, _SIZES = 120, 2000, (200, 400, 800, 1400)
_CLEAN_SCORE, _NATURAL_SCORE = 4.8, 4.0
_SOURCE = {
    "data": "The packs' corpora, and web passages from FineWeb, HPLT, Common Crawl and the Turku "
    "register corpora",
    "credit": "Their makers and the pages' authors",
    "licence": "No text is stored",
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=SHIPPED_PACKS / ANY)
@click.option("--measure/--no-measure", default=True, help="Measuring fits eleven more networks.")
def main(data: Path, output: Path, measure: bool) -> None:
    """Build the generic judge from the data folder DATA."""
    # It has no words, so its screen must not ask for any.
    lexicon = make_lexicon([], {}, Language(ANY, screening=Screening(closed_class=0)))
    files = {
        LEXICON: npz_bytes(lexicon.to_arrays()),
        CHARACTERS: npz_bytes({"table": character_table()}),
    }
    with tempfile.TemporaryDirectory() as folder:
        pipeline = GenericPipeline(write_bundle(Path(folder), files, Manifest("draft")))
    try:
        training, languages = _training_set(data, pipeline)
        figures = _leave_each_out(data, pipeline, training, languages) if measure else {}
    except ReadgateError as error:
        raise click.ClickException(str(error)) from error
    sample = training.rows[::9]
    files[REGRESSORS["fast"]] = to_onnx(_fit(training), sample)
    files[REASONS] = to_onnx(fit_reasons(training, training.scorable), sample)
    manifest = Manifest(
        version=f"{version('readgate')}-{ANY}",
        features=pipeline.names,
        defect_features=pipeline.names,
        defects=[*DEFECTS],
        sources=[_SOURCE],
        metrics={"left_out": figures},
    )
    write_bundle(output, files, manifest)


def _ratings(data: Path, *uses: str) -> dict[str, list[Example]]:
    rated: dict[str, list[Example]] = defaultdict(list)
    for use in uses:
        for code, examples in web_ratings(data, use).items():
            rated[code if code in CODES else _OTHERS] += examples
    return rated


def _training_set(data: Path, pipeline: GenericPipeline) -> tuple[TrainingSet, NDArray[np.str_]]:
    """The examples, and the language that each was made from."""
    rng, sources = Random(0), _ratings(data, TRAIN)
    sources["en"] = rng.sample(english_ratings(data), _ENGLISH_PASSAGES)
    for code in (*CODES, "en"):
        for _, text in rng.sample([*corpus(data, code)], _CLEAN_PASSAGES):
            text = next(passages(text, cycle([rng.choice(_SIZES)])))
            sources[code].append(Example(text, _CLEAN_SCORE, (), "", "clean"))
    # People gave these pages a register, and they are as untidy as pages are.
    for row in read_json_lines(data / "languages" / "turku.jsonl.zst"):
        if row["label"] == "human" and not re.search("[\ufffdÃ]", row["text"]):
            text = rng.choice([*passages(row["text"], cycle(_SIZES[-1:]))])
            sources[row["lang"]].append(Example(text, _NATURAL_SCORE, (), "", NATURAL))
    pairs = [(code, each) for code in sources for each in examples_of(sources[code], rng)]
    languages, examples = zip(*pairs, strict=True)
    training = TrainingSet.describe(examples, pipeline)
    return training.select(training.scorable), np.array(languages)[training.scorable]


def _fit(training: TrainingSet) -> Learner:
    return Network(penalty=1.0).fit(training.rows, training.scores, training.weights)


def _leave_each_out(
    data: Path, pipeline: GenericPipeline, training: TrainingSet, languages: NDArray[np.str_]
) -> dict[str, Any]:
    rated, people = _ratings(data, TRAIN, MEASURE), marked_by_hplt(data)
    figures = {}
    for code in tqdm((*CODES, _OTHERS), desc="leaving out", unit="language"):
        network = _fit(training.select(languages != code))
        sets = {"rated": clear_ratings(rated[code]), "people": people.get(code)}
        figures[code] = {name: _measure(pipeline, network, s) for name, s in sets.items() if s}
    return figures


def _measure(pipeline: GenericPipeline, network: Learner, labels: Labels) -> dict[str, Any]:
    analysis = pipeline.skim([text for text, _ in labels])
    windows = Windows(analysis, pipeline.screen(analysis) == 0)
    each = network.predict(pipeline.features(analysis, windows.ranges))
    scores = np.full(len(labels), LOWEST_SCORE)
    scores[windows.documents] = windows.mean(each.clip(LOWEST_SCORE, HIGHEST_SCORE)[:, None])[:, 0]
    return separation(labels, scores >= Manifest.threshold, auc=scores)


if __name__ == "__main__":
    main()
