"""The tables of docs/evaluation.md."""

from collections.abc import Iterator, Sequence

import numpy as np

from model_export.data.folder import mixed_file
from model_export.data.labelled import set_name
from model_export.evaluation import judge_tables, paper_tables, score_tables
from model_export.evaluation.judges import judged_traits
from model_export.evaluation.our_ablation import our_ablation, shipped_experiment
from model_export.evaluation.pages import Subject
from model_export.evaluation.report import read_labelled
from model_export.evaluation.study import Study, StudyPlan
from model_export.evaluation.table import Cell, Table
from model_export.learning.metrics import correlation, pearson, share
from stream_app import Scorer


def tables(subject: Subject) -> Iterator[Table]:
    plan = StudyPlan(
        tuple(paper_tables.PAPER_LEARNERS), all_features=False, threads=subject.threads
    )
    # A rated text needs a score, even if it is a notice.
    fast = Scorer.load(subject.model, features=True, keep_notices=True)
    full = Scorer.load(subject.model, features=True, keep_notices=True, profile="full")
    sets = {path: read_labelled(path) for path in sorted(subject.data.glob("rated/*.jsonl.zst"))}
    rated = [Study(path, passages, fast, plan) for path, passages in sets.items()]
    yield rated_sets(rated)
    yield other_ratings(rated)
    # The paper's system has the deep parser's features.
    judged = (path for path, passages in sets.items() if judged_traits(passages))
    yield judged_sets([Study(path, sets[path], full, plan) for path in judged])
    path = mixed_file(subject.data)
    mixed = Study(path, read_labelled(path), full, plan)
    yield from paper_tables.learners(mixed) + paper_tables.ablations(mixed)
    yield our_ablation(shipped_experiment(subject))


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


def _name(study: Study) -> str:
    return set_name(study.path) + (" (trained on)" if study.was_trained_on else "")
