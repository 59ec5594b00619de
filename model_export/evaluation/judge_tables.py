"""The naive-judge test and the measures of the paper's Table 6."""

from statistics import multimode

import numpy as np

from model_export.data.labelled import HIGHEST, LOWEST
from model_export.learning.arrays import Floats
from model_export.learning.metrics import pearson, to_whole
from stream_app.errors import ReadgateError

from .judges import DRAWS, Agreement, Panel, judged_traits, ratings_of
from .paper_tables import missing_parser
from .study import CrossValidation, Study
from .table import Cell, Table

TITLE = "Against lay judges (the paper's Table 6)"
MEASURES = ["r", "Average difference", "Target hits"]
COLUMNS = ["Rater", *MEASURES, "r, unrounded", "Beats lay judges on"]


def judges(study: Study) -> list[Table]:
    trait = _choose_trait(study)
    pairs = [ratings_of(passage, trait or "") for passage in study.passages]
    rows = study.scored & np.array([all(pair) for pair in pairs])
    if not study.can_fold(rows):
        note = "Not run: it needs texts of two or more groups with both expert and lay ratings."
        return [Table("judges", TITLE, [], [], [note])]

    experts, lay = zip(*(pairs[row] for row in np.flatnonzero(rows)), strict=True)
    panel = Panel(experts, lay)
    mean, critical = panel.naive_judges(study.plan.seed)
    validation, learner = CrossValidation(study, rows, panel.gold), study.plan.main_learner
    fraction = (study.scores[rows] - LOWEST) / (HIGHEST - LOWEST)
    bundle = "The bundle" + (" (trained on this file)" if study.was_trained_on else "")
    machines = {
        f"{learner}, {name}": validation.predict(learner, features)
        for name, features in study.compared.items()
    } | {bundle: panel.lowest + fraction * (panel.highest - panel.lowest)}

    results: list[list[Cell]] = [
        ["Lay judges, mean", *mean, None, None],
        ["Lay judges, critical value", *critical, None, None],
    ]
    commonest = min(multimode(to_whole(panel.gold, panel.lowest, panel.highest)))
    constant = np.full(len(panel.gold), commonest)
    results.append(["Always the commonest rating", *_compare(panel, constant, critical)])
    results += [[name, *_compare(panel, scores, critical)] for name, scores in machines.items()]
    note = (
        f"Trait {trait}, rated {panel.lowest:g} to {panel.highest:g}, on {int(rows.sum()):,} "
        f"texts. {DRAWS:,} draws of lay judges. The learner is cross-validated on the experts' "
        f"mean in {len(validation.splits)} folds; the bundle's score is only rescaled."
    )
    return [Table("judges", TITLE, COLUMNS, results, [note, *missing_parser(study)])]


def _choose_trait(study: Study) -> str | None:
    traits, wanted = judged_traits(study.passages), study.plan.trait
    if wanted is None:
        return traits[0] if traits else None
    if wanted not in traits:
        raise ReadgateError(
            f"{study.path} has no expert and lay ratings of {wanted!r}; it has them for {traits}"
        )
    return wanted


def _compare(panel: Panel, scores: Floats, critical: Agreement) -> list[Cell]:
    ours = panel.agreement(to_whole(scores, panel.lowest, panel.highest))
    won = [name for name, value, bar in zip(MEASURES, ours, critical, strict=True) if value > bar]
    verdict = "all three" if won == MEASURES else ", ".join(won).lower() or "none"
    return [*ours, pearson(scores, panel.gold), verdict]
