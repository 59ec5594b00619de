"""Reads topics without a consumer group, so that nobody's offsets move."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from stream_app.documents import DEFAULT_MAX_BYTES
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.cluster import check_cluster, reported
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.fetching import take
from stream_app.streaming.kafka.records import is_unread
from stream_app.streaming.worker.headers import own_headers, source_of

_SILENCE_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class Sampled:
    """A record that was too large to hold `is_unread`, and has no value."""

    place: str
    value: bytes | None
    headers: dict[str, str]
    is_unread: bool


def sample_topics(
    connection: Connection, topics: Sequence[str], count: int, max_bytes: int = DEFAULT_MAX_BYTES
) -> Iterator[Sampled]:
    """Up to `count` of the newest records, fetched a few megabytes at a time as they are asked for.

    Each partition gives in proportion to what it holds, so the routes keep their true shares.
    """
    batches = _sample(connection, topics, count, max_bytes)

    async def next_batch() -> list[Sampled] | None:
        return await anext(batches, None)

    async def close() -> None:
        await batches.aclose()

    with asyncio.Runner() as runner:
        try:
            while (batch := runner.run(next_batch())) is not None:
                yield from batch
        finally:
            runner.run(close())


async def assign_all(
    connection: Connection, consumer: AIOKafkaConsumer, topics: Sequence[str]
) -> list[TopicPartition]:
    described = await connection.ask(lambda admin: admin.describe_topics(list(topics)))
    partitions = sorted(
        TopicPartition(topic["topic"], partition["partition"])
        for topic in described
        for partition in topic["partitions"]
    )
    consumer.assign(partitions)
    return partitions


async def _read_between(
    consumer: AIOKafkaConsumer,
    starts: Mapping[TopicPartition, int],
    ends: Mapping[TopicPartition, int],
    max_bytes: int,
) -> AsyncIterator[list[ConsumerRecord]]:
    for partition, start in starts.items():
        consumer.seek(partition, start)
    unfinished = {partition for partition, end in ends.items() if starts[partition] < end}
    consumer.pause(*(consumer.assignment() - unfinished))
    loop = asyncio.get_running_loop()
    heard = loop.time()
    while unfinished:
        for partition, records in (await take(consumer, 200, None, max_bytes)).items():
            yield [record for record in records if record.offset < ends[partition]]
            heard = loop.time()
        # Transaction markers take up offsets too, so the position tells the end, not a count.
        for partition in list(unfinished):
            if await consumer.position(partition) >= ends[partition]:
                unfinished.remove(partition)
                consumer.pause(partition)
        if loop.time() - heard > _SILENCE_SECONDS:
            raise TimeoutError("the broker sends no records")


async def _sample(
    connection: Connection, topics: Sequence[str], count: int, max_bytes: int
) -> AsyncGenerator[list[Sampled], None]:
    await check_cluster(connection, [])
    with reported("cannot sample the topics"):
        # Asking for a topic by name could create it.
        existing = await connection.ask(lambda admin: admin.list_topics())
        if missing := sorted(set(topics) - set(existing)):
            raise ReadgateError(f"no topic {', '.join(map(repr, missing))} that we may read")
        async with connection.consumer() as consumer:
            partitions = await assign_all(connection, consumer, topics)
            firsts = await consumer.beginning_offsets(partitions)
            ends = await consumer.end_offsets(partitions)
            starts = _starts(firsts, ends, count)
            async for records in _read_between(consumer, starts, ends, max_bytes):
                yield [_sampled(connection, record) for record in records]


def _sampled(connection: Connection, record: ConsumerRecord) -> Sampled:
    value, registry = record.value, connection.registry
    value = registry.decoded_if_sound(value, record.headers, record.topic) if registry else value
    return Sampled(source_of(record), value, own_headers(record.headers), is_unread(record))


def _starts(
    firsts: Mapping[TopicPartition, int], ends: Mapping[TopicPartition, int], count: int
) -> dict[TopicPartition, int]:
    held = {partition: max(0, end - firsts[partition]) for partition, end in ends.items()}
    left = sum(held.values())
    wanted = min(count, left)
    starts = {}
    for partition, records in held.items():
        share = round(wanted * records / left) if records else 0
        starts[partition] = ends[partition] - share
        wanted -= share
        left -= records
    return starts
