"""What a member asks of its group's and its transactions' coordinators, beyond aiokafka."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, OffsetAndMetadata, TopicPartition, errors
from aiokafka.client import CoordinationType
from aiokafka.protocol.commit import OffsetFetchRequest_v1
from aiokafka.protocol.metadata import MetadataRequest_v1, MetadataRequest_v4
from aiokafka.protocol.transaction import AddOffsetsToTxnRequest, InitProducerIdRequest

from stream_app.streaming.kafka.marks import Mark
from stream_app.streaming.kafka.protocol import (
    Choice,
    MemberTxnOffsetCommit,
    MetadataWithIds,
    StableOffsetFetch,
)

_GROUP, _TRANSACTION = CoordinationType.GROUP, CoordinationType.TRANSACTION
# aiokafka's two connections to a broker are held up by waiting fetches and by rebalances.
_OWN_CONNECTION = "readgate"
_RETRY_SECONDS = 0.1
# A coordinator is busy for a few milliseconds after each transaction.
_FIRST_BUSY_SECONDS = 0.001


@dataclass(frozen=True)
class TopicState:
    """`identity` is CLUSTER/TOPIC by their ids, or empty where brokers have none."""

    identity: str
    partitions: int


class Group:
    def __init__(
        self,
        consumer: AIOKafkaConsumer,
        name: str,
        identities: dict[str, str],
        commit_seconds: float = 0.0,
    ) -> None:
        self._consumer = consumer
        self._client = consumer._client
        self._name = name
        self._coordinators: dict[tuple[int, str], int] = {}
        self._member: tuple[int, str, str | None] = (-1, "", None)
        # The input topics'. Stored with each offset, so that none is applied to a later topic.
        self.identities = identities
        self._embedded = False
        self._commit_seconds = commit_seconds
        # By the event loop's clock. A commit waits until then.
        self.next_commit = 0.0

    def joined(self) -> None:
        """Note the generation. aiokafka forgets it when expelled, and Kafka then checks nothing."""
        own = self._consumer._coordinator
        self._member = (own.generation, own.member_id, own._group_instance_id)

    async def describe(self, topics: Sequence[str]) -> dict[str, TopicState]:
        """Those of the topics that exist. If they have changed, the group then rebalances."""
        request = Choice(
            MetadataWithIds([((0, 0), name, {}) for name in topics], False, False, False, {}),
            MetadataRequest_v4(list(topics), False),
            MetadataRequest_v1(list(topics)),
        )
        response = (await self._ask(_GROUP, self._name, request, checked=False)).to_object()
        self._embedded = is_embedded(response.get("cluster_id"))
        found = {}
        for topic in response["topics"]:
            name, count = topic["topic"], len(topic["partitions"])
            if topic["error_code"] == errors.TopicAuthorizationFailedError.errno:
                raise errors.TopicAuthorizationFailedError(name)
            if count != len(self._consumer.partitions_for_topic(name) or ()):
                self._client.force_metadata_update()
            if count:
                id = "".join(f"{half % 2**64:016x}" for half in topic.get("topic_id", {}).values())
                identity = f"{response['cluster_id']}/{id}" if id.strip("0") else ""
                found[name] = TopicState(identity, count)
        return found

    async def committed(
        self, partitions: Iterable[TopicPartition], *, stable: bool
    ) -> dict[TopicPartition, OffsetAndMetadata]:
        """`stable` waits until no open transaction can change them."""
        topics = _by_topic((topic, number) for topic, number in partitions)
        request = OffsetFetchRequest_v1(self._name, topics)
        # The embedded broker lacks this version, and isolates no transaction anyway.
        if stable and not self._embedded:
            request = StableOffsetFetch(self._name, [(*each, {}) for each in topics], True, {})
        response = await self._ask(_GROUP, self._name, Choice(request))
        return {
            TopicPartition(topic["topic"], each["partition"]): OffsetAndMetadata(
                each["offset"], each["metadata"] or ""
            )
            for topic in response.to_object()["topics"]
            for each in topic["partitions"]
            if each["offset"] >= 0
        }

    async def commit(self, marks: Mapping[TopicPartition, Mark]) -> None:
        await self._wait_to_commit()
        await self._consumer.commit(self._with_metadata(marks))
        self._note_commit()

    async def fence(self, transactional_id: str, timeout_ms: int) -> None:
        """End the transaction that is open under this id, and shut out its producer."""
        request = InitProducerIdRequest(transactional_id, timeout_ms)
        await self._ask(_TRANSACTION, transactional_id, request)

    async def begin_transaction(self, producer: AIOKafkaProducer) -> None:
        """The group joins first, because aiokafka would pause 20 ms for a busy coordinator."""
        await self._wait_to_commit()
        await producer.begin_transaction()
        name, id, epoch = _transactional(producer)
        await self._ask(_TRANSACTION, name, AddOffsetsToTxnRequest(name, id, epoch, self._name))

    async def commit_transaction(
        self, producer: AIOKafkaProducer, marks: Mapping[TopicPartition, Mark]
    ) -> None:
        """Fails if the group has rebalanced since `joined`."""
        name, id, epoch = _transactional(producer)
        topics = _by_topic(
            (topic, (number, offset, -1, metadata, {}))
            for (topic, number), (offset, metadata) in self._with_metadata(marks).items()
        )
        request = MemberTxnOffsetCommit(
            name, self._name, id, epoch, *self._member, [(*each, {}) for each in topics], {}
        )
        await self._ask(_GROUP, self._name, Choice(request))
        await producer.commit_transaction()
        if self._embedded:
            # It accepts a transaction's offsets, and forgets them.
            await self.commit(marks)
        self._note_commit()

    def _with_metadata(
        self, marks: Mapping[TopicPartition, Mark]
    ) -> dict[TopicPartition, tuple[int, str]]:
        return {
            partition: (mark.offset, mark.metadata(self.identities[partition.topic]))
            for partition, mark in marks.items()
        }

    async def _wait_to_commit(self) -> None:
        if (seconds := self.next_commit - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(seconds)

    def _note_commit(self) -> None:
        self.next_commit = asyncio.get_running_loop().time() + self._commit_seconds

    async def _ask(self, kind: int, key: str, request: Any, *, checked: bool = True) -> Any:
        """Tries until the answer is final."""
        busy_seconds = _FIRST_BUSY_SECONDS
        while True:
            try:
                if (node := self._coordinators.get((kind, key))) is None:
                    node = await self._client.coordinator_lookup(kind, key)
                    self._coordinators[kind, key] = node
                response = await self._client.send(node, request, group=_OWN_CONNECTION)
                if checked and (code := max(_error_codes(response.to_object()), key=abs)):
                    raise errors.for_code(code)(key)
                return response
            except errors.ConcurrentTransactions:
                await asyncio.sleep(busy_seconds)
                busy_seconds = min(2 * busy_seconds, _RETRY_SECONDS)
            except errors.KafkaError as error:
                if not error.retriable:
                    raise
                self._coordinators.pop((kind, key), None)
                await asyncio.sleep(_RETRY_SECONDS)


def is_embedded(cluster_id: str | None) -> bool:
    return (cluster_id or "").startswith("mockCluster")


def _transactional(producer: AIOKafkaProducer) -> tuple[str, int, int]:
    state = producer._txn_manager
    return state.transactional_id, state.producer_id, state.producer_epoch


def _by_topic(pairs: Iterable[tuple[str, Any]]) -> list[tuple[str, list[Any]]]:
    grouped = defaultdict(list)
    for topic, item in pairs:
        grouped[topic].append(item)
    return list(grouped.items())


def _error_codes(response: dict[str, Any]) -> Iterator[int]:
    yield response.get("error_code", 0)
    for topic in response.get("topics", ()):
        for partition in topic["partitions"]:
            yield partition["error_code"]
