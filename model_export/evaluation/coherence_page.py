"""The tables of docs/coherence.md."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from model_export.coherence.examples import WEB_MEASURED
from model_export.coherence.paper import GROUPS
from model_export.coherence.regressor import Regressor
from model_export.coherence.train import Experiment
from model_export.data.folder import MIXED, RATED, labelled_files, rated_file
from model_export.data.labelled import read_passages, set_name
from model_export.discourse.parseval import MEASURES, measure_rst
from model_export.discourse.treebank import read_treebank
from model_export.evaluation.breaks import measure_breaks
from model_export.evaluation.coherence_tables import coherence_tables
from model_export.evaluation.pages import Subject
from model_export.evaluation.pronouns import measure_pronouns
from model_export.evaluation.study import Study, StudyPlan
from model_export.evaluation.table import Cell, Table
from model_export.learning.metrics import Floats, correlation, pearson, share
from model_export.syntax.treebank import read_split
from stream_app import Scorer
from stream_app.features.coherence import DISCOURSE_FILE
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.pipeline import Pipeline

NEVER_TRAINED = ("ellipse.evalonly", "dagstuhl.evalonly")


def rubric_table(experiment: Experiment, scores: Floats) -> Table:
    found = experiment.summarise(scores)
    r = [
        correlation(scores[own], experiment.ratings[own], experiment.groups[own])
        for own in map(experiment.of, (MIXED, WEB_MEASURED))
    ]
    rows: list[list[Cell]] = [["Pearson r", *r]]
    for label, key in (
        ("Low coherence: precision", "low_precision"),
        ("Low coherence: recall", "low_recall"),
        ("Low coherence: F", "low_f"),
        ("High coherence: F", "high_f"),
    ):
        rows.append([label, found[key], found[f"web_{key}"]])
    return Table("rubric", "Model-labelled passages", ["Measure", "mixed", "web"], rows)


def copies_table(experiment: Experiment, scores: Floats) -> Table:
    found = experiment.summarise(scores)
    ordered, shuffled = experiment.pairs[experiment.sources[experiment.pairs[:, 0]] == MIXED].T
    wins = share(scores[ordered] > scores[shuffled], experiment.groups[ordered])
    rows: list[list[Cell]] = [
        ["AUC, clean against spliced sentences", found["spliced_auc"]],
        ["AUC, clean against spliced runs of 2 or 3", found["patchwork_auc"]],
        ["AUC, clean against one seam", found["halves_auc"]],
        ["Share of spliced copies called low", found["spliced_called_low"]],
        ["Share of clean passages called low", found["ordered_called_low"]],
        ["A passage outscores its shuffled sentences", wins],
    ]
    return Table("copies", "Broken copies", ["Measure", "Result"], rows)


def ablation_table(experiment: Experiment, scores: Floats) -> Table:
    keys = "pearson", "low_f", "web_pearson", "web_low_f", "shuffled_wins"

    def figures(scores: Floats) -> list[Cell]:
        found = experiment.summarise(scores)
        people = (
            pearson(scores[own], experiment.ratings[own]) for own in map(experiment.of, RATED)
        )
        return [*(found[key] for key in keys), fmean(people)]

    rows: list[list[Cell]] = [["All", *figures(scores)]]
    for label, prefixes in (
        ("Without the paper's", tuple(GROUPS.values())),
        ("Without linked entities", ("entity_",)),
    ):
        narrowed = experiment.without(prefixes)
        rows.append([label, *figures(narrowed.cross_validate(narrowed.fit()))])
    columns = ["Features", "mixed r", "mixed F", "web r", "web F", "Shuffled", "People, mean r"]
    return Table("ablation", "Ablations", columns, rows)


def people_table(
    experiment: Experiment, whole: Regressor, scores: Floats, data: Path, scorer: Scorer
) -> Table:
    def length_r(texts: list[str], ratings: Floats) -> float:
        return pearson(np.log1p([len(text.split()) for text in texts]), ratings)

    rows: list[list[Cell]] = []
    for name in RATED:
        own = experiment.of(name)
        ratings, groups = experiment.ratings[own], experiment.groups[own]
        unseen = experiment.scores(experiment.fit(~own, whole.network), own)
        texts = [experiment.examples[row].text for row in np.flatnonzero(own)]
        figures = correlation(unseen, ratings, groups), correlation(scores[own], ratings, groups)
        rows.append([name, len(texts), *figures, length_r(texts, ratings)])
    for path in (rated_file(data, name) for name in NEVER_TRAINED):
        passages = read_passages([path], require_label=False)
        texts, ratings = (
            [one.text for one in passages],
            np.array([one.coherence for one in passages]),
        )
        unseen = np.array([verdict.coherence or 1 for verdict in scorer.score_batch(texts)])
        r = correlation(unseen, ratings, [passage.group for passage in passages])
        rows.append([set_name(path), len(texts), r, None, length_r(texts, ratings)])
    columns = ["Set", "Texts", "r, set left out", "r, cross-validated", "r of log length"]
    return Table("people", "Ratings by people", columns, rows)


def paper_tables(data: Path, scorer: Scorer) -> Iterator[Table]:
    """`readgate evaluate`'s tables, a row for each set."""
    low: list[list[Cell]] = []
    high: list[list[Cell]] = []
    use: list[list[Cell]] = []
    for path in (*labelled_files(data), *(rated_file(data, name) for name in NEVER_TRAINED)):
        study = Study(path, read_passages([path], require_label=False), scorer, StudyPlan())
        systems, groups, _ = coherence_tables(study)
        baselines = systems.rows[:-1]
        low.append([set_name(path), *(_percentages(row[1:4]) for row in baselines)])
        high.append([set_name(path), *(_percentages(row[4:]) for row in baselines)])
        use.append([set_name(path), *(_percentages(row[1:]) for row in groups.rows)])
    columns = ["Set", *(str(row[0]) for row in baselines)]
    yield Table("low", "Low coherence", columns, low)
    yield Table("high", "High coherence", columns, high)
    yield Table("use", "Use of each feature group", ["Set", *GROUPS], use)


def _percentages(cells: list[Cell]) -> str:
    return "/".join(f"{100 * cell:.0f}" for cell in cells if isinstance(cell, float))


def rst_tables(data: Path, pipeline: Pipeline) -> Iterator[Table]:
    trees = read_treebank(data, "train"), read_treebank(data, "test")
    found = measure_rst(pipeline.bundle.arrays(DISCOURSE_FILE), *trees, pipeline.analyse)
    cuts = found.pop("segmenter")
    yield Table("segmenter", "Segmenter", ["Precision", "Recall", "F"], [[*cuts.values()]])
    rows: list[list[Cell]] = [[name.capitalize(), *row.values()] for name, row in found.items()]
    yield Table("parser", "Parser", ["System", *map(str.capitalize, MEASURES)], rows)


def tables(subject: Subject) -> Iterator[Table]:
    data, model = subject.data, subject.model
    pipeline = Pipeline(Bundle.open(model))
    scorer = Scorer.load(model, coherence=True, features=True)
    experiment = Experiment(data, pipeline)
    whole = experiment.fit()
    scores = experiment.cross_validate(whole)
    yield rubric_table(experiment, scores)
    yield copies_table(experiment, scores)
    yield people_table(experiment, whole, scores, data, scorer)
    yield ablation_table(experiment, scores)
    clean = [
        experiment.examples[row].text for row in np.flatnonzero(experiment.of(MIXED, "ordered"))
    ]
    marks = measure_breaks(clean, pipeline)
    yield Table("breaks", "Marked breaks", [*marks], [[*marks.values()]])
    links = measure_pronouns(read_split(data, "test", ["gum-open"]), pipeline)
    yield Table("pronouns", "Pronouns", [*links], [[*links.values()]])
    yield from paper_tables(data, scorer)
    yield from rst_tables(data, pipeline)
