"""Sends records through a real worker on the embedded broker, and reads its topics back."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path

from aiokafka import AIOKafkaConsumer, ConsumerRecord

from stream_app import Scorer
from stream_app.documents import Document, MessageReader, Record
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.cluster import check_cluster, reported
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.tools.brokers.embedded import SAFE_BYTES
from stream_app.streaming.tools.publisher import Publisher, open_publisher
from stream_app.streaming.tools.sampling import assign_all
from stream_app.streaming.worker.app import serve
from stream_app.streaming.worker.service import Worker
from stream_app.streaming.worker.settings import WorkerSettings

SAMPLE = Path(__file__).with_name("sample.jsonl")

# Room for what the verdict adds to a message; --features adds the most.
_VERDICT_BYTES = 8 << 10
# An emitted record may hold the page twice, beside its blocks.
_TEXT_GROWTH = 3
_SILENCE_SECONDS = 600.0


async def filter_through_broker(
    brokers: str,
    records: Iterable[Record],
    reader: MessageReader,
    scorer: Scorer,
    on_routed: Callable[[Message], None],
) -> int:
    """Calls `on_routed` with each message that came out, in the order of the records.

    A record too large for a window goes straight to the worker's router. Returns how
    many did.
    """
    connection = Connection(brokers, options={"fetch_max_wait_ms": 10})
    settings = WorkerSettings(http_port=0, max_message_bytes=2**31 - 1)
    topics = settings.topics
    await check_cluster(connection, topics.names)
    worker = Worker(connection, settings, reader, lambda: scorer)
    serving = asyncio.create_task(serve(worker))
    bypassed = 0
    growth = _TEXT_GROWTH if scorer.options.emits_text else 1

    def pages(message: Message) -> int:
        """How many messages a record gives. No limit here is low enough to make parts."""
        content = reader.read(message.value)
        has_several = isinstance(content, Document) and content.listed
        return len(_route_alone(message, worker, scorer)) if has_several else 1

    try:
        async with (
            open_publisher(connection, topics.inputs[0]) as publisher,
            connection.consumer() as consumer,
        ):
            await assign_all(connection, consumer, topics.outputs)
            for window in _windows(records, publisher, growth):
                if growth * window[0].size() > SAFE_BYTES:
                    bypassed += 1
                    for routed in await asyncio.to_thread(_route_alone, window[0], worker, scorer):
                        on_routed(routed)
                    continue
                await publisher.send(window)
                async for routed in _read_back(window, consumer, serving, pages):
                    on_routed(routed)
    finally:
        worker.stopping.set()
        await serving
    return bypassed


def _windows(
    records: Iterable[Record], publisher: Publisher, growth: int
) -> Iterator[list[Message]]:
    """The broker drops old records, so no more is sent at a time than it is sure to keep."""
    window: list[Message] = []
    size = 0
    try:
        for number, record in enumerate(records):
            message = publisher.message(record)
            message.key = str(number).encode()
            cost = growth * message.size() + _VERDICT_BYTES
            if window and size + cost > SAFE_BYTES:
                yield window
                window, size = [], 0
            window.append(message)
            size += cost
    except ReadgateError:
        # What came before the damage in a file still counts.
        yield from [window] if window else []
        raise
    yield from [window] if window else []


async def _read_back(
    window: list[Message],
    consumer: AIOKafkaConsumer,
    serving: asyncio.Task[bool],
    pages: Callable[[Message], int],
) -> AsyncIterator[Message]:
    arrived: defaultdict[bytes | None, list[Message]] = defaultdict(list)
    for message in window:
        out, expected = arrived[message.key], pages(message)
        with reported("the trial broker stopped answering"):
            async with asyncio.timeout(_SILENCE_SECONDS):
                while len(out) < expected:
                    if serving.done():
                        serving.result()
                    for share in (await consumer.getmany(timeout_ms=100)).values():
                        for r in share:
                            arrived[r.key] += [Message(r.topic, r.key, r.value, None, [*r.headers])]
        for routed in out:
            yield routed


def _route_alone(message: Message, worker: Worker, scorer: Scorer) -> list[Message]:
    record = ConsumerRecord(
        message.topic, -1, -1, -1, 0, message.key, message.value, None, 0, 0, message.headers
    )
    (routed,) = worker.router(scorer).route([record])
    return routed.messages
