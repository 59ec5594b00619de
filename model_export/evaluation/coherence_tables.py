"""The tables of Burstein et al., for any labelled file with coherence ratings."""

from collections.abc import Sequence

import numpy as np

from model_export.coherence.paper import GROUPS, fit_tree, group_columns, precision_recall_f
from model_export.data.folds import assign_folds, splits
from model_export.evaluation.study import Study
from model_export.evaluation.table import Table
from model_export.learning.metrics import Flags, correlation
from stream_app.errors import ReadgateError

TITLE = "Low and high coherence"
OVERALL = "overall score"


def low_bound(ratings: Sequence[float]) -> float:
    """The lowest quarter of the scale is low: it ends at 3 unless a rating is higher."""
    return 1.5 if max(ratings) <= 3 else 2.0


def coherence_tables(study: Study) -> list[Table]:
    """The study's scorer must have been loaded with `coherence=True`."""
    rated = [passage for passage in study.passages if passage.coherence is not None]
    verdicts = study.scorer.score_batch([passage.text for passage in rated])
    kept = [pair for pair in zip(rated, verdicts, strict=True) if pair[1].score is not None]
    groups = [passage.group for passage, _ in kept]
    if len(set(groups)) < 2:
        note = "This needs scored texts with a `coherence` rating, in at least two groups."
        return [Table("coherence", TITLE, [], [], [note])]
    if kept[0][1].coherence is None:
        raise ReadgateError("the coherence tables need --coherence")

    ratings = np.array([passage.coherence for passage, _ in kept])
    bound = low_bound([passage.coherence or 1 for passage in rated])
    low = ratings <= bound
    names = [*(kept[0][1].features or {}), OVERALL]
    rows = np.array([[*(one.features or {}).values(), one.score] for _, one in kept])
    genres, seed = [passage.genre for passage, _ in kept], study.plan.seed
    folds = splits(assign_folds(groups, genres, folds=study.plan.folds, seed=seed))

    def validate(columns: list[int]) -> Flags:
        said, own = np.zeros_like(low), rows[:, columns]
        for training, test in folds:
            tree = fit_tree(own[training], low[training], seed)
            said[test] = tree.predict(own[test])
        return said

    def low_f(chosen: list[str]) -> float:
        return precision_recall_f(validate(group_columns(names, chosen)), low)[2]

    systems = {
        "Majority class": np.full(len(low), low.mean() > 0.5),
        "Overall score": validate([names.index(OVERALL)]),
        "Grammar errors": validate(group_columns(names, ["Grammar errors"])),
        "Paper's tree": validate(group_columns(names)),
        "This bundle": np.array([not verdict.coherent for _, verdict in kept]),
    }
    scores = np.array([verdict.coherence for _, verdict in kept])
    notes = [
        f"{low.sum():,} of {len(low):,} texts are low: rated {bound:g} or less. The trees are "
        f"fitted on this file, in {len(folds)} grouped folds; the overall score is the bundle's "
        "readability."
    ]
    if study.was_trained_on:
        notes.append("The bundle was trained on this file, so its own figures are too good.")

    paper_names = [names[column] for column in group_columns(names)]
    importance = fit_tree(rows[:, group_columns(names)], low, seed).feature_importances_
    return [
        Table(
            "coherence",
            TITLE,
            ["System", "Low P", "Low R", "Low F", "High P", "High R", "High F"],
            [
                [system, *precision_recall_f(said, low), *precision_recall_f(~said, ~low)]
                for system, said in systems.items()
            ],
            notes,
        ),
        Table(
            "coherence_groups",
            "The use of each feature group in the paper's tree",
            ["Group", "Low F alone", "Low F without it", "Share of the tree's gain"],
            [
                [
                    group,
                    low_f([group]),
                    low_f([other for other in GROUPS if other != group]),
                    float(importance[group_columns(paper_names, [group])].sum()),
                ]
                for group in GROUPS
            ],
        ),
        Table(
            "coherence_score",
            "The bundle's coherence score against the ratings",
            ["Texts", "Pearson r"],
            [[len(scores), correlation(scores, ratings, groups, seed)]],
            notes[1:],
        ),
    ]
