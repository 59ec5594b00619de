"""Steady load: the time from publishing a document to reading it from its output topic."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from aiokafka import AIOKafkaConsumer

from stream_app.streaming.kafka.sender import all_or_cancel
from stream_app.streaming.tools.bench.rig import Rig, now_ms
from stream_app.streaming.tools.bench.team import Setup, start_team
from stream_app.streaming.tools.publisher import Publisher, open_publisher
from stream_app.streaming.tools.sampling import assign_all

_TICK_SECONDS = 0.005
_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Latency:
    per_second: float
    p50_ms: float
    p99_ms: float


async def measure_latency(
    rig: Rig, setup: Setup, rates: Sequence[float], seconds: float
) -> list[Latency]:
    async with (
        rig.topics(1) as (topic,),
        start_team(rig, setup, topic) as team,
        open_publisher(rig.connection, topic, rig.compression) as publisher,
        rig.connection.consumer() as consumer,
    ):
        await assign_all(rig.connection, consumer, team.outputs)
        await team.read_when(lambda now: now.all_assigned)
        # The first documents of each partition open connections and transactions.
        await _delays(rig, publisher, consumer, max(rates), 1.0)
        results = []
        for rate in rates:
            p50, p99 = np.percentile(
                await _delays(rig, publisher, consumer, rate, seconds), [50, 99]
            )
            results.append(Latency(rate, p50, p99))
        return results


async def _delays(
    rig: Rig, publisher: Publisher, consumer: AIOKafkaConsumer, rate: float, seconds: float
) -> list[float]:
    total = max(1, int(rate * seconds))
    delays: list[float] = []

    async def publish() -> None:
        # Each document is stamped with when it was due, so our own delays count against us too.
        began, sent = now_ms(), 0
        while sent < total:
            due = min(total, int((now_ms() - began) * rate / 1000) + 1)
            stamped = [
                rig.message(publisher.topic, number, int(began + 1000 * number / rate))
                for number in range(sent, due)
            ]
            sent = due
            await asyncio.gather(publisher.send(stamped), asyncio.sleep(_TICK_SECONDS))

    async def receive() -> None:
        while len(delays) < total:
            fetched = await consumer.getmany(timeout_ms=1000)
            now = now_ms()
            delays.extend(now - record.timestamp for share in fetched.values() for record in share)

    async with asyncio.timeout(seconds + _PATIENCE_SECONDS):
        await all_or_cancel([publish(), receive()])
    return delays
