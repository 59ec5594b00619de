"""Writes messages to their partitions and waits until the broker has confirmed every one."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from aiokafka import AIOKafkaProducer
from aiokafka.partitioner import murmur2

from stream_app.streaming.kafka.connection import Connection, stop_producer
from stream_app.streaming.kafka.limits import Limits

Headers = list[tuple[str, bytes | None]]

# A record batch's own header, and a record's fixed fields at their widest.
_FRAMING_BYTES = 61 + 21 + 15
_HEADER_FRAMING_BYTES = 10


@dataclass(slots=True)
class Message:
    topic: str
    key: bytes | None
    value: bytes | None
    timestamp: int | None
    headers: Headers

    def size(self) -> int:
        """An upper bound on what the broker counts when this message travels alone."""
        size = _FRAMING_BYTES + len(self.key or b"") + len(self.value or b"")
        for name, value in self.headers:
            size += _HEADER_FRAMING_BYTES + len(name.encode()) + len(value or b"")
        return size


class Sender:
    """Fills producer batches directly, which spares aiokafka a future for every message.

    After a failure, close it: its sequence numbers have a gap.
    """

    def __init__(self, producer: AIOKafkaProducer) -> None:
        self.producer = producer

    @classmethod
    async def open(
        cls,
        connection: Connection,
        limits: Limits,
        compression: str | None = None,
        transactional_id: str | None = None,
    ) -> Self:
        producer = connection.producer(
            compression_type=compression,
            max_batch_size=limits.batch_bytes,
            transactional_id=transactional_id,
        )
        try:
            await producer.start()
        except BaseException:
            await stop_producer(producer)
            raise
        return cls(producer)

    async def close(self) -> None:
        await stop_producer(self.producer)

    async def send(self, messages: Sequence[Message]) -> None:
        """Keyed messages go where Kafka's Java client would put them, in order."""
        counts = {
            topic: len(await self.producer.partitions_for(topic))
            for topic in {message.topic for message in messages}
        }
        for_unkeyed = {topic: random.randrange(count) for topic, count in counts.items()}
        queues: defaultdict[tuple[str, int], list[Message]] = defaultdict(list)
        for message in messages:
            topic, key = message.topic, message.key
            if key is None:
                partition = for_unkeyed[topic]
            else:
                partition = (murmur2(key) & 0x7FFFFFFF) % counts[topic]
            queues[topic, partition].append(message)
        await all_or_cancel(self._write(*place, queue) for place, queue in queues.items())

    async def _write(self, topic: str, partition: int, messages: list[Message]) -> None:
        # Each batch is confirmed before the next leaves, so none can overtake a refused one.
        written = 0
        while written < len(messages):
            batch = self.producer.create_batch()
            while written < len(messages):
                message = messages[written]
                added = batch.append(
                    timestamp=message.timestamp,
                    key=message.key,
                    value=message.value,
                    headers=message.headers,
                )
                if added is None:
                    break
                written += 1
            confirmation = await self.producer.send_batch(batch, topic, partition=partition)
            await confirmation


async def all_or_cancel(work: Iterable[Awaitable[None]]) -> None:
    """Run side by side. The first failure cancels the rest and is raised as it is."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
