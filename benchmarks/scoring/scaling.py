"""How the command scales: with document size, threads and time; and how it starts."""

import itertools
import os
import statistics
import subprocess
import threading

import psutil

from benchmarks.scoring import corpus
from benchmarks.scoring.command import ENVIRONMENT, SCORE, Bench, CommandError, run
from benchmarks.scoring.tables import figure, spread, table

_SIZES = (200, 2_000, 20_000, 200_000, 2_000_000, 5_000_000)
_CHECKPOINTS = 10


def sizes(bench: Bench) -> str:
    """The same stream of text, cut into documents of each size."""
    stream = "\n".join(bench.texts)
    total = max(len(stream) * bench.passes // 2, _SIZES[-1])
    stream = (stream * (total // len(stream) + 1))[:total]
    rows, costs = [], {}
    for size in _SIZES:
        texts = corpus.cut(stream, size)
        seconds = [each.cpu for each in bench.work(texts, 1)]
        costs[size] = statistics.median(seconds) / len(texts)
        tenth = costs.get(size // 10)
        rates = [corpus.megabytes(texts) / each for each in seconds]
        ratio = figure(costs[size] / tenth) if tenth else ""
        rows.append([f"{size:,}", figure(costs[size] * 1e6), spread(rates), ratio])
    heading = ["Characters", "CPU µs a document", "MB a CPU second", "Times a tenth of the size"]
    return table("Document size", heading, rows)


def threads(bench: Bench) -> str:
    passes = 2 * bench.passes
    size = corpus.megabytes(bench.texts) * passes
    rates = {
        count: [size / each.wall for each in bench.work(bench.texts, passes, f"--threads={count}")]
        for count in (1, 2)
    }
    one = statistics.median(rates[1])
    rows = [
        [str(n), spread(rate), figure(statistics.median(rate) / one)] for n, rate in rates.items()
    ]
    return table("Threads", ["Threads", "MB a second, by the clock", "Times one thread"], rows)


def memory(bench: Bench, documents: int) -> str:
    """Documents go through a pipe, so that a million of them need no disk."""
    checkpoints = {max(documents * part // _CHECKPOINTS, 1) for part in range(1, _CHECKPOINTS + 1)}
    finished = threading.Event()
    pipe = subprocess.PIPE
    with subprocess.Popen([*SCORE, "-"], stdin=pipe, stdout=pipe, env=ENVIRONMENT) as process:

        def feed() -> None:
            with process.stdin as stdin:
                stdin.writelines(
                    itertools.islice(itertools.cycle(corpus.lines(bench.texts)), documents)
                )
                stdin.flush()
                finished.wait()  # The process must still be there for the last reading.

        threading.Thread(target=feed, daemon=True).start()
        rows = []
        try:
            for count, _ in enumerate(itertools.islice(process.stdout, documents), 1):
                if count in checkpoints:
                    use = psutil.Process(process.pid).memory_info()
                    mapped = getattr(use, "shared", None)
                    rows.append(
                        [
                            f"{count:,}",
                            figure(use.rss / 1e6),
                            figure(mapped / 1e6) if mapped else "",
                        ]
                    )
        finally:
            finished.set()
    if process.returncode:
        raise CommandError(f"readgate score ended with status {process.returncode}")
    return table("Memory", ["Documents", "Resident MB", "Of which mapped files, shared"], rows)


def start_up(bench: Bench) -> str:
    cached = [each.wall for each in bench.start_up()]
    first = [
        run(
            bench.folder / "one.jsonl", (), ENVIRONMENT | {"READGATE_CACHE_DIR": os.fspath(cache)}
        ).wall
        for cache in (bench.folder / f"cache-{repeat}" for repeat in range(bench.repeats))
    ]
    rows = [["First run, empty cache", spread(first)], ["Later runs", spread(cached)]]
    return table("Start-up", ["One document, start to exit", "Seconds"], rows)
