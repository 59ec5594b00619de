"""The batch loop: fetch, route in a thread, deliver in order. A few batches overlap."""

import asyncio
import logging
from collections import Counter
from concurrent.futures import Executor
from itertools import chain

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition

from stream_app.streaming.worker.delivery import Delivery
from stream_app.streaming.worker.envelopes import Routed
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.router import Router
from stream_app.streaming.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

# aiokafka retries a passing failure for ever; after this long, fresh clients try instead.
_DELIVERY_SECONDS = 60.0
# A pause after a short batch lets the next one grow, and a batch costs more than a document.
_LINGER_SECONDS = 0.01

_Pending = tuple[asyncio.Future[list[Routed]], dict[TopicPartition, int]]


class Pipeline(ConsumerRebalanceListener):
    """Lives as long as its consumer. It ends when told to stop, or with the first failure."""

    def __init__(
        self,
        consumer: AIOKafkaConsumer,
        router: Router,
        threads: Executor,
        delivery: Delivery,
        settings: WorkerSettings,
        health: Health,
    ) -> None:
        self._consumer = consumer
        self._router = router
        self._threads = threads
        self._delivery = delivery
        self._settings = settings
        self._health = health
        self._pending: asyncio.Queue[_Pending] = asyncio.Queue()
        # A batch for each thread, one being delivered, and one ready for whichever ends first.
        self._room = asyncio.Semaphore(settings.threads + 2)
        self._undelivered: Counter[TopicPartition] = Counter()
        self._idle = asyncio.Event()
        self._idle.set()

    async def run(self, stopping: asyncio.Event) -> None:
        """Returns once `stopping` is set and all that was fetched has been delivered."""
        self._consumer.subscribe(self._settings.topics.inputs, listener=self)
        fetching = asyncio.create_task(self._fetch())
        delivering = asyncio.create_task(self._deliver())
        draining = asyncio.create_task(self._drain(stopping, fetching))
        tasks = {fetching, delivering, draining}
        try:
            while not draining.done():
                done, tasks = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    if task is not fetching or not stopping.is_set():
                        task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            while not self._pending.empty():
                self._pending.get_nowait()[0].cancel()
            await self._delivery.close()
            self._health.joined = False
            self._idle.set()

    async def lag(self) -> dict[TopicPartition, int]:
        """Records written to each of our partitions and not yet delivered."""
        ends = await self._consumer.end_offsets(list(self._consumer.assignment()))
        lag = {}
        for partition, end in ends.items():
            position = await self._consumer.position(partition)
            lag[partition] = max(0, end - position) + self._undelivered[partition]
        return lag

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        # aiokafka hands out no more records, and keeps up its heartbeat while we finish.
        await self._idle.wait()
        await self._delivery.release()

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        # aiokafka has dropped what it fetched before and starts from the committed offsets.
        self._health.joined = True
        self._delivery.metrics.assigned(len(assigned))
        names = [f"{topic}:{partition}" for topic, partition in sorted(assigned)]
        log.info("joined the group", extra={"partitions": names})

    async def _fetch(self) -> None:
        loop = asyncio.get_running_loop()
        size = self._settings.batch_size
        while True:
            await self._room.acquire()
            fetched = await self._consumer.getmany(timeout_ms=1000, max_records=size)
            # Nothing may be awaited until the batch is queued, or a rebalance could miss it.
            if not fetched:
                self._room.release()
                if self._idle.is_set() and self._health.joined:
                    self._health.progressed()
                continue
            records = list(chain.from_iterable(fetched.values()))
            counts = {partition: len(share) for partition, share in fetched.items()}
            self._undelivered.update(counts)
            self._idle.clear()
            routing = loop.run_in_executor(self._threads, self._router.route, records)
            self._pending.put_nowait((routing, counts))
            if len(records) < size:
                await asyncio.sleep(_LINGER_SECONDS)

    async def _deliver(self) -> None:
        while True:
            routing, counts = await self._pending.get()
            batch = await routing
            async with asyncio.timeout(_DELIVERY_SECONDS):
                await self._delivery.deliver(batch)
            self._health.progressed()
            self._undelivered.subtract(counts)
            self._room.release()
            if self._pending.empty():
                self._idle.set()

    async def _drain(self, stopping: asyncio.Event, fetching: asyncio.Task[None]) -> None:
        await stopping.wait()
        fetching.cancel()
        await self._idle.wait()
