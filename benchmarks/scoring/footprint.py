"""The time and memory of the real `readgate score` command, start-up included."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import orjson

from benchmarks.inputs import EXTRACTED, HTML, PACKS, Inputs, write
from benchmarks.tables import figure
from stream_app.streaming.tools.bench.rig import without_settings
from stream_app.streaming.tools.bench.suite import table

# A child inherits its parent's peak memory, so a small process stands between the two.
_WATCHER = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
use = resource.getrusage(resource.RUSAGE_CHILDREN)
print(use.ru_utime + use.ru_stime, use.ru_maxrss, file=sys.stderr)
sys.exit(status)"""
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def watched(path: Path, *options: str, **variables: str) -> tuple[float, float, dict]:
    """The result is the CPU seconds, the peak of resident megabytes, and the first verdict."""
    command = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "stream_app", "score"]
    environment = without_settings() | variables
    result = subprocess.run([*command, *options, path], capture_output=True, env=environment)
    if result.returncode and b"Error: every record is a dead letter" not in result.stderr:
        raise click.ClickException(result.stderr.decode())
    seconds, peak = map(float, result.stderr.split()[-2:])
    return seconds, peak * _PEAK_UNIT / 1e6, orjson.loads(result.stdout.partition(b"\n")[0])


def footprint(inputs: Inputs, rounds: int, path: Path) -> str:
    def measure(options: list[str], is_first: bool) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as empty:
            began = time.perf_counter()
            _, peak, _ = watched(
                path, *options, **{"READGATE_CACHE_DIR": empty} if is_first else {}
            )
            return time.perf_counter() - began, peak

    every_language = [text for code in ("en", *PACKS) for text in inputs.get(code, ())]
    rows = []
    for kind, options, texts in (
        ("The first run, with an empty cache", [], inputs[EXTRACTED][:1]),
        ("Later runs", [], inputs[EXTRACTED][:1]),
        (EXTRACTED, [], inputs[EXTRACTED] * 10),
        (EXTRACTED, [], inputs[EXTRACTED] * 100),
        (HTML, ["--clean"], inputs.get(HTML, []) * 5),
        ("Every language", ["--languages", "all"], every_language),
    ):
        if texts:
            write(path, kind, texts)
            runs = [measure(options, is_first=not rows) for _ in range(rounds)]
            medians = map(figure, map(statistics.median, zip(*runs, strict=True)))
            rows.append([" ".join([kind, *options]), f"{len(texts):,}", *medians])
    return table(["Input", "Documents", "Seconds", "Peak resident MB"], rows)
