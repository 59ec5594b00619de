"""Asks the brokers about our topics every few seconds. An idle consumer would notice nothing."""

import asyncio
import logging
from dataclasses import dataclass, field
from time import monotonic

from aiokafka import errors

from stream_app.streaming.kafka.group import Group, TopicState
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.pipeline import PATIENCE_SECONDS, Pipeline

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 2.0


@dataclass
class Watch:
    pipeline: Pipeline
    group: Group
    inputs: tuple[str, ...]
    health: Health
    metrics: Metrics
    _was_idle: bool = field(default=False, init=False)

    async def run(self) -> None:
        """Fails after a long outage, since the brokers may have come back at other addresses."""
        silence = self.health.silence_seconds
        answered = monotonic()
        while True:
            try:
                async with asyncio.timeout(silence):
                    topics = await self.group.describe(self.inputs)
                    answered = monotonic()
                    await self._take_stock(topics)
            except TimeoutError:
                log.warning("the brokers do not answer; trying on")
                self.metrics.failures.labels("unreachable").inc()
                if monotonic() - answered > PATIENCE_SECONDS:
                    raise errors.KafkaConnectionError("the brokers do not answer") from None
            await asyncio.sleep(min(_PAUSE_SECONDS, silence / 4))

    async def _take_stock(self, topics: dict[str, TopicState]) -> None:
        health = self.health
        health.missing_inputs = [name for name in self.inputs if name not in topics]
        for name in health.missing_inputs:
            log.warning("the input topic %s is gone; waiting for it to come back", name)
        self.pipeline.notice(topics)
        try:
            if health.joined:
                self.metrics.lag(await self.pipeline.lag(topics))
        except errors.KafkaError as error:
            # A rebalance can get in the way; the last figure then stands.
            log.debug("cannot measure the lag: %s", error)
        if not health.brokers_answer():
            log.info("the brokers answer again")
        health.answered()
        # Just after joining, a pipeline is idle though the record that it fails on is waiting.
        idle = health.joined and self.pipeline.is_idle()
        if idle and self._was_idle:
            health.progressed()
        self._was_idle = idle
