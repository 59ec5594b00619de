"""Sends records through a real worker on the embedded broker, and reads its topics back."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path

from stream_app.documents import MessageReader, Record
from stream_app.scoring.scorer import Scorer
from stream_app.streaming.kafka.cluster import check_cluster, reported
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.records import InputRecord
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.tools.brokers.embedded import SAFE_BYTES
from stream_app.streaming.tools.publisher import as_message, in_chunks, open_publisher
from stream_app.streaming.tools.sampling import assign_all
from stream_app.streaming.worker.app import serve
from stream_app.streaming.worker.service import Worker
from stream_app.streaming.worker.settings import WorkerSettings

SAMPLE = Path(__file__).with_name("sample.jsonl")

# A verdict adds at most this much to a message, with --features.
_VERDICT_BYTES = 8 << 10
# An emitted record may hold the page twice, beside its blocks.
_TEXT_GROWTH = 3
_SILENCE_SECONDS = 600.0


async def filter_through_broker(
    brokers: str,
    records: Iterable[Record],
    reader: MessageReader,
    scorer: Scorer,
    on_routed: Callable[[Message | InputRecord], None],
) -> int:
    """`on_routed` gets each message that came out, in the order of the records.

    A record too large for the broker goes straight to the router. The result is how many did.
    """
    connection = Connection(brokers, options={"fetch_max_wait_ms": 10})
    settings = WorkerSettings(http_port=0, max_message_bytes=2**31 - 1)
    (topic,) = settings.topics.inputs
    await check_cluster(connection, settings.topics.names)
    worker = Worker(connection, settings, reader, lambda: scorer)
    serving, metrics = asyncio.create_task(serve(worker)), worker.metrics
    growth = _TEXT_GROWTH if scorer.options.emits_text else 1
    messages = (as_message(record, topic, b"%d" % n) for n, record in enumerate(records))
    bypassed = 0

    def cost(message: Message) -> int:
        return growth * message.size() + _VERDICT_BYTES

    async def through_broker(window: list[Message]) -> list[InputRecord]:
        due, earlier = metrics.delivered_records + len(window), metrics.delivered_messages
        await publisher.send(window)
        out: list[InputRecord] = []
        with reported("the trial broker stopped answering"):
            async with asyncio.timeout(_SILENCE_SECONDS):
                while (
                    metrics.delivered_records < due
                    or earlier + len(out) < metrics.delivered_messages
                ):
                    if serving.done():
                        serving.result()
                    for share in (await consumer.getmany(timeout_ms=10)).values():
                        out += share
        return sorted(out, key=lambda record: int(record.key or b""))

    async def directly(sent: Message) -> list[Message]:
        size = len(sent.value or b"")
        record = InputRecord(topic, -1, -1, -1, sent.key, sent.value, sent.headers, size)
        (routed,) = await asyncio.to_thread(worker.router(scorer).route, [record])
        return routed.messages

    try:
        async with (
            open_publisher(connection, topic) as publisher,
            connection.consumer() as consumer,
        ):
            await assign_all(connection, consumer, settings.topics.outputs)
            # The broker drops old records, so no more is sent at a time than it is sure to keep.
            async for window in in_chunks(messages, SAFE_BYTES, cost):
                is_large = growth * window[0].size() > SAFE_BYTES
                bypassed += is_large
                for routed in await (directly(*window) if is_large else through_broker(window)):
                    on_routed(routed)
    finally:
        worker.stopping.set()
        await serving
    return bypassed
