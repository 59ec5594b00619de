"""Steady load: the time from publishing a document to reading it from its output topic."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Self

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

    @classmethod
    def of(cls, per_second: float, delays: Sequence[float]) -> Self:
        return cls(per_second, *np.percentile(delays, [50, 99]))


@dataclass(frozen=True)
class Load:
    rig: Rig
    publisher: Publisher
    consumer: AIOKafkaConsumer

    async def delays(self, rate: float, seconds: float) -> dict[bytes, float]:
        """Milliseconds by key. Keys are numbers, and any other message is ignored."""
        total = max(1, int(rate * seconds))
        delays: dict[bytes, float] = {}

        async def publish() -> None:
            # Each document is stamped with when it was due, so our own delays count against us too.
            began, sent = now_ms(), 0
            while sent < total:
                due = min(total, int((now_ms() - began) * rate / 1000) + 1)
                stamped = [
                    self.rig.message(self.publisher.topic, n, round(began + 1000 * n / rate))
                    for n in range(sent, due)
                ]
                sent = due
                await asyncio.gather(self.publisher.send(stamped), asyncio.sleep(_TICK_SECONDS))

        async def receive() -> None:
            while len(delays) < total:
                fetched = await self.consumer.getmany(timeout_ms=1000)
                now = now_ms()
                for share in fetched.values():
                    delays.update((r.key, now - r.timestamp) for r in share if r.key.isdigit())

        async with asyncio.timeout(seconds + _PATIENCE_SECONDS):
            await all_or_cancel([publish(), receive()])
        return delays


@asynccontextmanager
async def steady_load(rig: Rig, setup: Setup, warming_rate: float) -> AsyncIterator[Load]:
    async with (
        rig.topics(1) as (topic,),
        start_team(rig, setup, topic) as team,
        open_publisher(rig.connection, topic, rig.compression) as publisher,
        rig.connection.consumer() as consumer,
    ):
        await assign_all(rig.connection, consumer, team.outputs)
        await team.read_when(lambda now: now.all_assigned)
        load = Load(rig, publisher, consumer)
        # The first documents of each partition open connections and transactions.
        await load.delays(warming_rate, 1.0)
        yield load


async def measure_latency(
    rig: Rig, setup: Setup, rates: Sequence[float], seconds: float
) -> list[Latency]:
    async with steady_load(rig, setup, max(rates)) as load:
        return [Latency.of(rate, [*(await load.delays(rate, seconds)).values()]) for rate in rates]
