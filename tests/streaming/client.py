"""Tests talk to Kafka through librdkafka, so that no fault of our own client can hide itself."""

import uuid
from dataclasses import dataclass

from confluent_kafka import (
    Consumer,
    IsolationLevel,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import (
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewTopic,
    OffsetSpec,
)

from tests.streaming.harness import PATIENCE, wait_until


@dataclass
class Received:
    topic: str
    partition: int
    key: bytes | None
    value: bytes | None
    timestamp: int
    header_list: list

    def __getitem__(self, name):
        return dict(self.header_list)[f"readgate.{name}"].decode()

    def __contains__(self, name):
        return f"readgate.{name}" in dict(self.header_list)


class Site:
    """A group and four topics that no other test uses."""

    def __init__(self, brokers):
        self.brokers = brokers
        self.group = f"t{uuid.uuid4().hex[:10]}"
        self.input, self.readable, self.unreadable, self.dead = (
            f"{self.group}.{name}" for name in ("in", "readable", "unreadable", "dead")
        )
        self.outputs = (self.readable, self.unreadable, self.dead)
        self._settings = {"bootstrap.servers": brokers, "log_level": 0}
        self.reconnect()

    def reconnect(self):
        self.admin = AdminClient(self._settings)

    @property
    def topic_arguments(self):
        return (
            *("--group", self.group, "--input-topic", self.input),
            *("--readable-topic", self.readable, "--unreadable-topic", self.unreadable),
            *("--dead-letter-topic", self.dead),
        )

    @property
    def arguments(self):
        return ("--brokers", self.brokers, *self.topic_arguments)

    def create(self, *topics, partitions=4, config=None):
        topics = topics or (self.input, *self.outputs)
        wanted = [NewTopic(topic, partitions, config=config or {}) for topic in topics]
        for creation in self.admin.create_topics(wanted, request_timeout=PATIENCE).values():
            creation.result()
        wait_until(lambda: set(topics) <= self.topics().keys(), "the topics exist")
        return self

    def delete(self, *topics):
        for deletion in self.admin.delete_topics(list(topics), request_timeout=PATIENCE).values():
            deletion.result()
        wait_until(lambda: not self.topics().keys() & set(topics), "the topics are gone")

    def topics(self):
        return self.admin.list_topics(timeout=PATIENCE).topics

    def configure(self, topic, name, value):
        entry = ConfigEntry(name, str(value), incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource("topic", topic, incremental_configs=[entry])
        self.admin.incremental_alter_configs([resource])[resource].result()
        wait_until(lambda: self.setting(topic, name) == str(value), f"{name} has changed")

    def setting(self, topic, name):
        asked = ConfigResource("topic", topic)
        return self.admin.describe_configs([asked])[asked].result()[name].value

    def producer(self, **settings):
        defaults = {
            "enable.idempotence": True,
            "partitioner": "murmur2_random",
            "message.max.bytes": 50 << 20,
            "batch.size": 100_000,
        }
        return Producer(self._settings | defaults | settings)

    def send(self, *messages, topic=None, **settings):
        """A message is a value, or a dict of librdkafka's `produce` arguments."""
        producer = self.producer(**settings)
        failures = []
        for message in messages:
            fields = message if isinstance(message, dict) else {"value": message}
            producer.produce(
                topic or self.input, on_delivery=lambda error, _: failures.append(error), **fields
            )
        assert producer.flush(PATIENCE) == 0
        assert not any(failures), failures

    def partitions(self, *topics):
        known = self.topics()
        return [
            TopicPartition(topic, number, offset=-2)
            for topic in topics
            for number in (known[topic].partitions if topic in known else ())
        ]

    def read(self, *topics, isolation="read_committed"):
        """All that the topics hold now, each partition in order."""
        partitions = self.partitions(*(topics or self.outputs))
        consumer = self._consumer(**{"enable.partition.eof": True, "isolation.level": isolation})
        consumer.assign(partitions)
        received, ended = [], set()
        while len(ended) < len(partitions):
            message = consumer.poll(PATIENCE)
            assert message is not None, "the broker went silent"
            place = (message.topic(), message.partition())
            if message.error() is None:
                key, value, headers = message.key(), message.value(), message.headers() or []
                received.append(Received(*place, key, value, message.timestamp()[1], headers))
            elif message.error().code() == KafkaError._PARTITION_EOF:
                ended.add(place)
        consumer.close()
        return received

    def receive(self, count, *topics):
        """At least `count` messages."""
        return wait_until(
            lambda: found if len(found := self.read(*topics)) >= count else None,
            f"{count} messages have come out",
        )

    def committed(self):
        """The sum of the group's offsets, or None while the cluster cannot tell."""
        offsets = self.offsets()
        return None if offsets is None else sum(offsets.values())

    def offsets(self):
        """The group's, by partition number, or None while the cluster cannot tell."""
        consumer = self._consumer()
        try:
            found = consumer.committed(self.partitions(self.input), timeout=10)
            return {place.partition: place.offset for place in found if place.offset >= 0}
        except KafkaException:
            return None
        finally:
            consumer.close()

    def input_ends(self):
        """By partition number, or None while the cluster cannot tell."""
        wanted = {partition: OffsetSpec.latest() for partition in self.partitions(self.input)}
        try:
            ends = self.admin.list_offsets(wanted, isolation_level=IsolationLevel.READ_UNCOMMITTED)
            return {place.partition: end.result().offset for place, end in ends.items()}
        except KafkaException:
            return None

    def members(self):
        return self.admin.describe_consumer_groups([self.group])[self.group].result().members

    def owners(self):
        """The client ids of the members that have partitions."""
        return [member.client_id for member in self.members() if member.assignment.topic_partitions]

    def end_offsets(self, isolation):
        """The sum of the output topics' end offsets, at that isolation level."""
        wanted = {partition: OffsetSpec.latest() for partition in self.partitions(*self.outputs)}
        ends = self.admin.list_offsets(wanted, isolation_level=IsolationLevel[isolation])
        try:
            return sum(end.result().offset for end in ends.values())
        except KafkaException:
            return float("nan")

    def _consumer(self, **settings):
        fixed = {"group.id": self.group, "enable.auto.commit": False, "fetch.wait.max.ms": 10}
        return Consumer(self._settings | fixed | {"fetch.queue.backoff.ms": 10} | settings)
