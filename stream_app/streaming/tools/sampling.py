"""Reads topics without a consumer group, so that nobody's offsets move."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from itertools import accumulate, pairwise
from time import monotonic
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from stream_app.documents import DEFAULT_MAX_BYTES
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.cluster import check_cluster, reported
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.patches import take
from stream_app.streaming.kafka.records import is_unread
from stream_app.streaming.worker.headers import source_of

_SILENCE_SECONDS = 60.0

Offsets = dict[TopicPartition, int]


class Sampled(NamedTuple):
    """A record that was too large to hold `is_unread`, and has no value."""

    place: str
    value: bytes | None
    is_unread: bool


def sample_topics(
    connection: Connection, topics: Sequence[str], count: int, max_bytes: int = DEFAULT_MAX_BYTES
) -> Iterator[Sampled]:
    """The newest `count` records are fetched as they are asked for, a few megabytes at a time.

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
            unfinished = await assign_all(connection, consumer, topics)
            firsts = await consumer.beginning_offsets(unfinished)
            ends = await consumer.end_offsets(unfinished)
            for partition, start in _starts(firsts, ends, count).items():
                consumer.seek(partition, start)
            heard = monotonic()
            # Transaction markers take up offsets too, so the position tells the end, not a count.
            while unfinished := [p for p in unfinished if await consumer.position(p) < ends[p]]:
                consumer.pause(*ends.keys() - unfinished)
                if monotonic() - heard > _SILENCE_SECONDS:
                    raise TimeoutError("the broker sends no records")
                for partition, records in (await take(consumer, 200, None, max_bytes)).items():
                    yield [_sampled(connection, r) for r in records if r.offset < ends[partition]]
                    heard = monotonic()


def _sampled(connection: Connection, record: ConsumerRecord) -> Sampled:
    value, registry = record.value, connection.registry
    value = registry.decoded_if_sound(value, record.headers, record.topic) if registry else value
    return Sampled(source_of(record), value, is_unread(record))


def _starts(firsts: Offsets, ends: Offsets, count: int) -> Offsets:
    """Running totals are rounded, so that the partitions' shares add up to `count`."""
    totals = [0, *accumulate(max(0, end - firsts[each]) for each, end in ends.items())]
    ratio = min(1, count / max(totals[-1], 1))
    shares = (round(ratio * high) - round(ratio * low) for low, high in pairwise(totals))
    return {each: ends[each] - share for each, share in zip(ends, shares, strict=True)}
