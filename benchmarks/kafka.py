"""End to end on Apache Kafka: python -m benchmarks.kafka [FILE...]

Starts a broker on this machine, which shares its cores with the workers and the load generator.
"""

import asyncio
import math
import os
import platform
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import orjson
from aiokafka.partitioner import murmur2

from benchmarks.scoring import corpus, inputs
from model_export.evaluation import pages
from stream_app import Scorer
from stream_app.documents import Document, MessageReader
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.sender import Message, partition_of
from stream_app.streaming.kafka.topics import NewTopics
from stream_app.streaming.tools.bench import documents, suite
from stream_app.streaming.tools.bench.baselines import scoring_alone
from stream_app.streaming.tools.bench.latency import Latency, steady_load
from stream_app.streaming.tools.bench.rig import Rig
from stream_app.streaming.tools.bench.team import Setup, start_team
from stream_app.streaming.tools.bench.throughput import Throughput, backlog_for, measure_throughput
from stream_app.streaming.tools.brokers.apache import ApacheKafka
from stream_app.streaming.tools.publisher import open_publisher

SETUPS = [
    Setup(delivery, workers, threads)
    for delivery in ("at-least-once", "exactly-once")
    for workers, threads in ((1, 1), (1, 2), (2, 1))
]
_ONE_WORKER = [Setup("at-least-once"), Setup("exactly-once")]
_PARTS = ("setups", "inputs", "partitions", "large", "memory")
_BILLION_A_DAY = 1e9 / 86_400
_MEMORY_CHARACTERS = 400
_MANY_PARTITIONS = 128
_LARGE_BYTES, _LARGE_SECONDS, _BESIDE_LARGE_RATE = 10_000_000, 4, 200
# Deleted topics must free their disk space at once.
_BROKER_PROPERTIES = {"log.segment.delete.delay.ms": 0, "message.max.bytes": 2 * _LARGE_BYTES}


class Input(NamedTuple):
    name: str
    lines: list[bytes]
    clean: bool = False


async def memory_table(rig: Rig, count: int) -> str:
    """Documents are cut short, which keeps a million of them to about a minute."""
    reader = MessageReader()
    contents = (reader.read(value) for value in rig.values)
    values = [
        orjson.dumps({"id": content.id, "text": content.text[:_MEMORY_CHARACTERS]})
        for content in contents
        if isinstance(content, Document)
    ]
    short = replace(rig, values=values)
    rows = []
    async with short.backlog(count) as backlog, start_team(short, Setup(), backlog.topic) as team:
        for share in (0.01, 0.1, 0.25, 0.5, 0.75, 1.0):
            while (reading := await team.read()).documents < share * count:
                await asyncio.sleep(0.25)
            rows.append([f"{reading.documents:,.0f}", f"{reading.resident_bytes / 1e6:.0f}"])
    return suite.table([f"Documents of {_MEMORY_CHARACTERS} characters", "Resident MB"], rows)


async def drain(
    rig: Rig, scorer: Scorer, setups: Sequence[Setup], seconds: float
) -> list[Throughput]:
    scoring = scoring_alone(rig, MessageReader(), scorer, 0.5)
    async with rig.backlog(backlog_for(rig, Setup(), scoring, seconds)) as backlog:
        return [await measure_throughput(rig, setup, backlog, seconds) for setup in setups]


def inputs_table(rig: Rig, kinds: Sequence[Input], seconds: float) -> str:
    rows = []
    for name, lines, clean in kinds:
        environment = {**rig.environment, "READGATE_CLEAN": str(clean)}
        own = replace(rig, values=documents.first_messages(lines), environment=environment)
        (full,) = asyncio.run(drain(own, Scorer.load(clean=clean), [Setup()], seconds))
        figures = (
            *(own.mean_bytes, full.per_second, full.per_second * own.mean_bytes / 1e6),
            *(full.cpu_seconds * 1e6, full.resident_bytes / 1e6),
            suite.workers_for(_BILLION_A_DAY, full.per_second),
        )
        rows.append([name, *(f"{figure:,.0f}" for figure in figures)])
    heads = ["Input", "Mean bytes", "Documents/s", "MB/s", "CPU µs a message", "Resident MB"]
    return suite.table([*heads, "Workers for a billion a day"], rows)


def partitions_table(rig: Rig, scorer: Scorer, seconds: float) -> str:
    """The output topics have as many partitions as the input, and every message has a key."""
    wide = replace(rig, shape=NewTopics(_MANY_PARTITIONS))
    results = asyncio.run(drain(wide, scorer, _ONE_WORKER, seconds))
    rows = [
        [
            setup.delivery,
            f"{full.per_second:,.0f}",
            f"{full.cpu_seconds * 1e6:,.0f}",
            f"{results[0].per_second / full.per_second:.2f}",
        ]
        for setup, full in zip(_ONE_WORKER, results, strict=True)
    ]
    heads = [f"On {_MANY_PARTITIONS} partitions", "Documents/s", "CPU µs a message", "Times slower"]
    return suite.table(heads, rows)


async def large_table(rig: Rig, seconds: float) -> str:
    """The latency of the partitions that the large documents are not in."""
    prose = "\n".join(orjson.loads(value)["text"] for value in rig.values)
    value = orjson.dumps({"text": (prose * (_LARGE_BYTES // len(prose) + 1))[:_LARGE_BYTES]})
    key, partitions = b"large", rig.shape.partitions
    rounds = math.ceil(2 * seconds / _LARGE_SECONDS)

    async def publish_large(topic: str, count: int) -> None:
        async with open_publisher(rig.connection, topic) as publisher:
            for _ in range(count):
                sending = publisher.send([Message(topic, key, value, None, [])])
                await asyncio.gather(sending, asyncio.sleep(_LARGE_SECONDS))

    rows = []
    for setup in _ONE_WORKER:
        async with steady_load(rig, setup, _BESIDE_LARGE_RATE) as load:
            for count in (0, rounds):
                delays, _ = await asyncio.gather(
                    load.delays(_BESIDE_LARGE_RATE, max(1, count) * _LARGE_SECONDS),
                    publish_large(load.publisher.topic, count),
                )
                busy = partition_of(murmur2(key), partitions)
                others = [
                    ms
                    for own, ms in delays.items()
                    if partition_of(murmur2(own), partitions) != busy
                ]
                at = Latency.of(_BESIDE_LARGE_RATE, others)
                rows.append([setup.delivery, count, f"{at.p50_ms:.0f}", f"{at.p99_ms:.0f}"])
    return (
        f"Other partitions at {_BESIDE_LARGE_RATE} documents a second, while one gets "
        f"{_LARGE_BYTES / 1e6:.0f} MB of prose every {_LARGE_SECONDS} s.\n\n"
    ) + suite.table(["Delivery", "Large documents", "p50 ms", "p99 ms"], rows)


def setups_tables(
    rig: Rig, scorer: Scorer, setups: Sequence[Setup], seconds: float
) -> dict[str, str]:
    results = asyncio.run(suite.run_suite(rig, MessageReader(), scorer, setups, seconds, say))
    tables = suite.sections(results)
    spent = results.by_setup[0].throughput.cpu_seconds
    loops = (spent - results.scoring_alone) / results.bare_loop
    tables["throughput"] += f"\n\nOne worker costs scoring alone plus {loops:.2f} bare loops."
    return tables


def load_inputs(data: Path | None, files: Sequence[str], where: str | None) -> list[Input]:
    """The first is extracted text, which the other tables use."""
    if data is None:
        return [Input("Extracted text", corpus.lines(corpus.load(files, where)))]
    crawl = inputs.load(data)
    return [
        Input("Extracted text", corpus.lines(crawl.extracted)),
        Input("Whole-page text, `--clean`", corpus.lines(crawl.whole_pages), clean=True),
        Input("HTML", [orjson.dumps({"html": page}) for page in crawl.html]),
    ]


def say(progress: str) -> None:
    click.echo(progress, err=True)


@click.command()
@click.argument("files", nargs=-1)
@click.option("--where", metavar="FIELD=PATTERN", help="Only these rows of the files.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="In place of files, the data folder, which adds whole-page text and HTML.",
)
@click.option(
    "--page",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also fill the tables that this page marks as kafka-NAME.",
)
@click.option("--seconds", default=4.0, show_default=True, help="Length of each measurement.")
@click.option("--memory-documents", default=1_000_000, show_default=True, help="0 leaves it out.")
@click.option("--setups", default=len(SETUPS), show_default=True, help="Only the first so many.")
@click.option("--quick", is_flag=True, help="One worker with one thread, and no table of memory.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Only these tables.")
def main(
    files: tuple[str, ...],
    where: str | None,
    data: Path | None,
    page: Path | None,
    seconds: float,
    memory_documents: int,
    setups: int,
    quick: bool,
    only: tuple[str, ...],
) -> None:
    """Print Markdown tables. FILES hold extracted text; by default, Python's language reference."""
    scorer, kinds = Scorer.load(), load_inputs(data, files, where)
    chosen = _ONE_WORKER if quick else SETUPS[:setups]
    parts = {
        "setups": lambda: setups_tables(rig, scorer, chosen, seconds),
        "inputs": lambda: {"inputs": inputs_table(rig, kinds, seconds)},
        "partitions": lambda: {"partitions": partitions_table(rig, scorer, seconds)},
        "large": lambda: {"large": asyncio.run(large_table(rig, seconds))},
        "memory": lambda: {"memory": asyncio.run(memory_table(rig, memory_documents))},
    }
    if quick or not memory_documents:
        del parts["memory"]
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores, model {scorer.version}.\n")
    with ApacheKafka(properties=_BROKER_PROPERTIES) as kafka:
        values = documents.first_messages(kinds[0].lines)
        environment = {"READGATE_BROKERS": kafka.brokers}
        rig = Rig(Connection(kafka.brokers), environment, values, NewTopics(partitions=4))
        for part in (name for name in parts if name in only or not only):
            say(f"Measuring: {part}")
            for name, table in parts[part]().items():
                click.echo(f"{table}\n")
                if page and f"kafka-{name}" in pages.marked(text := page.read_text("utf-8")):
                    page.write_text(pages.fill(text, {f"kafka-{name}": table}), "utf-8")


if __name__ == "__main__":
    main()
