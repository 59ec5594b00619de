"""readgate beside the other filters and extractors, on each kind of input."""

import functools
import math
import statistics
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.scoring import turns
from benchmarks.scoring.accuracy import word_f
from benchmarks.scoring.command import Bench
from benchmarks.scoring.peers import DATATROVE, FASTTEXT, KENLM, RESILIPARSE, TRAFILATURA, Ask
from benchmarks.scoring.plot import Point, plot
from benchmarks.scoring.tables import figure, grid, spread
from benchmarks.scoring.turns import Entry, Work, documents_a_second, megabytes_a_second
from stream_app import ReadgateError, Scorer

EXTRACTED, LONG, WHOLE, HTML = "Extracted text", "Long extracted text", "Whole-page text", "HTML"
OURS, CLEAN, COHERENCE = "readgate", "readgate --clean", "readgate --coherence"
FULL = "readgate --profile full"
_OPTIONS = {
    OURS: {},
    CLEAN: {"clean": True},
    COHERENCE: {"coherence": True},
    FULL: {"profile": "full"},
}
# In the order of their turns. A fast filter reads the documents several times in a turn, and a
# slow one reads another part of them in each round.
_ENTRIES = {
    (EXTRACTED, FASTTEXT): {"passes": 6},
    (EXTRACTED, OURS): {"passes": 6},
    (EXTRACTED, DATATROVE): {"parts": 5},
    (EXTRACTED, COHERENCE): {"passes": 2},
    (EXTRACTED, KENLM): {},
    (EXTRACTED, FULL): {"parts": 100},
    (LONG, FASTTEXT): {"passes": 2},
    (LONG, OURS): {"passes": 2},
    (WHOLE, FASTTEXT): {"passes": 3},
    (WHOLE, OURS): {"passes": 3},
    (WHOLE, CLEAN): {"passes": 3},
    (HTML, TRAFILATURA): {"field": "html"},
    (HTML, OURS): {"field": "html", "passes": 2},
    (HTML, RESILIPARSE): {"field": "html", "passes": 2},
    (HTML, CLEAN): {"field": "html", "passes": 2},
}
# The input, a filter, and the filter that it is compared with.
_RATIOS = (
    (HTML, OURS, TRAFILATURA),
    (HTML, OURS, RESILIPARSE),
    (HTML, CLEAN, TRAFILATURA),
    (HTML, CLEAN, RESILIPARSE),
    (EXTRACTED, OURS, DATATROVE),
    (EXTRACTED, OURS, FASTTEXT),
    (LONG, OURS, FASTTEXT),
    (WHOLE, OURS, FASTTEXT),
    (WHOLE, OURS, CLEAN),
    (EXTRACTED, COHERENCE, DATATROVE),
)
_BILLION_A_DAY = 1e9 / 86_400
_BUSY = 0.7  # the share of a core that a sizing counts on

Results = Mapping[tuple[str, str], list[Work]]


def compare(
    bench: Bench, ask: Ask, peers_accuracy: dict[str, float], images: Path
) -> dict[str, str]:
    inputs, scorers = bench.inputs, _scorers()
    documents = {
        EXTRACTED: inputs.extracted,
        LONG: inputs.long_extracted,
        WHOLE: inputs.whole_pages,
        HTML: inputs.html,
    }
    documents = {kind: texts for kind, texts in documents.items() if texts}

    def runner(kind: str, name: str) -> turns.Filter:
        if name not in scorers:
            return functools.partial(ask, "seconds", name)
        return turns.readgate(scorers[name], emit_text=kind == HTML or name == CLEAN)

    entries = {
        (kind, name): Entry(
            runner(kind, name), turns.loads(bench.folder / kind, documents[kind], **shape)
        )
        for (kind, name), shape in _ENTRIES.items()
        if kind in documents and (name in scorers or name not in _OPTIONS)
    }
    results = turns.race(entries, bench.rounds)
    accuracy = peers_accuracy and {
        (kind, name): _our_accuracy(bench, kind, scorers[name])
        if name in scorers
        else peers_accuracy[name]
        for kind, name in results
        if kind in (EXTRACTED, HTML)
    }
    if accuracy:
        _draw(results, accuracy, images)
    return {
        "ratios": ratios_table(results),
        "rates": _rates_table(results, accuracy),
        "sizing": sizing_table(results),
        "inputs": _inputs_table(documents),
    }


def _scorers() -> dict[str, Scorer]:
    scorers = {}
    for name, options in _OPTIONS.items():
        try:
            scorers[name] = Scorer.load(**options)
        except ReadgateError as error:
            if name != FULL:
                raise
            print(f"Leaving out {name}: {error}", file=sys.stderr)
    return scorers


def _our_accuracy(bench: Bench, kind: str, scorer: Scorer) -> float:
    if kind == EXTRACTED:
        return scorer.manifest.metrics[scorer.options.profile]["pearson"]
    verdicts = scorer.score_records([{"html": page} for page in bench.inputs.html])
    return word_f([verdict.text or "" for verdict in verdicts], bench.inputs.gold)


def ratios_table(results: Results) -> str:
    rows = [
        [kind, name, other, spread(turns.times_as_fast(results[kind, name], results[kind, other]))]
        for kind, name, other in _RATIOS
        if (kind, name) in results
    ]
    return grid(["Input", "Filter", "Against", "Times as fast"], rows)


def _rates_table(results: Results, accuracy: Mapping[tuple[str, str], float]) -> str:
    rows = [
        [
            kind,
            name,
            spread(megabytes_a_second(work)),
            figure(statistics.median(documents_a_second(work))),
            f"{'F' if kind == HTML else 'r'} = {accuracy[kind, name]:.3f}"
            if (kind, name) in accuracy
            else "",
        ]
        for (kind, name), work in results.items()
    ]
    return grid(["Input", "Filter", "MB a CPU second", "Documents a CPU second", "Accuracy"], rows)


def sizing_table(results: Results) -> str:
    rows = []
    for (kind, name), work in results.items():
        if name in (OURS, CLEAN):
            cores = _BILLION_A_DAY / statistics.median(documents_a_second(work)) / _BUSY
            taken_in = _BILLION_A_DAY * work[0].load.megabytes / work[0].load.documents
            rows.append([kind, name, f"{math.ceil(cores):,}", figure(taken_in)])
    return grid(["Input", "Filter", f"Cores, {_BUSY:.0%} busy", "MB a second coming in"], rows)


def _inputs_table(documents: Mapping[str, Sequence[str]]) -> str:
    rows = [
        [kind, f"{len(texts):,}", figure(statistics.fmean(len(t.encode()) for t in texts) / 1e3)]
        for kind, texts in documents.items()
    ]
    return grid(["Input", "Documents", "Mean KB"], rows)


def _draw(results: Results, accuracy: Mapping[tuple[str, str], float], images: Path) -> None:
    def points(wanted: str, rates: turns.Rates) -> list[Point]:
        return [
            Point(name, name in _OPTIONS, rates(results[kind, name]), value)
            for (kind, name), value in accuracy.items()
            if kind == wanted
        ]

    plot(
        points(EXTRACTED, megabytes_a_second),
        ("MB of text a CPU second", "Pearson r with the labels"),
        images / "accuracy-throughput.png",
    )
    plot(
        points(HTML, documents_a_second),
        ("HTML pages a CPU second", "F against the gold main text"),
        images / "extraction-throughput.png",
    )
