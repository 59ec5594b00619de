"""Writes messages to their partitions and waits until the broker has confirmed every one."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.errors import MessageSizeTooLargeError, UnsupportedForMessageFormatError
from aiokafka.partitioner import murmur2

from stream_app.streaming.kafka.connection import Connection, stop_producer
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.packing import PackedBatch, UnsupportedCompressionError

Headers = list[tuple[str, bytes | None]]

# A record batch's own header, and a record's fixed fields at their widest.
_FRAMING_BYTES = 61 + 21 + 15
_HEADER_FRAMING_BYTES = 10
# A batch's place in a request, with the longest name that a topic can have.
_PLACE_BYTES = 265
TIMESTAMP_HEADER = "readgate.timestamp"
_TIMESTAMP_HEADER_BYTES = _HEADER_FRAMING_BYTES + len(TIMESTAMP_HEADER) + 19


@dataclass(slots=True)
class Message:
    """`key_hash` stands in for the key's own in the choice of a partition."""

    topic: str
    key: bytes | None
    value: bytes | None
    timestamp: int | None
    headers: Headers
    key_hash: int | None = None
    packed: PackedBatch | None = None

    def size(self) -> int:
        """An upper bound on what the broker counts when this message travels alone."""
        if self.packed is not None:
            return self.packed.size()
        size = _FRAMING_BYTES + len(self.key or b"") + len(self.value or b"")
        size += sum(map(header_bytes, self.headers))
        return size if self.timestamp is None else size + _TIMESTAMP_HEADER_BYTES

    def stamped(self, oldest: float) -> tuple[int | None, Headers]:
        """The timestamp and the headers to send. An older timestamp moves to a header."""
        if self.timestamp is not None and self.timestamp < oldest:
            return None, [*self.headers, (TIMESTAMP_HEADER, b"%d" % self.timestamp)]
        return self.timestamp, self.headers

    def compressed(self, limits: Limits, zstd: bool) -> Self:
        """The same message, to travel alone in a compressed batch."""
        timestamp, headers = self.stamped(limits.oldest_timestamp(self.topic, time.time() * 1000))
        return replace(self, packed=PackedBatch(self.key, self.value, timestamp, headers, zstd))


def header_bytes(header: tuple[str, bytes | None]) -> int:
    return _HEADER_FRAMING_BYTES + len(header[0].encode()) + len(header[1] or b"")


class Sender:
    """Fills producer batches directly, which spares aiokafka a future for every message.

    After a failure, close it: its sequence numbers have a gap.
    """

    def __init__(self, producer: AIOKafkaProducer, limits: Limits) -> None:
        self.producer = producer
        self._limits = limits
        # aiokafka would put all that waits for a broker into one request, of any size.
        self._waiting = producer._message_accumulator
        self._take_all = self._waiting.drain_by_nodes
        self._waiting.drain_by_nodes = self._take_for_requests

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
        return cls(producer, limits)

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
        hashed = cache(murmur2)  # The pages and parts of a record share its key.
        for message in messages:
            topic, partition = message.topic, for_unkeyed[message.topic]
            if message.key is not None:
                key_hash = hashed(message.key) if message.key_hash is None else message.key_hash
                partition = partition_of(key_hash, counts[topic])
            queues[topic, partition].append(message)
        await all_or_cancel(self._write(*place, queue) for place, queue in queues.items())

    async def _write(self, topic: str, partition: int, messages: list[Message]) -> None:
        # Each batch is confirmed before the next leaves, so none can overtake a refused one.
        oldest = self._limits.oldest_timestamp(topic, time.time() * 1000)
        written = 0
        while written < len(messages):
            if (packed := messages[written].packed) is not None:
                await self._write_packed(topic, partition, packed)
                written += 1
                continue
            batch = self.producer.create_batch()
            while written < len(messages) and (message := messages[written]).packed is None:
                timestamp, headers = message.stamped(oldest)
                added = batch.append(
                    timestamp=timestamp, key=message.key, value=message.value, headers=headers
                )
                if added is None:
                    break
                written += 1
            confirmation = await self.producer.send_batch(batch, topic, partition=partition)
            await confirmation

    async def _write_packed(self, topic: str, partition: int, batch: PackedBatch) -> None:
        batch.is_transactional = self.producer._txn_manager.transactional_id is not None
        try:
            await (await self.producer.send_batch(batch, topic, partition=partition))
        except (UnsupportedCompressionError, UnsupportedForMessageFormatError) as error:
            raise MessageSizeTooLargeError("the broker takes no compressed batch") from error

    def _take_for_requests(
        self, ignore_nodes: set[int], muted_partitions: set[TopicPartition]
    ) -> tuple[dict[int, Any], bool]:
        """A request's worth of batches for each broker. The others go once it is answered."""
        sizes: Counter[int] = Counter()
        later = set(muted_partitions)
        for partition, batches in self._waiting._batches.items():
            if batches and partition not in later:
                broker = self.producer.client.cluster.leader_for_partition(partition)
                size = batches[0]._builder.size() + _PLACE_BYTES
                if sizes[broker] and sizes[broker] + size > self._limits.request_bytes:
                    later.add(partition)
                else:
                    sizes[broker] += size
        requests, leaders_unknown = self._take_all(ignore_nodes, later)
        for broker, batches in list(requests.items()):
            # Only now is the compressed size known.
            size = sum(len(batch.get_data_buffer()) for batch in batches.values())
            if size > self._limits.hard_request_bytes:
                for batch in requests.pop(broker).values():
                    batch.failure(MessageSizeTooLargeError("over socket.request.max.bytes"))
        return requests, leaders_unknown


def partition_of(key_hash: int, partitions: int) -> int:
    return (key_hash & 0x7FFFFFFF) % partitions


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
