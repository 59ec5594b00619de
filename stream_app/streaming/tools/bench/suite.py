"""Runs the measurements in turn, and words the results as Markdown."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from stream_app.documents import MessageReader
from stream_app.scoring.scorer import Scorer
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

    figures = {
        "Delivery": delivery,
        "Processes and threads": f"{rig.processes} and {threads}",
        "Bytes a message": f"{rig.mean_bytes:,.0f}",
        "Documents/s": f"{rate:,.0f}",
        "MB/s": f"{rate * rig.mean_bytes / 1e6:.1f}",
        "Resident MB": f"{resident / 1e6:.0f}",
        "Start-up s": f"{workers.start_seconds:.2f}",
        "CPU µs a message": f"{cost['cpu'] * 1e6:,.0f}",
        "CPU µs of scoring alone": f"{scoring * 1e6:,.0f}",
        "CPU µs of a bare aiokafka loop": f"{bare * 1e6:,.0f}",
        "Bare loops beyond scoring": f"{(cost['cpu'] - scoring) / bare:.2f}",
    }
    figures |= {f"Elapsed µs in {stage}": f"{cost[stage] * 1e6:,.0f}" for stage in STAGES}
    for load, measured in zip(_LOADS, delays, strict=True):
        for rank in (50, 99):
            figures[f"p{rank} ms at {load:.0%} load"] = f"{np.percentile(measured, rank):.0f}"
    if wanted_rate is not None:
        needed = max(1, math.ceil(wanted_rate * rig.processes / (PLANNED_LOAD * rate)))
        figures["Workers for --rate"] = f"{needed:,}"
        figures["Partitions for --rate"] = f"{2 * needed:,}"
    return table(["Figure", "Value"], figures.items())


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
