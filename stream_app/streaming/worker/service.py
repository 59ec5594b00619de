"""One member of the consumer group: starts up, then keeps a pipeline running."""

import asyncio
import gc
import logging
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from aiokafka import errors

from stream_app import Scorer
from stream_app.documents import MessageReader
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.cluster import check_cluster, describe
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.worker.delivery import AtLeastOnce, ExactlyOnce
from stream_app.streaming.worker.envelopes import Envelopes
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.pipeline import Pipeline
from stream_app.streaming.worker.ports import free_port
from stream_app.streaming.worker.router import Router
from stream_app.streaming.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 10.0
# Failures that only the operator can mend, and what to tell them.
_FATAL: dict[type[BaseException], str] = {
    errors.TopicAuthorizationFailedError: "not authorised to read or write a topic",
    errors.GroupAuthorizationFailedError: "not authorised to use the group",
    errors.TransactionalIdAuthorizationFailed: "not authorised to use a transactional id",
    errors.ClusterAuthorizationFailedError: "not authorised to write idempotently",
    errors.InvalidSessionTimeoutError: "the broker does not allow this session_timeout_ms",
    errors.InvalidTransactionTimeout: "the broker does not allow this transaction_timeout_ms",
    errors.InconsistentGroupProtocolError: "another kind of consumer is using the group",
    errors.InvalidGroupIdError: "the broker does not allow this group name",
    errors.NoOffsetForPartitionError: "the group has no offset, and auto_offset_reset is none",
    errors.OffsetOutOfRangeError: "the group's offset has expired, and auto_offset_reset is none",
    errors.IncompatibleBrokerVersion: "the broker lacks a feature that we need",
}


class Worker:
    def __init__(
        self,
        connection: Connection,
        settings: WorkerSettings,
        reader: MessageReader,
        load_scorer: Callable[[], Scorer],
    ) -> None:
        self.settings = replace(settings, http_port=settings.http_port or free_port())
        self.health = Health(settings.stuck_seconds)
        self.metrics = Metrics(self.health)
        self.stopping = asyncio.Event()
        self._connection = connection
        self._reader = reader
        self._load_scorer = load_scorer
        self.limits = Limits(connection, settings.topics.outputs, settings.max_message_bytes)
        self._pipeline: Pipeline | None = None

    async def run(self) -> None:
        """Returns once `stopping` is set. Raises ReadgateError for what the operator must mend."""
        settings = self.settings
        router = self.router(await self._start())
        threads = ThreadPoolExecutor(settings.threads, thread_name_prefix="scoring")
        pause = 0.0
        try:
            while not self.stopping.is_set():
                began = monotonic()
                try:
                    await self._run_pipeline(router, threads)
                except Exception as error:
                    self._report(error)
                    recurring = monotonic() - began < 6 * _LONGEST_PAUSE_SECONDS
                    pause = min(2 * pause + 0.1, _LONGEST_PAUSE_SECONDS) if recurring else 0.1
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self.stopping.wait(), pause)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def router(self, scorer: Scorer) -> Router:
        envelopes = Envelopes(self.settings.topics, self.limits, scorer.version)
        emit_text = self.settings.emit == "text" or scorer.options.clean
        return Router(self._reader, scorer, envelopes, self.metrics, emit_text=emit_text)

    async def measure_lag(self) -> None:
        if self._pipeline is not None and self.health.joined:
            # A rebalance or an outage can get in the way; the last figure then stands.
            with suppress(errors.KafkaError, TimeoutError):
                async with asyncio.timeout(5):
                    self.metrics.lag(await self._pipeline.lag())

    async def _start(self) -> Scorer:
        settings = self.settings
        scorer, _ = await asyncio.gather(asyncio.to_thread(self._load_scorer), self._check())
        # The model and the libraries stay for good; the collector need not walk them again.
        gc.freeze()
        self.health.model_loaded = True
        self.health.progressed()
        self.metrics.model(scorer.version, scorer.threshold)
        log.info(
            "started",
            extra={
                "model": scorer.version,
                "threshold": scorer.threshold,
                "brokers": self._connection.brokers,
                "group": settings.group,
                "delivery": settings.delivery,
                "inputs": settings.topics.inputs,
                "outputs": settings.topics.outputs,
                "http": f"{settings.http_host}:{settings.http_port}",
            },
        )
        return scorer

    async def _check(self) -> None:
        settings = self.settings
        await check_cluster(self._connection, settings.topics.names, settings.create_topics)
        await self.limits.refresh()

    async def _run_pipeline(self, router: Router, threads: Executor) -> None:
        settings = self.settings
        mode = ExactlyOnce if settings.delivery == "exactly-once" else AtLeastOnce
        async with self._connection.consumer(settings.group) as consumer:
            delivery = mode(
                consumer, self._connection, settings, self.limits, router.envelopes, self.metrics
            )
            self._pipeline = Pipeline(consumer, router, threads, delivery, settings, self.health)
            try:
                await self._pipeline.run(self.stopping)
            finally:
                self._pipeline = None

    def _report(self, error: Exception) -> None:
        # aiokafka wraps some errors of its background tasks.
        for cause in (error, error.__cause__):
            if cause is not None and type(cause) in _FATAL:
                raise ReadgateError(f"{_FATAL[type(cause)]}: {describe(cause)}") from error
        self.metrics.failures.labels("session").inc()
        self.metrics.assigned(0)
        expected = isinstance(error, errors.KafkaError | OSError)
        log.warning(
            "starting again from the committed offsets: %s",
            describe(error),
            exc_info=None if expected else error,
        )
