"""Runs the measurements in turn, and words the results as Markdown."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from stream_app import Scorer
from stream_app.documents import MessageReader
from stream_app.streaming.tools.bench.measuring import (
    bare_loop,
    full_load,
    latencies,
    scoring_alone,
)
from stream_app.streaming.tools.bench.rig import Rig
from stream_app.streaming.worker.metrics import STAGES

# What is left over catches up after an outage or a rebalance.
PLANNED_LOAD = 0.7
_LOADS = (0.05, 0.5)
_MAX_BACKLOG_BYTES = 2 << 30


async def run_suite(
    rig: Rig,
    reader: MessageReader,
    scorer: Scorer,
    seconds: float,
    wanted_rate: float | None,
    say: Callable[[str], None],
) -> str:
    delivery, threads = rig.environment["READGATE_DELIVERY"], rig.environment["READGATE_THREADS"]
    say("Scoring without Kafka")
    scoring = scoring_alone(rig, reader, scorer, seconds / 2)
    # This is enough for `seconds` at the speed of scoring alone, and for the workers to settle.
    count = int((seconds + 2) * rig.processes * int(threads) / scoring) + 2000
    count = min(count, int(_MAX_BACKLOG_BYTES / rig.mean_bytes))
    say(f"Publishing {count:,} documents, {count * rig.mean_bytes / 1e6:,.0f} MB")
    async with rig.topics(1) as (topic,):
        await rig.fill(topic, count)
        say("Forwarding without scoring")
        await bare_loop(rig, topic, min(count, int(seconds * 2000)))  # It warms up the broker.
        bare = await bare_loop(rig, topic, min(count, int(seconds * 8000)))
        say(f"{delivery}, workers: {rig.processes}, threads: {threads}")
        async with rig.workers(topic) as workers:
            cost, resident = await full_load(workers, count, seconds)
    rate = 1 / cost["time"]
    delays = await latencies(rig, [load * rate for load in _LOADS], seconds)

    setup = {"Delivery": delivery, "Workers": rig.processes, "Threads": threads}
    throughput = {
        "Documents/s": f"{rate:,.0f}",
        "MB/s": f"{rate * rig.mean_bytes / 1e6:.1f}",
        "CPU µs a message": _micro(cost["cpu"]),
        "Resident MB": f"{resident / 1e6:.0f}",
        "Start-up s": f"{workers.start_seconds:.2f}",
    }
    steady = [
        [*setup.values(), f"{load:.0%}", f"{load * rate:,.0f}"]
        + [f"{delay:.0f}" for delay in np.percentile(measured, [50, 99])]
        for load, measured in zip(_LOADS, delays, strict=True)
    ]
    stages = {f"{stage} µs": _micro(cost[stage]) for stage in STAGES}
    sections = [
        f"Messages of {rig.mean_bytes:,.0f} bytes on average. CPU µs a message: scoring alone "
        f"{_micro(scoring)}, a bare aiokafka loop {_micro(bare)}. "
        f"A worker costs scoring alone plus {(cost['cpu'] - scoring) / bare:.2f} bare loops.",
        table([*setup, *throughput], [[*setup.values(), *throughput.values()]]),
        table([*setup, "Load", "Documents/s", "p50 ms", "p99 ms"], steady),
        "Elapsed time a message in each stage, at full load. Stages overlap.",
        table([*setup, *stages], [[*setup.values(), *stages.values()]]),
    ]
    if wanted_rate is not None:
        needed = max(1, math.ceil(wanted_rate * rig.processes / (PLANNED_LOAD * rate)))
        sections.append(
            f"For {wanted_rate:,.0f} documents a second at {PLANNED_LOAD:.0%} load: "
            f"{needed:,} workers with --threads {threads}, "
            f"and {2 * needed:,} input partitions, which lets their number double."
        )
    return "\n\n".join(sections)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}"
