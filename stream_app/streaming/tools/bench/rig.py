"""Scratch topics, and the documents to fill them with."""

import secrets
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from stream_app.streaming.kafka.cluster import check_cluster
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.kafka.topics import NewTopics
from stream_app.streaming.tools.publisher import open_publisher
from stream_app.streaming.tools.sampling import assign_all

_CHUNK_BYTES = 8 << 20


@dataclass(frozen=True)
class Backlog:
    topic: str
    count: int


@dataclass(frozen=True)
class Rig:
    """`environment` holds the READGATE_* variables by which a worker matches the other fields."""

    connection: Connection
    environment: Mapping[str, str]
    values: Sequence[bytes]
    shape: NewTopics
    compression: str | None = None

    @property
    def mean_bytes(self) -> float:
        return sum(map(len, self.values)) / len(self.values)

    def message(self, topic: str, number: int, timestamp: int | None = None) -> Message:
        value = self.values[number % len(self.values)]
        return Message(topic, b"%d" % number, value, timestamp, [])

    @asynccontextmanager
    async def topics(self, count: int) -> AsyncIterator[list[str]]:
        names = [f"readgate-bench-{secrets.token_hex(5)}" for _ in range(count)]
        await check_cluster(self.connection, names, self.shape)
        try:
            # A new partition is listed before its leader serves it.
            async with self.connection.consumer() as consumer:
                await consumer.end_offsets(await assign_all(self.connection, consumer, names))
            yield names
        finally:
            await self.connection.ask(lambda admin: admin.delete_topics(names))

    @asynccontextmanager
    async def backlog(self, count: int) -> AsyncIterator[Backlog]:
        step = max(1, int(_CHUNK_BYTES / self.mean_bytes))
        async with self.topics(1) as (topic,):
            async with open_publisher(self.connection, topic, self.compression) as publisher:
                for start in range(0, count, step):
                    numbers = range(start, min(count, start + step))
                    await publisher.send([self.message(topic, number) for number in numbers])
            yield Backlog(topic, count)


def now_ms() -> float:
    return time.time() * 1000
