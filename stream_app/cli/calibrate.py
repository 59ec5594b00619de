"""`readgate calibrate`: the threshold that meets a goal on the user's documents."""

from typing import Any

import click
import numpy as np
import orjson

from stream_app.calibration.sample import Sample, collect
from stream_app.cli.document_options import document_options, file_options
from stream_app.cli.options import option
from stream_app.cli.scoring_options import LoadScorer, scoring_options, threads_option
from stream_app.corpus.batches import score_records
from stream_app.documents import MessageReader
from stream_app.documents.files import Source, read_sources
from stream_app.scoring.manifest import LOWEST_SCORE

_GOALS = {
    "keep_good": "keep {} of the good documents",
    "catch_bad": "catch {} of the bad documents",
    "keep_share": "keep {} of the documents",
}
_RATES = {"good_kept": "Good kept", "bad_caught": "Bad caught", "kept": "All kept"}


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
@option("--keep-good", type=Share(), help="Keep this share of the good. The default goal, at 99%.")
@option("--catch-bad", type=Share(), help="Catch this share of the bad.")
@option("--keep-share", type=Share(), help="Keep this share of everything. Needs no labels.")
@option("--label-field", metavar="PATH", help="Dotted path of the label, if its name is unusual.")
@option("--good-from", type=float, help="The lowest good label: 3 for ratings, 1 for 0 and 1.")
@option("--confidence", type=Share(), default=0.95, help="Of the intervals and the safe threshold.")
@option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@threads_option
@file_options()
@document_options
@scoring_options
def calibrate(
    label_field: str | None,
    good_from: float | None,
    confidence: float,
    as_json: bool,
    threads: int,
    sources: list[Source],
    reader: MessageReader,
    load_scorer: LoadScorer,
    **shares: float | None,
) -> None:
    """Pick the threshold that meets one goal on a random sample of your documents."""
    goals = [(goal, share) for goal, share in shares.items() if share]
    if len(goals) > 1:
        raise click.UsageError("Give one goal: --keep-good, --catch-bad or --keep-share.")
    goal, share = goals[0] if goals else ("keep_good", 0.99)
    scorer = load_scorer(threshold=LOWEST_SCORE)
    batches = score_records(read_sources(sources, reader), scorer, threads)
    sample = collect(batches, goal != "keep_share" or bool(label_field), label_field, good_from)
    result = sample.calibrated(goal, share, confidence) | {"model": scorer.version}
    click.echo(orjson.dumps(result) if as_json else _described(result, sample))
    if len(sample.good) and len(sample.bad) and np.median(sample.good) < np.median(sample.bad):
        warning = "Warning: the bad documents score above the good; are the labels reversed?"
        click.echo(warning, err=True)


def _described(result: dict[str, Any], sample: Sample) -> str:
    sure, threshold = f"{result['confidence'] * 100:g}%", f"{result['threshold']:.3f}"
    low, high = (f"{bound:.3f}" if bound else "unknown" for bound in result["interval"])
    needed = result["documents_needed"]
    if result["safe_threshold"]:
        safe = f"{result['safe_threshold']:.3f}  ({sure} sure to meet the goal on new documents)"
    elif len(sample.scores_for(result["goal"])) >= needed:
        safe = "none: too many documents are out of any threshold's reach"
    else:
        safe = f"none: {sure} confidence takes at least {needed:,} such documents"
    rows = {
        "Goal": _GOALS[result["goal"]].format(f"{result['share'] * 100:g}%"),
        "Threshold": f"{threshold}  ({sure} interval: {low} to {high})",
        "Safe threshold": safe,
    }
    for key, name in _RATES.items():
        if rate := result[key]:
            rows[name] = (
                f"{rate.share:.1%}  ({rate.count:,} of {rate.total:,}; "
                f"{sure} interval: {rate.interval[0]:.1%} to {rate.interval[1]:.1%})"
            )
    if labels := len(sample.good) + len(sample.bad):
        rows["Labels"] = f"{labels:,}, from {sample.labels}"
    if sample.dead_letters:
        rows["Left out"] = f"{sample.dead_letters:,} dead letters"
    lines = [f"{name:15} {text}" for name, text in rows.items()]
    return "\n".join([*lines, "", f"Use --threshold {threshold} with model {result['model']}."])
