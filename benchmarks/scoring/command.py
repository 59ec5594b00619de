"""Times the real `readgate score` command, in a process of its own."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.scoring import corpus

SCORE = (sys.executable, "-m", "stream_app", "score")
# The user's own settings must not change what is measured.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("READGATE_") or name == "READGATE_CACHE_DIR"
}


class Seconds(NamedTuple):
    cpu: float
    wall: float


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class Bench:
    """What every part of the benchmark shares."""

    texts: list[str]
    repeats: int
    passes: int
    folder: Path

    def start_up(self, *options: str) -> list[Seconds]:
        """Runs on one short document, after one that fills the caches."""
        path = corpus.write(self.folder / "one.jsonl", ["The benchmark starts with one sentence."])
        return [run(path, options) for _ in range(self.repeats + 1)][1:]

    def work(self, texts: Sequence[str], passes: int, *options: str) -> list[Seconds]:
        """Each repeat's time, less the median start-up."""
        start_up = self.start_up(*options)
        cpu, wall = (statistics.median(column) for column in zip(*start_up, strict=True))
        path = corpus.write(self.folder / "input.jsonl", texts, passes)
        runs = [run(path, options) for _ in range(self.repeats)]
        net = [Seconds(each.cpu - cpu, each.wall - wall) for each in runs]
        if min(min(each) for each in net) <= 0:
            raise CommandError("the work is lost in the start-up time; raise --passes")
        return net


def run(path: Path, options: Sequence[str], environment: dict[str, str] = ENVIRONMENT) -> Seconds:
    cpu, wall = _children_cpu(), time.perf_counter()
    result = subprocess.run(
        [*SCORE, *options, path], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment
    )
    if result.returncode:
        raise CommandError(result.stderr.decode().strip().rpartition("\n")[2])
    return Seconds(_children_cpu() - cpu, time.perf_counter() - wall)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
