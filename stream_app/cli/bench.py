"""`readgate bench`: throughput, latency and sizing on the operator's own cluster."""

import asyncio
import signal
from typing import TYPE_CHECKING

import click

from stream_app.cli.document_options import document_options, file_options
from stream_app.cli.kafka_options import (
    compression_option,
    delivery_option,
    new_topic_options,
    reading_connection_options,
)
from stream_app.cli.options import Number, option
from stream_app.cli.scoring_options import LoadScorer, scoring_options, threads_option
from stream_app.documents import MessageReader
from stream_app.documents.files import Source, read_sources
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.topics import NewTopics

if TYPE_CHECKING:
    from stream_app.streaming.kafka.connection import Connection


@click.command()
@option("--from-topic", help="Take the documents from this topic's newest, in place of files.")
@option("--rate", type=Number(min=0, max=1e12), help="Documents a second to size a deployment for.")
@option("--workers", type=click.IntRange(1, 256), default=1, help="Processes to run here.")
@threads_option
@delivery_option
@option("--seconds", type=Number(min=1, max=3600), default=5, help="Length of each measurement.")
@reading_connection_options
@compression_option
@new_topic_options
@file_options(required=False)
@scoring_options
@document_options
def bench(
    sources: list[Source],
    from_topic: str | None,
    rate: float | None,
    workers: int,
    seconds: float,
    connection: "Connection",
    compression: str | None,
    new_topics: NewTopics,
    load_scorer: LoadScorer,
    reader: MessageReader,
    **_for_the_workers: object,
) -> None:
    """Measure throughput and latency of real workers, on your cluster and documents.

    It creates topics named readgate-bench-*, writes a backlog of up to 2 GB, and deletes them.
    """
    from stream_app.streaming.kafka.cluster import check_cluster, reported
    from stream_app.streaming.tools.bench import documents, suite
    from stream_app.streaming.tools.bench.rig import Rig
    from stream_app.streaming.tools.sampling import sample_topics

    if workers > new_topics.partitions:
        raise ReadgateError(f"{workers} workers need at least as many --partitions")
    if sources and from_topic:
        raise ReadgateError("give files or --from-topic, not both")
    asyncio.run(check_cluster(connection, []))
    if sources:
        values = documents.first_messages(read_sources(sources, reader, progress=False))
    elif from_topic:
        sample = sample_topics(connection, [from_topic], documents.MAX_MESSAGES // 4, reader)
        values = documents.first_messages(sample)
    else:
        _say("No documents given. Made-up ones score faster than real ones; size with your own.")
        values = documents.made_up_messages()

    rig = Rig(connection, _worker_environment(), values, new_topics, compression, workers)
    # As with Ctrl-C, the workers are then stopped and the topics deleted.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with reported("the benchmark failed"):
        click.echo(asyncio.run(suite.run_suite(rig, reader, load_scorer(), seconds, rate, _say)))


def _say(progress: str) -> None:
    click.echo(progress, err=True)


def _worker_environment() -> dict[str, str]:
    """The options that `run` shares with us go as variables, which keeps secrets out of sight."""
    from stream_app.cli.run import run

    given = click.get_current_context().params
    return {
        str(parameter.envvar): " ".join(value) if isinstance(value, tuple) else str(value)
        for parameter in run.params
        if (value := given.get(str(parameter.name))) is not None
    }
