"""`readgate calibrate`: the threshold that meets a goal on the user's own documents."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click
import numpy as np
import orjson

from stream_app.calibration.result import Calibration, Goal, calibration
from stream_app.calibration.sample import Sample, collect
from stream_app.cli.document_options import (
    document_options,
    encoding_option,
    file_type_option,
    files_argument,
)
from stream_app.cli.options import option
from stream_app.cli.scoring_options import scoring_options, threads_option
from stream_app.corpus.batches import score_records
from stream_app.documents import MessageReader, read_files
from stream_app.scoring.manifest import LOWEST_SCORE

if TYPE_CHECKING:
    from stream_app import Scorer

_DEFAULT_GOAL: tuple[Goal, float] = ("keep_good", 0.99)
_GOALS = {
    "keep_good": "keep {} of the good documents",
    "catch_bad": "catch {} of the bad documents",
    "keep_share": "keep {} of the documents",
}


class Share(click.ParamType):
    name = "share"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text = str(value).strip()
        try:
            share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            share = 0
        if not 0 < share < 1:
            self.fail(f"{value!r} is not a share above 0 and below 1, such as 0.99 or 99%.")
        return round(share, 12) or share


@click.command()
@files_argument
@option("--keep-good", type=Share(), help="Keep this share of the good. The default goal, at 99%.")
@option("--catch-bad", type=Share(), help="Catch this share of the bad.")
@option("--keep-share", type=Share(), help="Keep this share of everything. Needs no labels.")
@option("--label-field", metavar="PATH", help="Dotted path of the label, if its name is unusual.")
@option("--good-from", type=float, help="The lowest good label: 3 for ratings, 1 for 0 and 1.")
@option("--confidence", type=Share(), default=0.95, help="Of the intervals and the safe threshold.")
@option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@threads_option
@file_type_option
@encoding_option
@document_options
@scoring_options
def calibrate(
    files: tuple[str, ...],
    keep_good: float | None,
    catch_bad: float | None,
    keep_share: float | None,
    label_field: str | None,
    good_from: float | None,
    confidence: float,
    as_json: bool,
    threads: int,
    file_type: str | None,
    encoding: str | None,
    reader: MessageReader,
    load_scorer: Callable[..., "Scorer"],
) -> None:
    """Pick the threshold that meets one goal on a random sample of your documents."""
    shares: dict[Goal, float | None] = {
        "keep_good": keep_good,
        "catch_bad": catch_bad,
        "keep_share": keep_share,
    }
    goals = [(goal, share) for goal, share in shares.items() if share]
    if len(goals) > 1:
        raise click.UsageError("Give one goal: --keep-good, --catch-bad or --keep-share.")
    goal, share = goals[0] if goals else _DEFAULT_GOAL
    labelled = goal != "keep_share" or label_field is not None

    records = read_files(files, reader, file_type, encoding=encoding)
    scorer = load_scorer(threshold=LOWEST_SCORE)
    sample = collect(score_records(records, scorer, threads), labelled, label_field, good_from)
    result = calibration(sample, goal, share, confidence, scorer.version)
    click.echo(orjson.dumps(result) if as_json else _described(result, sample))
    if len(sample.good) and len(sample.bad) and np.median(sample.good) < np.median(sample.bad):
        click.echo(
            "Warning: the bad documents score above the good; are the labels reversed?", err=True
        )


def _described(result: Calibration, sample: Sample) -> str:
    sure = f"{result.confidence * 100:g}%"
    low, high = (f"{bound:.3f}" if bound else "unknown" for bound in result.interval)
    rows = {
        "Goal": _GOALS[result.goal].format(f"{result.share * 100:g}%"),
        "Threshold": f"{result.threshold:.3f}  ({sure} interval: {low} to {high})",
        "Safe threshold": _safe(result, sure),
    }
    rates = {
        "Good kept": result.good_kept,
        "Bad caught": result.bad_caught,
        "All kept": result.kept,
    }
    for name, rate in rates.items():
        if rate:
            rows[name] = (
                f"{rate.share:.1%}  ({rate.count:,} of {rate.total:,}; "
                f"{sure} interval: {rate.interval[0]:.1%} to {rate.interval[1]:.1%})"
            )
    if labels := len(sample.good) + len(sample.bad):
        rows["Labels"] = f"{labels:,}, from {sample.labels}"
    if result.dead_letters:
        rows["Left out"] = f"{result.dead_letters:,} dead letters"
    lines = [f"{name:15} {text}" for name, text in rows.items()]
    return "\n".join(
        [*lines, "", f"Use --threshold {result.threshold:.3f} with model {result.model}."]
    )


def _safe(result: Calibration, sure: str) -> str:
    if result.safe_threshold:
        return f"{result.safe_threshold:.3f}  ({sure} sure to meet the goal on new documents)"
    rate = {"keep_good": result.good_kept, "catch_bad": result.bad_caught}.get(result.goal)
    if (rate or result.kept).total >= result.documents_needed:
        return "none: too many documents are out of any threshold's reach"
    return f"none: {sure} confidence takes at least {result.documents_needed:,} such documents"
