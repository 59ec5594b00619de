"""A goal applied to a sample."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from stream_app.calibration.sample import Sample
from stream_app.calibration.thresholds import Rate, rate, threshold_to_catch, threshold_to_keep
from stream_app.errors import ReadgateError

Goal = Literal["keep_good", "catch_bad", "keep_share"]


@dataclass(frozen=True, slots=True)
class Calibration:
    """The rates are those of `threshold` on the sample; see `Estimate` for the bounds."""

    goal: Goal
    share: float
    confidence: float
    threshold: float
    interval: tuple[float | None, float | None]
    safe_threshold: float | None
    documents_needed: int
    kept: Rate
    good_kept: Rate | None
    bad_caught: Rate | None
    dead_letters: int
    model: str


def calibration(
    sample: Sample, goal: Goal, share: float, confidence: float, model: str
) -> Calibration:
    scores = {"keep_good": sample.good, "catch_bad": sample.bad, "keep_share": sample.scores}[goal]
    if not len(scores):
        kind = goal.partition("_")[2]
        raise ReadgateError(f"no document is labelled {kind} ({sample.labels})")
    pick = threshold_to_catch if goal == "catch_bad" else threshold_to_keep
    estimate = pick(scores, share, confidence)

    def share_of(outcomes: np.ndarray) -> Rate:
        return rate(int(outcomes.sum()), len(outcomes), confidence)

    return Calibration(
        goal,
        share,
        confidence,
        estimate.threshold,
        estimate.interval,
        estimate.safe,
        estimate.needed,
        kept=share_of(sample.scores >= estimate.threshold),
        good_kept=share_of(sample.good >= estimate.threshold) if len(sample.good) else None,
        bad_caught=share_of(sample.bad < estimate.threshold) if len(sample.bad) else None,
        dead_letters=sample.dead_letters,
        model=model,
    )
