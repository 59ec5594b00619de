"""The order of sending, confirming and committing. No other file commits an offset.

An offset moves only once the broker has confirmed all that was published for the records before
it. Any failure that is not handled here leaves the offset where it was.
"""

import logging
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from itertools import groupby

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from stream_app.streaming.kafka.aiokafka_fixes import InvalidRecordError
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.sender import Message, Sender, all_or_cancel
from stream_app.streaming.worker.envelopes import Envelopes, Routed
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

# Errors by which a broker objects to a message itself, so that sending it again cannot help.
_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
_REFUSALS = (*_TOO_LARGE, InvalidRecordError, errors.InvalidTimestampError)


@dataclass
class Delivery(ABC):
    consumer: AIOKafkaConsumer
    connection: Connection
    settings: WorkerSettings
    limits: Limits
    envelopes: Envelopes
    metrics: Metrics

    @abstractmethod
    async def deliver(self, batch: list[Routed]) -> None:
        """Publish a batch and commit it. Batches must come one at a time, in the order fetched."""

    @abstractmethod
    async def release(self) -> None:
        """The partitions are going to another worker. No batch is under way."""

    @abstractmethod
    async def close(self) -> None:
        """Abandon whatever is under way."""

    @abstractmethod
    async def _attempt(self, batch: list[Routed]) -> None:
        """Send, confirm, commit. After a refusal the next attempt has a fresh producer."""

    async def _despite_refusals(self, batch: list[Routed]) -> None:
        try:
            await self._attempt(batch)
        except _REFUSALS as refusal:
            # The broker does not say which message it objects to.
            log.warning("a batch was refused; sending its records singly: %s", refusal)
            self.metrics.failures.labels("refused").inc()
            await self.limits.refresh()
            for routed in batch:
                await self._attempt_alone(routed)

    async def _attempt_alone(self, routed: Routed) -> None:
        try:
            await self._attempt([routed])
        except _REFUSALS as refusal:
            if routed.is_pointer:
                raise
            reason = "too_large" if isinstance(refusal, _TOO_LARGE) else "refused"
            detail = f"{routed.messages[0].topic} answered {type(refusal).__name__}"
            was_dead_letter = routed.verdicts[0].route == "dead_letter"
            plainer = self.envelopes.pointer if was_dead_letter else self.envelopes.dead_letter
            await self._attempt_alone(plainer(routed.record, reason, detail))

    async def _open_sender(self, transactional_id: str | None = None) -> Sender:
        compression = self.settings.compression
        return await Sender.open(self.connection, self.limits, compression, transactional_id)


class AtLeastOnce(Delivery):
    """A crash between confirming and committing repeats the batch."""

    _sender: Sender | None = None

    async def deliver(self, batch: list[Routed]) -> None:
        await self._despite_refusals(batch)

    async def release(self) -> None:
        """The one producer serves any partition."""

    async def close(self) -> None:
        sender, self._sender = self._sender, None
        if sender is not None:
            await sender.close()

    async def _attempt(self, batch: list[Routed]) -> None:
        if self._sender is None:
            self._sender = await self._open_sender()
        try:
            with self.metrics.timing("send"):
                await self._sender.send(_messages(batch))
        except _REFUSALS:
            await self.close()
            raise
        self.metrics.count(batch)
        try:
            with self.metrics.timing("commit"):
                await self.consumer.commit(_next_offsets(batch))
        except errors.CommitFailedError:
            log.warning("the group rebalanced before a commit, so a batch will be repeated")
            self.metrics.failures.labels("commit").inc()


@dataclass
class ExactlyOnce(Delivery):
    """One transaction holds a partition's share of a batch and its offset.

    The transactional id belongs to the input partition, not to the worker: whoever opens it
    fences the last owner and settles the transaction that it left open.
    """

    _senders: dict[TopicPartition, Sender] = field(default_factory=dict, init=False)
    _committed_at_open: dict[TopicPartition, int] = field(default_factory=dict, init=False)

    async def deliver(self, batch: list[Routed]) -> None:
        shares = [list(share) for _, share in groupby(batch, _partition)]
        await all_or_cancel(self._despite_refusals(share) for share in shares)

    async def release(self) -> None:
        await self.close()

    async def close(self) -> None:
        while self._senders:
            await self._senders.popitem()[1].close()

    async def _attempt(self, batch: list[Routed]) -> None:
        partition = _partition(batch[0])
        sender = self._senders.get(partition) or await self._take_over(partition)
        # The last owner may have committed more after we had started to fetch.
        done = self._committed_at_open[partition]
        batch = [routed for routed in batch if routed.record.offset >= done]
        if not batch:
            return
        await sender.producer.begin_transaction()
        try:
            with self.metrics.timing("send"):
                await sender.send(_messages(batch))
        except _REFUSALS:
            # Opening the id again aborts this transaction.
            await self._senders.pop(partition).close()
            raise
        with self.metrics.timing("commit"):
            offsets = _next_offsets(batch)
            await sender.producer.send_offsets_to_transaction(offsets, self.settings.group)
            await sender.producer.commit_transaction()
        self.metrics.count(batch)

    async def _take_over(self, partition: TopicPartition) -> Sender:
        name = f"{self.settings.group}:{partition.topic}:{partition.partition}"
        sender = self._senders[partition] = await self._open_sender(name)
        # Only after fencing is the committed offset final.
        self._committed_at_open[partition] = await self.consumer.committed(partition) or 0
        return sender


def _partition(routed: Routed) -> TopicPartition:
    return TopicPartition(routed.record.topic, routed.record.partition)


def _messages(batch: list[Routed]) -> list[Message]:
    return [message for routed in batch for message in routed.messages]


def _next_offsets(batch: list[Routed]) -> dict[TopicPartition, int]:
    last = {(r.record.topic, r.record.partition): r.record.offset for r in batch}
    return {TopicPartition(*place): offset + 1 for place, offset in last.items()}
