"""Runs the measurements for some setups, and words the results as Markdown."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from stream_app import Scorer
from stream_app.documents import MessageReader
from stream_app.streaming.tools.bench.baselines import bare_loop, scoring_alone
from stream_app.streaming.tools.bench.latency import Latency, measure_latency
from stream_app.streaming.tools.bench.rig import Rig
from stream_app.streaming.tools.bench.team import Setup
from stream_app.streaming.tools.bench.throughput import Throughput, backlog_for, measure_throughput

_LOADS = (0.05, 0.5)
# What is left over catches up after an outage or a rebalance.
_PLANNED_LOAD = 0.7


@dataclass(frozen=True)
class Result:
    setup: Setup
    throughput: Throughput
    latencies: list[Latency]


@dataclass(frozen=True)
class Results:
    """The baselines are CPU seconds a message."""

    mean_bytes: float
    scoring_alone: float
    bare_loop: float
    by_setup: list[Result]


async def run_suite(
    rig: Rig,
    reader: MessageReader,
    scorer: Scorer,
    setups: Sequence[Setup],
    seconds: float,
    say: Callable[[str], None],
) -> Results:
    say("Scoring without Kafka")
    scoring = scoring_alone(rig, reader, scorer, seconds / 2)
    count = max(backlog_for(rig, setup, scoring, seconds) for setup in setups)
    say(f"Publishing {count:,} documents, {count * rig.mean_bytes / 1e6:,.0f} MB")
    results = []
    async with rig.backlog(count) as backlog:
        say("Forwarding without scoring")
        # The first pass warms up the broker.
        await bare_loop(rig, backlog, int(seconds * 2000))
        bare = await bare_loop(rig, backlog, int(seconds * 8000))
        for setup in setups:
            say(f"{setup.delivery}, workers: {setup.workers}, threads: {setup.threads}")
            throughput = await measure_throughput(rig, setup, backlog, seconds)
            rates = [load * throughput.per_second for load in _LOADS]
            results.append(
                Result(setup, throughput, await measure_latency(rig, setup, rates, seconds))
            )
    return Results(rig.mean_bytes, scoring, bare, results)


def markdown(results: Results) -> str:
    return "\n\n".join(sections(results).values())


def sections(results: Results) -> dict[str, str]:
    throughputs, latencies, stages = [], [], []
    for result in results.by_setup:
        setup, full = result.setup, result.throughput
        names = [setup.delivery, setup.workers, setup.threads]
        throughputs.append(
            [
                *names,
                f"{full.per_second:,.0f}",
                f"{full.per_second * results.mean_bytes / 1e6:.1f}",
                _micro(full.cpu_seconds),
                f"{full.resident_bytes / 1e6:.0f}",
                f"{full.start_seconds:.2f}",
            ]
        )
        latencies += [
            [*names, f"{load:.0%}", f"{at.per_second:,.0f}", f"{at.p50_ms:.0f}", f"{at.p99_ms:.0f}"]
            for load, at in zip(_LOADS, result.latencies, strict=True)
        ]
        stages.append([*names, *map(_micro, full.stage_seconds.values())])
    heads = ["Delivery", "Workers", "Threads"]
    sizes = ["Documents/s", "MB/s", "CPU µs a message", "Resident MB", "Start-up s"]
    stage_names = [f"{stage} µs" for stage in results.by_setup[0].throughput.stage_seconds]
    baselines = (
        f"Messages of {results.mean_bytes:,.0f} bytes on average. CPU µs a message: scoring alone "
        f"{_micro(results.scoring_alone)}, a bare aiokafka loop {_micro(results.bare_loop)}."
    )
    return {
        "throughput": f"{baselines}\n\n{table([*heads, *sizes], throughputs)}",
        "latency": table([*heads, "Load", "Documents/s", "p50 ms", "p99 ms"], latencies),
        "stages": "Elapsed time a message in each stage, at full load. Stages overlap.\n\n"
        + table([*heads, *stage_names], stages),
    }


def workers_for(per_second: float, one_worker: float) -> int:
    return max(1, math.ceil(per_second / (_PLANNED_LOAD * one_worker)))


def sizing(result: Result, per_second: float) -> str:
    workers = workers_for(per_second, result.throughput.per_second / result.setup.workers)
    return (
        f"For {per_second:,.0f} documents a second at {_PLANNED_LOAD:.0%} load: "
        f"{workers:,} workers with --threads {result.setup.threads}, "
        f"and {2 * workers:,} input partitions, which lets their number double."
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _micro(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}"
