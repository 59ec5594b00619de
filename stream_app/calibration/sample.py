"""The scores and labels that a threshold is picked from."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from stream_app.calibration.labels import LABEL_FIELDS, find_label_field, good_or_bad, parse_label
from stream_app.calibration.thresholds import Scores
from stream_app.corpus.batches import ScoredBatch
from stream_app.documents import value_at
from stream_app.documents.files import fields_of
from stream_app.errors import ReadgateError


@dataclass(frozen=True, slots=True)
class Sample:
    """`good` and `bad` are the labelled part of `scores`; `labels` says how they were read."""

    scores: Scores
    good: Scores
    bad: Scores
    dead_letters: int
    labels: str


def collect(
    batches: Iterable[ScoredBatch], labelled: bool, field: str | None, good_from: float | None
) -> Sample:
    """The batches come from the lowest threshold, which rejects only what any would."""
    scores, labelled_scores = array("d"), array("d")
    labels = []
    dead_letters = 0
    for batch in batches:
        for record, verdict in zip(batch.records, batch.verdicts, strict=True):
            if verdict.route == "dead_letter":
                dead_letters += 1
                continue
            score = verdict.score if verdict.route == "readable" else None
            scores.append(-math.inf if score is None else score)
            if labelled and (field := field or find_label_field(fields_of(record), record.place)):
                label = parse_label(value_at(fields_of(record), field), record.place)
                if label is not None:
                    labels.append(label)
                    labelled_scores.append(scores[-1])
    if not scores:
        raise ReadgateError(f"there is no document to calibrate on ({dead_letters} dead letters)")
    if labelled and not labels:
        raise ReadgateError(
            f"no record has a label in {field or ', '.join(LABEL_FIELDS)}; "
            "name the field with --label-field, or use --keep-share, which needs no labels"
        )
    goods, reading = good_or_bad(labels, good_from)
    is_good, known = np.array(goods, dtype=bool), np.array(labelled_scores)
    return Sample(
        np.array(scores), known[is_good], known[~is_good], dead_letters, f"'{field}', {reading}"
    )
