"""Workers at full and at steady load, and the two baselines for their CPU time."""

import asyncio
import time

from stream_app.documents import MessageReader
from stream_app.errors import ReadgateError
from stream_app.scoring.scorer import Scorer
from stream_app.streaming.kafka.patches import stop_producer
from stream_app.streaming.kafka.sender import all_or_cancel
from stream_app.streaming.tools.bench.rig import PATIENCE_SECONDS, Rig, Totals, Workers
from stream_app.streaming.tools.publisher import open_publisher
from stream_app.streaming.tools.sampling import assign_all
from stream_app.streaming.worker.settings import WorkerSettings

_BATCH = WorkerSettings.batch_size
# Near its end a backlog no longer keeps every worker busy.
_USABLE_SHARE = 0.9
_TICK_SECONDS = 0.005


def scoring_alone(rig: Rig, reader: MessageReader, scorer: Scorer, seconds: float) -> float:
    """The result is the CPU seconds to read and score a message, after a batch to warm up."""
    clock: list[float] = []
    while not clock or clock[-1] - clock[0] < seconds:
        numbers = range(len(clock) * _BATCH, (len(clock) + 1) * _BATCH)
        contents = [reader.read(rig.values[number % len(rig.values)]) for number in numbers]
        scorer.score_documents(contents, numbers)
        clock.append(time.process_time())
    return (clock[-1] - clock[0]) / ((len(clock) - 1) * _BATCH)


async def bare_loop(rig: Rig, topic: str, messages: int) -> float:
    """The result is the CPU seconds a message of a plain loop that forwards at least once."""
    async with rig.topics(1) as (output,), rig.connection.consumer(group=output) as consumer:
        producer = await rig.connection.producer(rig.compression, 256 << 10)
        try:
            consumer.subscribe([topic])
            forwarded, began = 0, time.process_time()
            async with asyncio.timeout(PATIENCE_SECONDS):
                while forwarded < messages:
                    fetched = await consumer.getmany(timeout_ms=1000, max_records=_BATCH)
                    records = [record for share in fetched.values() for record in share]
                    if sends := [await producer.send(output, r.value, r.key) for r in records]:
                        await asyncio.gather(*sends)
                        await consumer.commit()
                        forwarded += len(sends)
            return (time.process_time() - began) / forwarded
        finally:
            await stop_producer(producer)


async def full_load(workers: Workers, backlog: int, seconds: float) -> tuple[Totals, float]:
    """The result is what each total grows by with a document, and the resident bytes."""
    usable = _USABLE_SHARE * backlog
    joined = await workers.until(lambda now: True)
    first = await workers.until(lambda now: now["documents"] > min(joined["documents"], usable))
    if first["documents"] >= usable:
        raise ReadgateError("the backlog ran out before all workers had joined: raise --seconds")
    last = await workers.until(
        lambda now: (
            now["documents"] >= usable
            or (now["time"] >= first["time"] + seconds and now["documents"] > first["documents"])
        )
    )
    documents = last["documents"] - first["documents"]
    return {name: (last[name] - first[name]) / documents for name in last}, last["resident"]


async def latencies(rig: Rig, rates: list[float], seconds: float) -> list[list[float]]:
    """Each steady rate gives the milliseconds from publishing each document to reading it."""

    async def publish(rate: float, total: int) -> None:
        # Each document is stamped with when it was due, so our own delays count against us too.
        began, sent = time.time(), 0
        while sent < total:
            due = range(sent, min(total, int((time.time() - began) * rate) + 1))
            stamped = [rig.message(topic, n, round(1000 * (began + n / rate))) for n in due]
            sent += len(due)
            await asyncio.gather(publisher.send(stamped), asyncio.sleep(_TICK_SECONDS))

    async def receive(delays: dict[bytes, float], total: int) -> None:
        while len(delays) < total:
            fetched, now = await consumer.getmany(timeout_ms=1000), 1000 * time.time()
            delays |= {r.key: now - r.timestamp for share in fetched.values() for r in share}

    async def measure(rate: float, seconds: float) -> list[float]:
        total, delays = max(1, int(rate * seconds)), dict[bytes, float]()
        async with asyncio.timeout(seconds + PATIENCE_SECONDS):
            await all_or_cancel([publish(rate, total), receive(delays, total)])
        return list(delays.values())

    async with (
        rig.topics(1) as (topic,),
        rig.workers(topic) as workers,
        open_publisher(rig.connection, topic, rig.compression) as publisher,
        rig.connection.consumer() as consumer,
    ):
        await assign_all(rig.connection, consumer, workers.outputs)
        # The first documents of each partition open connections and transactions.
        await measure(max(rates), 1.0)
        return [await measure(rate, seconds) for rate in rates]
