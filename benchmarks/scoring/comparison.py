"""Our profiles beside the peers: throughput and accuracy."""

import functools
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.scoring import corpus, shipped
from benchmarks.scoring.command import Bench, CommandError
from benchmarks.scoring.peers import NAMES, run_peers
from benchmarks.scoring.tables import figure, spread, table
from benchmarks.scoring.training import Rows
from model_export.data.labelled import read_passages
from stream_app import Scorer
from stream_app.scoring.manifest import LOWEST_SCORE


class Result(NamedTuple):
    name: str
    is_ours: bool
    megabytes: float
    rates: list[float]
    accuracy: float | None


class Variant(NamedTuple):
    """`share` is the part of the default's input that it gets, to keep slow ones short."""

    options: tuple[str, ...]
    profile: str
    share: float


_VARIANTS = {
    "readgate": Variant((), "fast", 1),
    "readgate --coherence": Variant(("--coherence",), "fast", 0.5),
    "readgate --engine kenlm": Variant(("--engine=kenlm",), "fast", 0.1),
    "readgate --profile full": Variant(("--profile=full",), "full", 0.001),
}
_FEWEST_DOCUMENTS = 20


def compare(
    bench: Bench, labels: Path | None, labelled: Rows, peers_environment: Path
) -> list[Result]:
    results = [_ours(bench, name, variant, labels) for name, variant in _VARIANTS.items()]
    truth = [row["label"] for row in labelled if row["measured"]]
    size = corpus.megabytes(bench.texts)
    measured = run_peers(bench, labelled, shipped.base_model(), peers_environment)
    for name, peer in measured.items():
        accuracy = statistics.correlation(peer["predictions"], truth) if truth else None
        rates = [size / seconds for seconds in peer["seconds"]]
        results.append(Result(NAMES[name], False, size, rates, accuracy))
    return [result for result in results if result]


def _ours(bench: Bench, name: str, variant: Variant, labels: Path | None) -> Result | None:
    print(f"Measuring {name}", file=sys.stderr)
    passes = bench.passes * variant.share
    stride = min(round(1 / passes), len(bench.texts) // _FEWEST_DOCUMENTS)
    texts, passes = bench.texts[:: max(stride, 1)], max(round(passes), 1)
    try:
        runs = bench.work(texts, passes, "--threads=1", *variant.options)
    except CommandError as error:
        if not variant.options:
            raise
        print(f"Left out, {name}: {error}\n")
        return None
    size = corpus.megabytes(texts) * passes
    accuracy = _accuracy(variant.profile, labels) if labels else None
    return Result(name, True, size, [size / each.cpu for each in runs], accuracy)


@functools.cache
def _accuracy(profile: str, labels: Path) -> float:
    if (known := shipped.cross_validated_accuracy(profile, labels)) is not None:
        return known
    passages = read_passages([labels])
    verdicts = Scorer.load(profile=profile).score_batch([passage.text for passage in passages])
    scores = [verdict.score or LOWEST_SCORE for verdict in verdicts]
    return statistics.correlation(scores, [passage.readability for passage in passages])


def comparison_table(results: list[Result], labels: Path | None, same_data: bool) -> str:
    base = next(statistics.median(r.rates) for r in results if r.name == NAMES["datatrove"])
    rows = [
        [
            result.name,
            spread(result.rates),
            figure(statistics.median(result.rates) / base),
            "" if result.accuracy is None else f"{result.accuracy:.2f}",
            figure(result.megabytes),
        ]
        for result in results
    ]
    heading = ["Filter", "MB a CPU second", "Times datatrove", "Pearson r", "MB a run"]
    note = ""
    if labels and shipped.cross_validated_accuracy("fast", labels) is not None:
        note = "For fastText and readgate, r is from grouped cross-validation."
    elif labels:
        note = (
            "For fastText, r is from grouped cross-validation. For readgate it is the shipped "
            "model's, which is fair only if that model was trained on none of these texts."
        )
    if same_data:
        note += " Both learn from the same examples, with the same weights and folds."
    elif labels:
        note += " fastText learns from these labels alone, and readgate from more."
    return table("Beside other filters", heading, rows, note)
