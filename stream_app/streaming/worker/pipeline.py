"""The batch loop: fetch, route in a thread, deliver in order. A few batches overlap."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from aiokafka import ConsumerRebalanceListener, ConsumerRecord, TopicPartition, errors

from stream_app.streaming.kafka.group import TopicState
from stream_app.streaming.kafka.patches import resume, take
from stream_app.streaming.kafka.records import weight
from stream_app.streaming.worker.delivery import Delivery
from stream_app.streaming.worker.envelopes import Caps, Routed
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.positions import Positions
from stream_app.streaming.worker.threads import Routing, RoutingThreads, has_large

log = logging.getLogger(__name__)

# aiokafka retries a passing failure for ever; after this long, fresh clients try instead.
PATIENCE_SECONDS = 60.0
# With this many partitions waiting on large records, fetching waits too, which bounds memory.
_MOST_ASIDE = 4
# So it does with this much fetched and not yet delivered, counted once unpacked.
_MOST_HELD_BYTES = 24 << 20

Work = Coroutine[Any, Any, None]


class Pipeline(ConsumerRebalanceListener):
    """A pipeline lives as long as its consumer, and ends when told to or at the first failure."""

    def __init__(
        self, threads: RoutingThreads, positions: Positions, delivery: Delivery, health: Health
    ) -> None:
        self.delivery, self.health = delivery, health
        self._threads, self._positions = threads, positions
        self._consumer, self._settings = positions.consumer, delivery.settings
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
        self._halted = asyncio.Event()

    async def run(self, stopping: asyncio.Event, watching: Work) -> None:
        """This returns once `stopping` is set and all that was fetched has been delivered."""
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
            await self.delivery.close()
            self.health.joined = False
            self._idle.set()

    def is_idle(self) -> bool:
        return self._idle.is_set() and not self._halted.is_set()

    async def notice(self, topics: Mapping[str, TopicState]) -> None:
        """The topics' state may call for a check of the positions. The lag is measured too."""
        if self._positions.need_repair(topics):
            self._halt()
        ours = [
            each
            for each in self._consumer.assignment()
            if each.topic in topics and each.partition < topics[each.topic].partitions
        ]
        if not self.health.joined:
            return
        lag = {}
        try:
            for partition, end in (await self._consumer.end_offsets(ours)).items():
                position = await self._consumer.position(partition)
                lag[partition] = max(0, end - position) + self._undelivered[partition]
        except errors.KafkaError as error:
            # A rebalance can get in the way; the last figure then stands.
            log.debug("cannot measure the lag: %s", error)
            return
        self.delivery.metrics.lag.clear()
        for partition, records in lag.items():
            self.delivery.metrics.lag.labels(*partition).set(records)

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        # aiokafka hands out no more records, and keeps up its heartbeat while we finish.
        if self._holding is not None:
            self._holding.cancel()
            await asyncio.wait([self._holding])
        await self._idle.wait()

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        if self._ended.done():
            return
        self.delivery.group.joined()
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
        self._halted.set()
        self._consumer.pause(*self._consumer.assignment())

    async def _hold(self, partitions: set[TopicPartition]) -> None:
        """The partitions are kept at valid positions, until they are revoked."""
        async with asyncio.timeout(2 * PATIENCE_SECONDS):
            await self.delivery.take_over(partitions)
            await self._positions.start(partitions)
        self.health.joined = True
        self.delivery.metrics.partitions.set(len(partitions))
        names = [f"{topic}:{partition}" for topic, partition in sorted(partitions)]
        log.info("joined the group", extra={"partitions": names})
        while True:
            if not self._positions.unchecked:
                self._halted.clear()
                resume(self._consumer, *partitions)
            await self._halted.wait()
            await self._idle.wait()
            await self._positions.repair()

    async def _fetch(self) -> None:
        while True:
            while self._is_full():
                self._room.clear()
                await self._room.wait()
            await self._fetch_batch()

    async def _fetch_batch(self) -> None:
        most_bytes = self._threads.router.reader.max_bytes
        try:
            fetched = await take(self._consumer, 1000, self._settings.batch_size, most_bytes)
        except errors.OffsetOutOfRangeError as error:
            self._positions.unchecked.update(error.args[0])
            self._halt()
            return
        fetched = self._positions.trusted(fetched)
        if self._positions.unchecked:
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
        routing = self._threads.route(records)
        self._records_of[routing] = records
        routing.add_done_callback(lambda _: self._routed.set())
        return routing

    def _rejoin(self, partition: TopicPartition, routing: Routing) -> None:
        self._aside.remove(routing)
        self._queue.append(routing)
        self._routed.set()
        if not (self._halted.is_set() or self._ended.done()):
            resume(self._consumer, partition)

    async def _deliver(self) -> None:
        delivery = self.delivery
        while True:
            if not (self._queue and self._queue[0].done()):
                self._routed.clear()
                seconds = delivery.commit_due and delivery.commit_due - monotonic()
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._routed.wait()
            batch = self._take_routed()
            async with asyncio.timeout(PATIENCE_SECONDS) as patience:
                reroute = partial(self._reroute, patience)
                await (delivery.deliver(batch, reroute) if batch else delivery.commit_if_due())
            if batch:
                self._held_bytes -= sum(weight(routed.record) for routed in batch)
                self._room.set()
                self.health.progressed()
                self._undelivered -= Counter((r.record.topic, r.record.partition) for r in batch)
                batch.clear()  # It would stay in memory until the next is ready.
            if not (self._queue or self._aside or delivery.commit_due):
                self._idle.set()

    async def _reroute(
        self, patience: asyncio.Timeout, record: ConsumerRecord, caps: Caps
    ) -> Routed:
        """The time that scoring takes is not the brokers' fault."""
        patience.reschedule(None)
        (routed,) = await self._threads.route([record], caps)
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
