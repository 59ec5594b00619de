"""One member of the consumer group: starts up, then keeps a pipeline running."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from time import monotonic

from aiokafka import errors

from stream_app.corpus.collector import collect_rarely
from stream_app.documents import MessageReader
from stream_app.errors import ReadgateError
from stream_app.scoring.scorer import Scorer
from stream_app.streaming.kafka.cluster import check_cluster, describe
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.group import Group
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.worker.delivery import AtLeastOnce, ExactlyOnce
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.pipeline import Pipeline
from stream_app.streaming.worker.ports import free_port
from stream_app.streaming.worker.positions import Positions
from stream_app.streaming.worker.router import Router
from stream_app.streaming.worker.settings import WorkerSettings
from stream_app.streaming.worker.threads import RoutingThreads
from stream_app.streaming.worker.watch import watch
from stream_app.streaming.worker.wrapper import Outputs

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 10.0
# A page's features take about 20 KB until its message has left, and several records may wait.
_MOST_PAGES_WITH_FEATURES = 2000
# A message that outlasted the liveness probe would be begun again after each restart.
_MOST_LIST_SECONDS = 40
# Only the operator can mend these failures, and is told this.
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
    errors.OffsetOutOfRangeError: "an offset no longer fits its log, and auto_offset_reset is none",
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
        self._identities: dict[str, str] = {}

    async def run(self) -> None:
        """This returns once `stopping` is set. The operator must mend a ReadgateError."""
        with closing(RoutingThreads(self.settings.threads)) as threads:
            router, pause = self.router(await self._start(threads)), 0.0
            while not self.stopping.is_set():
                began = monotonic()
                try:
                    await self._run_pipeline(threads, router)
                except Exception as error:
                    self._report(error)
                    recurring = monotonic() - began < 6 * _LONGEST_PAUSE_SECONDS
                    pause = min(2 * pause + 0.1, _LONGEST_PAUSE_SECONDS) if recurring else 0.1
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self.stopping.wait(), pause)

    def router(self, scorer: Scorer) -> Router:
        options = scorer.options
        topics, compression = self.settings.topics, self.settings.compression
        outputs = Outputs(topics, self.limits, scorer.version, compression)
        emit_text = self.settings.emit == "text" or options.emits_text
        reader = replace(self._reader, max_list_seconds=_MOST_LIST_SECONDS)
        if options.features:
            reader = replace(reader, max_pages=_MOST_PAGES_WITH_FEATURES)
        return Router(reader, scorer, outputs, self.metrics, emit_text, self._connection.registry)

    async def _start(self, threads: RoutingThreads) -> Scorer:
        settings = self.settings
        # Memory that loading has freed is reused only by the same thread.
        loading = asyncio.wrap_future(threads.ordinary.submit(self._load_scorer))
        scorer, _ = await asyncio.gather(loading, self._check())
        collect_rarely()
        self.health.model_loaded, self.health.last_answer = True, monotonic()
        self.health.progressed()
        self.metrics.model.labels(scorer.version, scorer.threshold).set(1)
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
        topics, create = self.settings.topics, self.settings.create_topics
        await check_cluster(self._connection, topics.names, create, topics.outputs)
        await self.limits.refresh()

    async def _run_pipeline(self, threads: RoutingThreads, router: Router) -> None:
        settings, metrics = self.settings, self.metrics
        mode = ExactlyOnce if settings.delivery == "exactly-once" else AtLeastOnce
        policy = self._connection.options.get("auto_offset_reset", "earliest")
        # aiokafka would reset an offset without a word. Positions does it instead.
        async with self._connection.consumer(settings.group, auto_offset_reset="none") as consumer:
            group = Group(consumer, settings.group, self._identities, settings.commit_seconds)
            delivery = mode(group, self._connection, settings, router.outputs, metrics)
            positions = Positions(consumer, group, settings, policy, metrics)
            pipeline = Pipeline(threads, router, positions, delivery, self.health)
            await pipeline.run(self.stopping, watch(pipeline))

    def _report(self, error: Exception) -> None:
        # aiokafka wraps some errors of its background tasks.
        for cause in (error, error.__cause__):
            if cause is not None and type(cause) in _FATAL:
                raise ReadgateError(f"{_FATAL[type(cause)]}: {describe(cause)}") from error
        self.metrics.failures.labels("session").inc()
        self.metrics.partitions.set(0)
        self.health.failing = True
        expected = isinstance(error, errors.KafkaError | OSError)
        log.warning(
            "starting again from the committed offsets: %s",
            describe(error),
            exc_info=None if expected else error,
        )
