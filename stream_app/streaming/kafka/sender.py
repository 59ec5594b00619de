"""Writes messages to their partitions and waits until the broker has confirmed every one."""

import asyncio
import random
from collections import defaultdict, deque
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError, UnsupportedForMessageFormatError

from stream_app.streaming.kafka import patches
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.murmur import murmur2
from stream_app.streaming.kafka.patches import PackedBatch, UnsupportedCompressionError

Headers = list[tuple[str, bytes | None]]

# A batch's header and a record's fixed fields take at most this much.
_FRAMING_BYTES = 61 + 21 + 15
HEADER_FRAMING_BYTES = 10
_TIMESTAMP_HEADER = "readgate.timestamp"
_TIMESTAMP_HEADER_BYTES = HEADER_FRAMING_BYTES + len(_TIMESTAMP_HEADER) + 19


@dataclass(slots=True)
class Message:
    """`key_hash`, if given, chooses the partition instead of the hash of `key`."""

    topic: str
    key: bytes | None
    value: bytes | None
    timestamp: int | None
    headers: Headers
    key_hash: int | None = None
    packed: PackedBatch | None = None

    def size(self) -> int:
        """The broker counts at most this much when the message travels alone."""
        if self.packed is not None:
            return self.packed.size()
        size = _FRAMING_BYTES + len(self.key or b"") + len(self.value or b"")
        for name, value in self.headers:
            size += HEADER_FRAMING_BYTES + len(name.encode()) + len(value or b"")
        return size if self.timestamp is None else size + _TIMESTAMP_HEADER_BYTES

    def fields(self, oldest: float) -> dict[str, Any]:
        """These are what a batch takes. A timestamp before `oldest` moves to a header."""
        timestamp, headers = self.timestamp, self.headers
        if timestamp is not None and timestamp < oldest:
            headers, timestamp = [*headers, (_TIMESTAMP_HEADER, b"%d" % timestamp)], None
        return {"timestamp": timestamp, "key": self.key, "value": self.value, "headers": headers}


@dataclass(frozen=True)
class Sender:
    """A sender fills producer batches directly, which spares aiokafka a future for every message.

    After a failure, close it: its sequence numbers have a gap.
    """

    producer: AIOKafkaProducer
    limits: Limits

    @classmethod
    async def open(
        cls,
        connection: Connection,
        limits: Limits,
        compression: str | None = None,
        transactional_id: str | None = None,
    ) -> Self:
        producer = await connection.producer(compression, limits.batch_bytes, transactional_id)
        patches.bound_requests(producer, limits)
        return cls(producer, limits)

    async def close(self) -> None:
        await patches.stop_producer(self.producer)

    async def send(self, messages: Sequence[Message]) -> None:
        """Keyed messages go where Kafka's Java client would put them, in order."""
        counts = {
            topic: len(await self.producer.partitions_for(topic))
            for topic in {message.topic for message in messages}
        }
        for_unkeyed = {topic: random.randrange(count) for topic, count in counts.items()}
        queues: defaultdict[tuple[str, int], deque[Message]] = defaultdict(deque)
        for message in messages:
            topic, partition = message.topic, for_unkeyed[message.topic]
            if message.key is not None:
                key_hash = murmur2(message.key) if message.key_hash is None else message.key_hash
                partition = key_hash % 2**31 % counts[topic]
            queues[topic, partition].append(message)
        await all_or_cancel(self._write(*target, queue) for target, queue in queues.items())

    async def _write(self, topic: str, partition: int, waiting: deque[Message]) -> None:
        # Each batch is confirmed before the next leaves, so none can overtake a refused one.
        oldest = self.limits.oldest_timestamp(topic)
        while waiting:
            if waiting[0].packed:
                batch: Any = waiting.popleft().packed
                batch.is_transactional = patches.transaction_ids(self.producer)[0] is not None
            else:
                batch = self.producer.create_batch()
                while waiting and not waiting[0].packed:
                    if batch.append(**waiting[0].fields(oldest)) is None:
                        break
                    waiting.popleft()
            try:
                await (await self.producer.send_batch(batch, topic, partition=partition))
            except (UnsupportedCompressionError, UnsupportedForMessageFormatError) as error:
                if isinstance(batch, PackedBatch):
                    raise MessageSizeTooLargeError("the broker takes none compressed") from error
                raise


async def all_or_cancel(work: Iterable[Awaitable[None]]) -> None:
    """The work runs side by side. The first failure cancels the rest and is raised as it is."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
