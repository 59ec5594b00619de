"""The batch loop: fetch, route in a thread, deliver in order. A few batches overlap."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from aiokafka import (
    AIOKafkaConsumer,
    ConsumerRebalanceListener,
    ConsumerRecord,
    TopicPartition,
    errors,
)

from stream_app.streaming.kafka.fetching import resume, take
from stream_app.streaming.kafka.group import TopicState
from stream_app.streaming.kafka.records import weight
from stream_app.streaming.worker.delivery import Delivery
from stream_app.streaming.worker.envelopes import Caps, Routed
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.lanes import Lanes, Routing, has_large
from stream_app.streaming.worker.positions import Positions
from stream_app.streaming.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

# aiokafka retries a passing failure for ever; after this long, fresh clients try instead.
PATIENCE_SECONDS = 60.0
# With this many partitions waiting on large records, fetching waits too, which bounds memory.
_MOST_ASIDE = 4
# So it does with this much fetched and not yet delivered, counted once unpacked.
_MOST_HELD_BYTES = 24 << 20

Work = Coroutine[Any, Any, None]


class Pipeline(ConsumerRebalanceListener):
    """Lives as long as its consumer. It ends when told to stop, or with the first failure."""

    def __init__(
        self,
        consumer: AIOKafkaConsumer,
        lanes: Lanes,
        positions: Positions,
        delivery: Delivery,
        settings: WorkerSettings,
        health: Health,
    ) -> None:
        self._consumer = consumer
        self._lanes = lanes
        self._positions = positions
        self._delivery = delivery
        self._settings = settings
        self._health = health
        self._tasks: set[asyncio.Task[None]] = set()
        self._ended: asyncio.Future[None] = asyncio.Future()
        # Batches in the order of their delivery, and those that join them once routed.
        self._queue: deque[Routing] = deque()
        self._aside: set[Routing] = set()
        self._records_of: dict[Routing, list[ConsumerRecord]] = {}
        self._held_bytes = 0
        self._undelivered: Counter[tuple[str, int]] = Counter()
        self._routed, self._room, self._idle = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._idle.set()
        self._holding: asyncio.Task[None] | None = None
        # While it is set, no partition is read.
        self._adrift = asyncio.Event()

    async def run(self, stopping: asyncio.Event, watching: Work) -> None:
        """Returns once `stopping` is set and all that was fetched has been delivered."""
        self._consumer.subscribe(self._settings.topics.inputs, listener=self)
        fetching = self._start(self._fetch())
        for work in (self._deliver(), watching, self._drain(stopping, fetching)):
            self._start(work)
        try:
            await self._ended
        finally:
            unfinished: list[asyncio.Future[Any]] = [*self._tasks, *self._queue, *self._aside]
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await self._delivery.close()
            self._health.joined = False
            self._idle.set()

    def is_idle(self) -> bool:
        return self._idle.is_set() and not self._adrift.is_set()

    def notice(self, topics: Mapping[str, TopicState]) -> None:
        if self._positions.need_mending(topics):
            self._halt()

    async def lag(self, topics: Mapping[str, TopicState]) -> dict[TopicPartition, int]:
        """Records written to each of our partitions that still exist, and not yet delivered."""
        ours = [
            place
            for place in self._consumer.assignment()
            if place.topic in topics and place.partition < topics[place.topic].partitions
        ]
        lag = {}
        for partition, end in (await self._consumer.end_offsets(ours)).items():
            position = await self._consumer.position(partition)
            lag[partition] = max(0, end - position) + self._undelivered[partition]
        return lag if self._health.joined else {}

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        # aiokafka hands out no more records, and keeps up its heartbeat while we finish.
        if self._holding is not None:
            self._holding.cancel()
            await asyncio.wait([self._holding])
        await self._idle.wait()

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        if self._ended.done():
            return
        self._delivery.group.joined()
        self._halt()
        for partition in assigned:
            # Until we have found the position. Without any, aiokafka would look for one itself.
            self._consumer.seek(partition, 0)
        self._holding = self._start(self._hold(assigned))

    def _start(self, work: Work) -> asyncio.Task[None]:
        def done(task: asyncio.Task[None]) -> None:
            self._tasks.remove(task)
            if not task.cancelled() and (error := task.exception()) and not self._ended.done():
                self._ended.set_exception(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(done)
        return task

    def _halt(self) -> None:
        self._adrift.set()
        self._consumer.pause(*self._consumer.assignment())

    async def _hold(self, partitions: set[TopicPartition]) -> None:
        """Keeps the partitions at valid positions, until they are revoked."""
        async with asyncio.timeout(2 * PATIENCE_SECONDS):
            await self._delivery.take_over(partitions)
            await self._positions.start(partitions)
        self._health.joined = True
        self._delivery.metrics.assigned(len(partitions))
        names = [f"{topic}:{partition}" for topic, partition in sorted(partitions)]
        log.info("joined the group", extra={"partitions": names})
        while True:
            if not self._positions.doubted:
                self._adrift.clear()
                resume(self._consumer, *partitions)
            await self._adrift.wait()
            await self._idle.wait()
            await self._positions.mend()

    async def _fetch(self) -> None:
        while True:
            while self._is_full():
                self._room.clear()
                await self._room.wait()
            await self._fetch_batch()

    async def _fetch_batch(self) -> None:
        most_bytes = self._lanes.router.reader.max_bytes
        try:
            fetched = await take(self._consumer, 1000, self._settings.batch_size, most_bytes)
        except errors.OffsetOutOfRangeError as error:
            self._positions.doubted.update(error.args[0])
            self._halt()
            return
        fetched = self._positions.trusted(fetched)
        if self._positions.doubted:
            self._halt()
        # Nothing may be awaited until the batch is queued, or a rebalance could miss it.
        ordinary = []
        for partition, records in fetched.items():
            self._idle.clear()
            self._undelivered[partition] += len(records)
            self._held_bytes += sum(map(weight, records))
            if has_large(records):
                # Only this partition waits, since its order is kept.
                self._consumer.pause(partition)
                routing = self._route(records)
                self._aside.add(routing)
                routing.add_done_callback(partial(self._rejoin, partition))
            else:
                ordinary += records
        if ordinary:
            self._queue.append(self._route(ordinary))

    def _is_full(self) -> bool:
        # A batch for each thread and one to follow, besides the one that is being delivered.
        return (
            len(self._queue) > self._settings.threads
            or len(self._aside) >= _MOST_ASIDE
            or self._held_bytes >= _MOST_HELD_BYTES
        )

    def _route(self, records: list[ConsumerRecord]) -> Routing:
        routing = self._lanes.route(records)
        self._records_of[routing] = records
        routing.add_done_callback(lambda _: self._routed.set())
        return routing

    def _rejoin(self, partition: TopicPartition, routing: Routing) -> None:
        self._aside.remove(routing)
        self._queue.append(routing)
        self._routed.set()
        if not (self._adrift.is_set() or self._ended.done()):
            resume(self._consumer, partition)

    async def _deliver(self) -> None:
        delivery = self._delivery
        while True:
            if not (self._queue and self._queue[0].done()):
                self._routed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(delivery.commit_due):
                        await self._routed.wait()
            batch = self._take_routed()
            async with asyncio.timeout(PATIENCE_SECONDS) as patience:
                reroute = partial(self._reroute, patience)
                await (delivery.deliver(batch, reroute) if batch else delivery.commit_if_due())
            if batch:
                self._held_bytes -= sum(weight(routed.record) for routed in batch)
                self._room.set()
                self._health.progressed()
                self._undelivered -= Counter((r.record.topic, r.record.partition) for r in batch)
                batch.clear()  # It would stay in memory until the next is ready.
            if not (self._queue or self._aside or delivery.commit_due):
                self._idle.set()

    async def _reroute(
        self, patience: asyncio.Timeout, record: ConsumerRecord, caps: Caps
    ) -> Routed:
        """The time that scoring takes is not the brokers' fault."""
        patience.reschedule(None)
        (routed,) = await self._lanes.route([record], caps)
        patience.reschedule(asyncio.get_running_loop().time() + PATIENCE_SECONDS)
        return routed

    def _take_routed(self) -> list[Routed]:
        """Batches that are ready leave as one, so a slow broker makes them grow."""
        # The size bounds what a crash repeats. A transaction repeats nothing, and costs the
        # brokers a write to each of its partitions however few records it holds.
        bounded = self._settings.delivery == "at-least-once"
        batch: list[Routed] = []
        while self._queue and self._queue[0].done():
            if bounded and len(batch) + len(self._queue[0].result()) > self._settings.batch_size:
                break
            routing = self._queue.popleft()
            batch += routing.result()
            if rest := self._records_of.pop(routing)[len(routing.result()) :]:
                self._queue.appendleft(self._route(rest))
            self._room.set()
        return batch

    async def _drain(self, stopping: asyncio.Event, fetching: asyncio.Task[None]) -> None:
        await stopping.wait()
        fetching.cancel()
        await self._idle.wait()
        if not self._ended.done():
            self._ended.set_result(None)
