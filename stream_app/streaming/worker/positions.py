"""Where each partition is read from. An offset that has to be given up is never a quiet matter."""

import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from stream_app.streaming.kafka.group import Group, TopicState
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.settings import WorkerSettings

log = logging.getLogger(__name__)


@dataclass
class Positions:
    """`policy` is the operator's `auto_offset_reset`. Nothing may be under way during a call."""

    consumer: AIOKafkaConsumer
    group: Group
    settings: WorkerSettings
    policy: str
    metrics: Metrics

    async def start(self, partitions: Collection[TopicPartition]) -> None:
        """Go to the committed offsets."""
        recreated = await self._identify()
        stable = self.settings.delivery == "exactly-once"
        committed = await self.group.committed(partitions, stable=stable) if partitions else {}
        stale: list[TopicPartition] = []
        unread: list[TopicPartition] = []
        for partition in partitions:
            if (mark := committed.get(partition)) is None:
                # Kafka deletes a topic's offsets with it.
                (stale if partition.topic in recreated else unread).append(partition)
            elif _is_successor(self.group.identities[partition.topic], mark.metadata):
                stale.append(partition)
            else:
                self.consumer.seek(partition, mark.offset)
        if unread and self.policy == "none":
            raise errors.NoOffsetForPartitionError(unread[0])
        for partition, offset in (await self._by_policy(unread)).items():
            self.consumer.seek(partition, offset)
        await self._start_over(stale)

    async def mend(self, out_of_range: dict[TopicPartition, int]) -> None:
        """Move on in recreated topics and in the partitions given, which it takes out."""
        recreated = await self._identify()
        stale = [place for place in self.consumer.assignment() if place.topic in recreated]
        await self._start_over(stale)
        lost = {place: offset for place, offset in out_of_range.items() if place not in stale}
        out_of_range.clear()
        if lost and self.policy == "none":
            raise errors.OffsetOutOfRangeError(lost)
        firsts = await self.consumer.beginning_offsets(list(lost))
        offsets = await self._by_policy(list(lost))
        for partition, offset in lost.items():
            if (missed := firsts[partition] - offset) > 0:
                cause, why = "expired", f"up to {missed:,} records were deleted unread"
            else:
                cause, why = "beyond_end", "the log is shorter, as after a restore"
            what = f"offset {offset} is out of range: {why}"
            self._report(partition, cause, what, offsets[partition])
        await self._move(offsets)

    def recreated(self, topics: Mapping[str, TopicState]) -> set[str]:
        known = self.group.identities
        return {
            name
            for name in self._our_topics() & topics.keys()
            if _is_successor(topics[name].identity, known.get(name, ""))
        }

    def _our_topics(self) -> set[str]:
        return {partition.topic for partition in self.consumer.assignment()}

    async def _identify(self) -> set[str]:
        topics = await self.group.describe(self.settings.topics.inputs)
        recreated = self.recreated(topics)
        known = self.group.identities
        for name in self._our_topics():
            known[name] = topics[name].identity if name in topics else known.get(name, "")
        return recreated

    async def _start_over(self, partitions: list[TopicPartition]) -> None:
        firsts = await self.consumer.beginning_offsets(partitions)
        for partition, offset in firsts.items():
            self._report(partition, "recreated", "the topic was deleted and made again", offset)
        await self._move(firsts)

    async def _by_policy(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        latest = self.policy == "latest"
        find = self.consumer.end_offsets if latest else self.consumer.beginning_offsets
        return dict(await find(partitions))

    async def _move(self, offsets: dict[TopicPartition, int]) -> None:
        for partition, offset in offsets.items():
            self.consumer.seek(partition, offset)
        # Left in place, the old offset would look valid once the log had grown past it.
        if offsets:
            with suppress(errors.CommitFailedError):
                await self.group.commit(offsets)

    def _report(self, partition: TopicPartition, cause: str, what: str, offset: int) -> None:
        self.metrics.resets.labels(cause).inc()
        log.warning(
            "offset reset on %s:%d, going on from %d: %s",
            *(*partition, offset, what),
            extra={"cause": cause},
        )


def _is_successor(identity: str, earlier: str) -> bool:
    """Another topic of the same cluster. A mirror's offsets were translated, and still hold."""
    cluster, slash, _ = identity.partition("/")
    return bool(slash) and earlier != identity and earlier.startswith(f"{cluster}/")
