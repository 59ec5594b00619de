"""Sends records through a real worker on the embedded broker, and reads its topics back."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path

from aiokafka import AIOKafkaConsumer, ConsumerRecord

from stream_app import Scorer
from stream_app.documents import MessageReader, Record
from stream_app.errors import ReadgateError
from stream_app.streaming.app import serve
from stream_app.streaming.brokers.embedded import RETAINED_BYTES
from stream_app.streaming.cluster import check_cluster
from stream_app.streaming.connection import Connection
from stream_app.streaming.publisher import Publisher, open_publisher
from stream_app.streaming.sampling import assign_all
from stream_app.streaming.sender import Message
from stream_app.streaming.settings import Settings
from stream_app.streaming.worker import Worker

SAMPLE = Path(__file__).with_name("sample.jsonl")

# The embedded broker takes a message of any size up to its limit on a request.
_MESSAGE_BYTES = 90 << 20
# Room for what the verdict adds to a message; --features adds the most.
_VERDICT_BYTES = 8 << 10
_SILENCE_SECONDS = 600.0


async def filter_through_broker(
    brokers: str,
    records: Iterable[Record],
    reader: MessageReader,
    load_scorer: Callable[[], Scorer],
    on_routed: Callable[[ConsumerRecord], None],
) -> None:
    """Calls `on_routed` once for each record, in their order, with the message that came out."""
    connection = Connection(brokers, options={"fetch_max_wait_ms": 10})
    settings = Settings(http_port=0, max_message_bytes=_MESSAGE_BYTES)
    topics = settings.topics
    await check_cluster(connection, topics.names)
    worker = Worker(connection, settings, reader, load_scorer)
    serving = asyncio.create_task(serve(worker))
    try:
        async with (
            open_publisher(connection, topics.inputs[0], None, _MESSAGE_BYTES) as publisher,
            connection.consumer() as consumer,
        ):
            await assign_all(connection, consumer, topics.outputs)
            for window in _windows(records, publisher):
                await publisher.send(window)
                async with asyncio.timeout(_SILENCE_SECONDS):
                    async for routed in _read_back(window, consumer, serving):
                        on_routed(routed)
    finally:
        worker.stopping.set()
        await serving


def _windows(records: Iterable[Record], publisher: Publisher) -> Iterator[list[Message]]:
    """The broker drops old records, so no more is sent at a time than it is sure to keep."""
    window: list[Message] = []
    size = 0
    for number, record in enumerate(records):
        message = publisher.message(record)
        message.key = str(number).encode()
        if message.size() > publisher.limit:
            raise ReadgateError(f"{record.place} is larger than the trial broker can carry")
        cost = message.size() + _VERDICT_BYTES
        if window and size + cost > RETAINED_BYTES * 3 // 4:
            yield window
            window, size = [], 0
        window.append(message)
        size += cost
    if window:
        yield window


async def _read_back(
    window: list[Message], consumer: AIOKafkaConsumer, serving: asyncio.Task[bool]
) -> AsyncIterator[ConsumerRecord]:
    arrived: dict[bytes | None, ConsumerRecord] = {}
    for message in window:
        while message.key not in arrived:
            if serving.done():
                serving.result()
            for share in (await consumer.getmany(timeout_ms=100)).values():
                arrived.update((routed.key, routed) for routed in share)
        yield arrived[message.key]
