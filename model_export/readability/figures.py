"""The cross-validated figures that a bundle's manifest records."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from model_export.data.labelled import BAD, GOOD, HIGHEST, LOWEST
from model_export.learning.metrics import Flags, Floats, correlation, share
from stream_app.scoring.readability import name_defects

from .adjustment import THRESHOLD, shifted
from .experiment import Experiment
from .quick import cascaded
from .reasons import DEFECTS, defect_labels


def agreement(scores: Floats, labels: Floats, groups: Any) -> dict[str, Any]:
    """A text without a score counts as rejected, and is left out of the correlation."""
    scored, passed, good, bad = (
        ~np.isnan(scores),
        scores >= THRESHOLD,
        labels >= GOOD,
        labels <= BAD,
    )
    figures = {
        "pearson": correlation(scores[scored], labels[scored], groups[scored]),
        "kept": share(passed[good], groups[good]),
        "caught": share(~passed[bad], groups[bad]),
    }
    return {
        "texts": len(scores),
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {name: figure.interval for name, figure in figures.items()},
    }


def details(experiment: Experiment, scores: Floats, probe_scores: Floats) -> dict[str, Any]:
    mixed, kinds = experiment.mixed, experiment.probes.kinds
    genres = np.array([experiment.recipe.genre_of_group[group] for group in mixed.groups.tolist()])
    by_genre = {genre: genres == genre for genre in sorted(set(genres.tolist()))}
    return {
        "genres": {
            genre: agreement(scores[rows], mixed.scores[rows], mixed.groups[rows])
            for genre, rows in by_genre.items()
        },
        "boilerplate_auc": _boilerplate_auc(experiment, scores, by_genre["whole_page"]),
        "rejected": {
            kind: float(1 - (probe_scores[kinds == kind] >= THRESHOLD).mean())
            for kind in dict.fromkeys(kinds.tolist())
        },
        "web": _web(experiment),
        "reasons": _reasons(experiment, scores < THRESHOLD),
    }


def _web(experiment: Experiment) -> dict[str, dict[str, Any]]:
    """The shipped models on the web passages that were set aside."""
    texts, offset = experiment.measuring, experiment.adjustment(experiment.mixed.rows[:, :0]).offset
    scores = shifted(cascaded(*experiment.shipped.scores(texts)), offset).clip(LOWEST, HIGHEST)
    return {
        kind: agreement(scores[rows], texts.scores[rows], texts.groups[rows])
        for kind, rows in ((kind, texts.kinds == kind) for kind in sorted({*texts.kinds.tolist()}))
    }


def _boilerplate_auc(experiment: Experiment, scores: Floats, pages: Flags) -> float:
    mixed = experiment.mixed
    lists = np.array([bool({"boilerplate", "salad"} & {*each.defects}) for each in mixed.examples])
    connected = mixed.scores >= GOOD
    both = pages & (connected | lists & (mixed.scores <= BAD))
    return float(roc_auc_score(connected[both], np.nan_to_num(scores[both])))


def _reasons(experiment: Experiment, rejected: Flags) -> dict[str, dict[str, int]]:
    """Counts over the rejected texts, which are the ones that get reasons."""
    tagged = defect_labels(experiment.mixed)[rejected] == 1
    named = [name_defects(row, DEFECTS) for row in experiment.held_out.defects[rejected].tolist()]
    said = np.array([[defect in names for defect in DEFECTS] for names in named])
    return {
        defect: {
            "tagged": int(own.sum()),
            "named": int(ours.sum()),
            "both": int((own & ours).sum()),
        }
        for defect, own, ours in zip(DEFECTS, tagged.T, said.T, strict=True)
    }
