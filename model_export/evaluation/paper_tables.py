"""Tables 2 to 5 of Kate et al., cross-validated on the file, beside the paper's figures."""

import numpy as np

from model_export.data.labelled import HIGHEST, LOWEST
from model_export.evaluation.study import Study
from model_export.evaluation.table import Cell, Table
from model_export.learning.metrics import Floats, correlation, pearson, to_whole
from model_export.paper.feature_sets import Names

PAPER_LEARNERS = {
    "bagged-trees": 0.8173,
    "pruned-tree": 0.7260,
    "linear": 0.7984,
    "svr": 0.7915,
    "gaussian-process": 0.7562,
}
PAPER_UNIFORM, PAPER_PROPORTIONAL = 0.0157, -0.0834
PAPER_ALL = PAPER_LEARNERS["bagged-trees"]

TOO_FEW = "Not run: cross-validation needs labelled, scored texts from at least two groups."


def learners(study: Study) -> list[Table]:
    title = "Learners (the paper's Table 2)"
    if not study.can_fold(study.usable):
        return [Table("learners", title, [], [], [TOO_FEW])]
    sets, validation = study.feature_sets, study.validation
    rows: list[list[Cell]] = [
        [
            learner,
            PAPER_LEARNERS.get(learner),
            *(cell for names in study.compared.values() for cell in _fit(study, names, learner)),
        ]
        for learner in study.plan.learners
    ]
    columns = ["Learner", "Paper"]
    for name in study.compared:
        columns += [f"{name.capitalize()}, rounded", name.capitalize()]
    for name, paper, drawn in [
        ("uniform random", PAPER_UNIFORM, validation.uniform_baseline()),
        ("proportional random", PAPER_PROPORTIONAL, validation.proportional_baseline()),
    ]:
        cells = [name, paper, *_measure(study, drawn)]
        rows.append(cells + [None] * (len(columns) - len(cells)))
    note = (
        f"Pearson r. {_method(study)} The paper's features number {len(sets.paper)}. "
        "The paper rounded its scores and used another corpus."
    )
    table = Table("learners", title, columns, rows, [note, *missing_parser(study)])
    return [table, *_by_genre(study)]


def _by_genre(study: Study) -> list[Table]:
    """Within a genre, telling genres apart earns nothing, so r is lower than over all texts."""
    if len(set(study.genres)) < 2:
        return []
    learner, labels = study.plan.learners[0], study.validation.labels
    genres, groups = study.genres[study.usable], study.groups[study.usable]
    predictions = [
        study.validation.predict(learner, features).clip(LOWEST, HIGHEST)
        for features in study.compared.values()
    ]
    rows: list[list[Cell]] = []
    for genre in sorted(set(genres)):
        own, seed = genres == genre, study.plan.seed
        rows.append(
            [
                genre or "(none)",
                int(own.sum()),
                float(labels[own].mean()),
                *(correlation(one[own], labels[own], groups[own], seed) for one in predictions),
                float(np.abs(predictions[-1][own] - labels[own]).mean()),
            ]
        )
    columns = ["Genre", "Texts", "Mean label", *(f"r, {name}" for name in study.compared)]
    columns.append(f"Mean error, {[*study.compared][-1]}")
    note = f"Unrounded scores of {learner}. {_method(study)}"
    return [Table("learners-by-genre", "Cross-validation by genre", columns, rows, [note])]


def ablations(study: Study) -> list[Table]:
    if not study.can_fold(study.usable):
        return [Table("ablations", "Ablations (the paper's Tables 3 to 5)", [], [], [TOO_FEW])]
    sets = study.feature_sets
    notes = [f"Pearson r of {study.plan.main_learner}. {_method(study)}"]
    notes += missing_parser(study)

    def compare(name: str, title: str, *entries: tuple[str, Names, float | None]) -> Table:
        columns = ["Feature set", "Features", "Paper", "Rounded", "Unrounded"]
        rows: list[list[Cell]] = [
            [label, len(features), paper, *_fit(study, features)]
            for label, features, paper in entries
        ]
        return Table(name, title, columns, rows, notes)

    ours = [
        ("All features", sets.everything, None),
        ("All but the paper's", sets.everything - sets.paper, None),
    ]
    return [
        compare(
            "feature-families",
            "Feature families (the paper's Table 3)",
            ("Lexical", sets.lexical, 0.5760),
            ("Syntactic", sets.syntactic, 0.7010),
            ("Lexical and syntactic", sets.lexical | sets.syntactic, 0.7274),
            ("Language model", sets.language_model, 0.7864),
            ("Paper's features", sets.paper, PAPER_ALL),
            *(ours if study.plan.all_features else ()),
        ),
        compare(
            "genre-features",
            "Genre-based features (the paper's Table 4)",
            ("Genre-independent", sets.genre_independent, 0.6978),
            ("Genre-based", sets.genre_based, 0.7749),
            ("Paper's features", sets.paper, PAPER_ALL),
        ),
        _single_sets(study, notes),
    ]


def _single_sets(study: Study, notes: list[str]) -> Table:
    sets = study.feature_sets
    rows: list[list[Cell]] = [
        [
            label,
            len(features),
            alone,
            *_fit(study, features),
            ablated,
            *_fit(study, sets.paper - features if features else features),
        ]
        for label, features, alone, ablated in [
            ("Shallow parse (Sundance)", sets.shallow_parse, 0.5417, 0.7993),
            ("Incomplete parses (ESG)", sets.deep_parse, 0.5841, 0.8118),
            ("Perplexities", sets.perplexities, 0.7092, 0.8081),
            ("Posterior perplexities", sets.posteriors, 0.7832, 0.7439),
            ("Out-of-vocabulary rates", sets.out_of_vocabulary, 0.3574, 0.8125),
        ]
    ]
    columns = ["Feature set", "Features", "Alone, paper", "Alone, rounded", "Alone"]
    columns += ["Without, paper", "Without, rounded", "Without"]
    notes = [*notes, "Without: the paper's features less this set."]
    return Table("single-sets", "Single feature sets (the paper's Table 5)", columns, rows, notes)


def _fit(study: Study, features: Names, learner: str | None = None) -> list[Cell]:
    if not features:
        return [None, None]
    predicted = study.validation.predict(learner or study.plan.main_learner, features)
    return _measure(study, predicted)


def _measure(study: Study, predicted: Floats) -> list[Cell]:
    """Rounded, then unrounded. Both are held to the scale, as a verdict's score is."""
    labels, groups = study.validation.labels, study.groups[study.usable]
    return [
        pearson(to_whole(predicted, LOWEST, HIGHEST), labels),
        correlation(predicted.clip(LOWEST, HIGHEST), labels, groups, study.plan.seed),
    ]


def _method(study: Study) -> str:
    validation = study.validation
    return f"{len(validation.labels):,} texts, {len(validation.splits)} grouped, stratified folds."


def missing_parser(study: Study) -> list[str]:
    if study.feature_sets.deep_parse:
        return []
    return ["The incomplete-parse features are absent: they need --profile full."]
