"""The threads that route batches. Very large records have one to themselves."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

from aiokafka import ConsumerRecord

from stream_app.streaming.worker.envelopes import Caps, Routed
from stream_app.streaming.worker.headers import source_of
from stream_app.streaming.worker.router import Router

log = logging.getLogger(__name__)

# From here on, one record takes about as long as a whole batch of ordinary ones.
_LARGE_BYTES = 1 << 20
_SLOW_SECONDS = 5.0

Routing = asyncio.Future[list[Routed]]


def has_large(records: list[ConsumerRecord]) -> bool:
    return any(record.serialized_value_size > _LARGE_BYTES for record in records)


class RoutingThreads:
    def __init__(self, router: Router, threads: int) -> None:
        self.router = router
        self._ordinary = ThreadPoolExecutor(threads, thread_name_prefix="scoring")
        self._large = ThreadPoolExecutor(1, thread_name_prefix="scoring-large")

    def route(self, records: list[ConsumerRecord], caps: Caps | None = None) -> Routing:
        """A slow batch is logged while it runs, in case it never ends."""
        loop = asyncio.get_running_loop()
        router = self.router.capped(caps) if caps else self.router

        def watch() -> None:
            if not routing.done():
                timer = loop.call_later(_SLOW_SECONDS, _report_slow, records)
                routing.add_done_callback(lambda _: timer.cancel())

        def work() -> list[Routed]:
            loop.call_soon_threadsafe(watch)
            return router.route(records)

        routing = loop.run_in_executor(self._large if has_large(records) else self._ordinary, work)
        return routing

    def close(self) -> None:
        for threads in (self._ordinary, self._large):
            threads.shutdown(wait=False, cancel_futures=True)


def _report_slow(records: list[ConsumerRecord]) -> None:
    largest = max(records, key=lambda record: record.serialized_value_size)
    source, size = source_of(largest), largest.serialized_value_size
    log.warning(
        "a slow batch: %d records have taken %.0f s; the largest, of %d bytes, is %s",
        *(len(records), _SLOW_SECONDS, size, source),
        extra={"source": source},
    )
