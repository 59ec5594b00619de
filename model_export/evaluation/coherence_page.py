"""The tables of docs/research/coherence.md."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from model_export.coherence.paper import GROUPS
from model_export.coherence.train import Experiment
from model_export.data.folder import RATED, labelled_files, rated_file
from model_export.data.labelled import read_rated, set_name
from model_export.learning.metrics import correlation, pearson
from stream_app import Scorer
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.manifest import Manifest
from stream_app.scoring.pipeline import Pipeline

from .coherence_tables import coherence_tables
from .pages import Subject
from .study import Study, StudyPlan
from .table import Cell, Table

_NEVER_TRAINED = ("ellipse.evalonly", "dagstuhl.evalonly")
_ABLATIONS = {
    "All": (),
    "Without the paper's": tuple(GROUPS.values()),
}


def tables(subject: Subject) -> Iterator[Table]:
    scorer = Scorer.load(subject.model, coherence=True, features=True)
    yield from recorded_tables(scorer.manifest)
    paths = *labelled_files(subject.data), *(rated_file(subject.data, n) for n in _NEVER_TRAINED)
    studies = [Study(path, read_rated(path), scorer, StudyPlan()) for path in paths]
    yield from _paper_tables(studies)
    experiment = Experiment(subject.data, Pipeline(Bundle.open(subject.model)))
    yield _people(experiment, studies[1:])
    yield _ablation(experiment)


def recorded_tables(manifest: Manifest) -> Iterator[Table]:
    """What the build measured, and wrote into the manifest."""
    figures = manifest.metrics["coherence"]
    keys = "pearson", "low_precision", "low_recall", "low_f", "high_f"
    rows = [
        [name, *(figures[prefix + key] for key in keys)]
        for name, prefix in [("mixed", ""), ("web", "web_")]
    ]
    yield Table("rubric", "", ["Passages", "r", "Low P", "Low R", "Low F", "High F"], rows)
    columns = ["Spliced sentences", "Spliced runs of 2 or 3", "Two halves", "Shuffled"]
    keys_of_copies = "spliced_auc", "patchwork_auc", "halves_auc", "shuffled_wins"
    yield Table("copies", "", columns, [[figures[key] for key in keys_of_copies]])
    systems = dict(manifest.metrics["discourse"]["rst"])
    cuts = systems.pop("segmenter")
    yield Table("segmenter", "", ["Precision", "Recall", "F"], [[*cuts.values()]])
    rows = [[name.capitalize(), *row.values()] for name, row in systems.items()]
    yield Table("parser", "", ["System", "Span", "Nuclearity", "Relation", "Full"], rows)


def _paper_tables(studies: list[Study]) -> Iterator[Table]:
    """These are the tables of `readgate evaluate`, with a row for each set."""
    results = {set_name(study.path): coherence_tables(study) for study in studies}
    for name, index, count, cells in (
        ("low", 0, 4, slice(1, 4)),
        ("high", 0, 4, slice(4, None)),
        ("use", 1, len(GROUPS), slice(1, None)),
    ):
        rows: list[list[Cell]] = []
        for label, made in results.items():
            parts = made[index].rows[:count]
            percents = ("/".join(f"{x:.0%}"[:-1] for x in part[cells]) for part in parts)
            rows.append([label, *percents])
        yield Table(name, "", ["Set", *(str(part[0]) for part in parts)], rows)


def _people(experiment: Experiment, studies: list[Study]) -> Table:
    columns, rows = experiment.columns(), list[list[Cell]]()
    validated = experiment.cross_validate(columns)
    for study in studies:
        name, ratings = set_name(study.path), np.array([each.coherence for each in study.passages])
        unseen, seen = np.nan_to_num(study.coherence, nan=1), None
        if name in RATED:
            unseen = experiment.held_out(experiment.of(name), columns)
            seen = correlation(validated[experiment.of(name)], ratings, study.groups)
        lengths = np.log1p([len(each.text.split()) for each in study.passages])
        r = correlation(unseen, ratings, study.groups)
        rows.append([name, len(ratings), r, seen, pearson(lengths, ratings)])
    headings = ["Set", "Texts", "r, set left out", "r, cross-validated", "r of log length"]
    return Table("people", "", headings, rows)


def _ablation(experiment: Experiment) -> Table:
    keys = "pearson", "low_f", "web_pearson", "web_low_f", "shuffled_wins"
    rows: list[list[Cell]] = []
    for label, without in _ABLATIONS.items():
        scores = experiment.cross_validate(experiment.columns(without))
        people = (pearson(scores[of], experiment.ratings[of]) for of in map(experiment.of, RATED))
        rows.append([label, *map(experiment.summarise(scores).get, keys), fmean(people)])
    columns = ["Features", "mixed r", "mixed F", "web r", "web F", "Shuffled", "People, mean r"]
    return Table("ablation", "", columns, rows)
