"""The command's memory and start-up, and what the largest records cost it."""

import orjson

from benchmarks.scoring import corpus
from benchmarks.scoring.command import Bench, clock_seconds, watched
from benchmarks.scoring.tables import figure, grid, spread
from stream_app.documents.message import DEFAULT_MAX_BYTES


def memory(bench: Bench, passes: int = 10) -> str:
    inputs, folder = bench.inputs, bench.folder
    every_language = [text for texts in inputs.languages.values() for text in texts]
    runs = [
        ("Extracted text", inputs.extracted, passes, "text", ()),
        ("Extracted text", inputs.extracted, 10 * passes, "text", ()),
        ("HTML", inputs.html, passes, "html", ()),
        (
            "All nine languages",
            every_language,
            2,
            "text",
            ("--languages", ",".join(inputs.languages)),
        ),
    ]
    rows = []
    for kind, texts, times, field, options in runs:
        if texts:
            run = watched(corpus.write(folder / "memory.jsonl", texts, times, field), *options)
            rows.append([kind, f"{len(texts) * times:,}", figure(run.peak_megabytes)])
    return grid(["Input", "Documents", "Peak resident MB"], rows)


def start_up(bench: Bench) -> str:
    path = corpus.write(bench.folder / "one.jsonl", bench.inputs.extracted[:1])
    usual = [clock_seconds(path) for _ in range(bench.rounds + 1)][1:]
    first = clock_seconds(path, cache=bench.folder / "cache")
    rows = [["The first run, with an empty cache", figure(first)], ["Later runs", spread(usual)]]
    return grid(["One document, from start to exit", "Seconds"], rows)


def largest_record(unit: str, opening: str = "", field: str = "text") -> bytes:
    """`unit` repeated up to the default size limit."""
    room = DEFAULT_MAX_BYTES - len(orjson.dumps({field: opening}))
    return orjson.dumps({field: opening + unit * (room // len(orjson.dumps(unit)[1:-1]))})


def largest(bench: Bench) -> str:
    # One character past U+FFFF makes Python keep four bytes for each.
    prose = "\n".join(bench.inputs.extracted).encode("ascii", "ignore").decode()
    units = {
        "Prose": (prose, ""),
        "Prose, and one emoji": (prose, "😀 "),
        "Short lines of figures": ("1,2,3,a\n", ""),
    }
    path, rows = bench.folder / "largest.jsonl", []
    for name, (unit, opening) in units.items():
        path.write_bytes(largest_record(unit, opening))
        seconds, peak, verdict = watched(path)
        outcome = "scored" if verdict["score"] else f"`{verdict['reasons'][0]}`"
        rows.append([name, outcome, figure(seconds), figure(peak)])
    heading = [f"A record of {DEFAULT_MAX_BYTES >> 20} MiB", "Outcome", "CPU seconds", "Peak MB"]
    return grid(heading, rows)
