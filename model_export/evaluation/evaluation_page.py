"""The tables of docs/research/evaluation.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from model_export.data.folder import mixed_file
from model_export.data.labelled import HIGHEST, LOWEST, read_rated, set_name
from model_export.learning.metrics import correlation, pearson, share
from model_export.paper.feature_sets import FeatureSets
from model_export.readability.blend import Blend
from model_export.readability.experiment import Experiment
from model_export.readability.recipe import shipped_recipe
from stream_app import Scorer
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.pipeline import Pipeline

from . import judge_tables, paper_tables, score_tables
from .judges import judged_traits
from .pages import Subject
from .study import Study, StudyPlan
from .table import Cell, Table


def tables(subject: Subject) -> Iterator[Table]:
    learners = tuple(paper_tables.PAPER_LEARNERS)
    plan = StudyPlan(learners, all_features=False, threads=subject.threads)
    # A rated text needs a score, even if it is a notice.
    fast = Scorer.load(subject.model, features=True, keep_notices=True)
    full = Scorer.load(subject.model, features=True, keep_notices=True, profile="full")
    sets = {path: read_rated(path) for path in sorted(subject.data.glob("rated/*.jsonl.zst"))}
    rated = [Study(path, passages, fast, plan) for path, passages in sets.items()]
    yield rated_sets(rated)
    yield other_ratings(rated)
    # The paper's system has the deep parser's features.
    judged = (path for path, passages in sets.items() if judged_traits(passages))
    yield judged_sets([Study(path, sets[path], full, plan) for path in judged])
    path = mixed_file(subject.data)
    mixed = Study(path, read_rated(path), full, plan)
    yield from paper_tables.learners(mixed) + paper_tables.ablations(mixed)
    yield our_ablation(subject)


def rated_sets(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = []
    for study in studies:
        if study.usable.any():
            everything = np.ones(len(study.passages), dtype=bool)
            refit = study.validation.predict("linear", study.feature_sets.everything)
            cells = score_tables.measure(study, everything)
            rows.append([_name(study), *cells, pearson(refit, study.validation.labels)])
    scorer = studies[0].scorer
    note = f"Bundle {scorer.version}, threshold {scorer.threshold:g}."
    return Table("rated", "", ["Set", *score_tables.COLUMNS, "r, refitted"], rows, [note])


def other_ratings(studies: Sequence[Study]) -> Table:
    """The sets that were rated for difficulty or coherence, and not for readability."""
    rows: list[list[Cell]] = []
    for study in studies:
        if not study.usable.any():
            easiness = [passage.traits.get("BT_easiness") for passage in study.passages]
            coherence = [passage.coherence for passage in study.passages]
            name, values = ("easiness", easiness) if any(easiness) else ("coherence", coherence)
            ratings = np.array(values, dtype=float)
            both = study.scored & ~np.isnan(ratings)
            r = correlation(study.scores[both], ratings[both], study.groups[both])
            rows.append([_name(study), len(both), share(study.passed, study.groups), name, r])
    return Table("other-ratings", "", ["Set", "Texts", "Passed", "Rated for", "r"], rows)


def judged_sets(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = []
    notes = []
    for study in studies:
        (table,) = judge_tables.judges(study)
        if table.rows:
            rows += [[set_name(study.path), *row] for row in table.rows]
            notes.append(f"{set_name(study.path)}: {table.notes[0]}")
    return Table("judges", "", ["Set", *judge_tables.COLUMNS], rows, notes)


def our_ablation(subject: Subject) -> Table:
    """Our regressor learns without the mixed set, and with or without the paper's features."""
    bundle, recipe = Bundle.open(subject.model), shipped_recipe(subject.data)
    # The bundle's bag of words has seen the labels, so the experiment fits another.
    wanted = FeatureSets(Pipeline(bundle).names).everything
    experiment = Experiment(recipe, Pipeline(bundle, wanted=wanted))
    paper = np.isin(experiment.names, [*FeatureSets(experiment.names).paper])
    training = experiment.training
    training = training.select(training.scorable & (training.folds(recipe.fold_of_group) < 0))
    tested = [each.select(each.scorable) for each in (experiment.mixed, experiment.measuring)]
    rows: list[list[Cell]] = []
    choices = {"All": np.ones_like(paper), "Without the paper's": ~paper, "Only the paper's": paper}
    for name, columns in choices.items():
        model = Blend.fit(replace(training, rows=training.rows[:, columns]), members=1)
        rows.append([name, int(columns.sum())])
        for texts in tested:
            scores = model.predict(texts.rows[:, columns]).clip(LOWEST, HIGHEST)
            rows[-1].append(correlation(scores, texts.scores, texts.groups))
    note = f"Pearson r on {len(tested[0].rows):,} mixed and {len(tested[1].rows):,} web passages."
    return Table("our-ablation", "", ["Features", "Count", "Mixed", "Web"], rows, [note])


def _name(study: Study) -> str:
    return set_name(study.path) + (" (trained on)" if study.was_trained_on else "")
