"""End to end on Apache Kafka: python -m benchmarks.kafka [FILE...]

Starts a broker on this machine, which shares its cores with the workers and the load generator.
"""

import asyncio
import os
import platform
from dataclasses import replace

import click
import orjson

from benchmarks.scoring import corpus
from stream_app import Scorer
from stream_app.documents import Document, MessageReader
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.topics import NewTopics
from stream_app.streaming.tools.bench import documents, suite
from stream_app.streaming.tools.bench.rig import Rig
from stream_app.streaming.tools.bench.team import Setup, start_team
from stream_app.streaming.tools.brokers.apache import ApacheKafka

SETUPS = [
    Setup(delivery, workers, threads)
    for delivery in ("at-least-once", "exactly-once")
    for workers, threads in ((1, 1), (1, 2), (2, 1))
]
_MEMORY_CHARACTERS = 400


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


def against_target(results: suite.Results) -> str:
    spent = results.by_setup[0].throughput.cpu_seconds
    bare_loops = (spent - results.scoring_alone) / results.bare_loop
    return f"One worker's CPU a message is scoring alone plus {bare_loops:.2f} bare loops."


@click.command()
@click.argument("files", nargs=-1)
@click.option("--where", metavar="FIELD=PATTERN", help="Only these rows of the files.")
@click.option("--seconds", default=4.0, show_default=True, help="Length of each measurement.")
@click.option("--memory-documents", default=1_000_000, show_default=True, help="0 leaves it out.")
@click.option("--setups", default=len(SETUPS), show_default=True, help="Only the first so many.")
def main(
    files: tuple[str, ...], where: str | None, seconds: float, memory_documents: int, setups: int
) -> None:
    """Print Markdown tables. Without files, the text is Python's language reference."""
    reader, scorer = MessageReader(), Scorer.load()
    values = documents.first_messages(corpus.lines(corpus.load(files, where)))

    def say(progress: str) -> None:
        click.echo(progress, err=True)

    click.echo(f"{platform.platform()}, {os.cpu_count()} cores, model {scorer.version}.\n")
    # Deleted topics must free their disk space at once.
    with ApacheKafka(properties={"log.segment.delete.delay.ms": 0}) as kafka:
        environment = {"READGATE_BROKERS": kafka.brokers}
        rig = Rig(Connection(kafka.brokers), environment, values, NewTopics(partitions=4))
        results = asyncio.run(suite.run_suite(rig, reader, scorer, SETUPS[:setups], seconds, say))
        click.echo(f"{suite.markdown(results)}\n\n{against_target(results)}\n")
        click.echo(suite.sizing(results.by_setup[0], 1e9 / 86_400) + " That is a billion a day.\n")
        if memory_documents:
            say("Memory")
            click.echo(asyncio.run(memory_table(rig, memory_documents)))


if __name__ == "__main__":
    main()
