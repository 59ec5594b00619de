"""What the output topics take: how large a message, and how old a timestamp."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError

from stream_app.streaming.kafka.connection import Connection

log = logging.getLogger(__name__)

KAFKA_DEFAULT_BYTES = 1_048_588
_PRODUCER_BATCH_BYTES = 256 << 10
# Below the lowest limit of a hosted service, the 1,046,528 bytes of Azure Event Hubs.
_USUAL_REQUEST_BYTES = 1_000_000
# A request's own header, with its client's and its transaction's id and one topic's name.
_REQUEST_FRAMING_BYTES = 1024
_REQUEST_LIMIT = "socket.request.max.bytes"
_TOPIC_SETTINGS = (
    "max.message.bytes",
    "retention.ms",
    "cleanup.policy",
    "message.timestamp.type",
    "compression.type",
)


@dataclass(frozen=True)
class _TopicLimits:
    """The defaults stand for a topic whose settings we may not read."""

    message_bytes: int = KAFKA_DEFAULT_BYTES
    retention_ms: float = 86_400_000
    stamps_on_arrival: bool = False
    decompresses: bool = False


class Limits:
    """The operator's size limit if there is one, else the topic's and the brokers' own."""

    def __init__(self, connection: Connection, topics: Sequence[str], chosen: int | None) -> None:
        self._connection = connection
        self._chosen = chosen
        self._of_topic = dict.fromkeys(topics, _TopicLimits(chosen or KAFKA_DEFAULT_BYTES))
        self._asked_a_broker = False
        # The records of one request. Beyond this, a broker hangs up without saying why.
        self.hard_request_bytes = 2**31 - 1

    def message_bytes(self, topic: str) -> int:
        return self._chosen or min(self._of_topic[topic].message_bytes, self.hard_request_bytes)

    def counts_compressed(self, topic: str) -> bool:
        """Whether compression can make a message fit. The operator's limit is on its plain size."""
        return self._chosen is None and not self._of_topic[topic].decompresses

    @property
    def request_bytes(self) -> int:
        """How much a request gathers. One larger message travels alone."""
        return min(
            _USUAL_REQUEST_BYTES, self._chosen or _USUAL_REQUEST_BYTES, self.hard_request_bytes
        )

    @property
    def batch_bytes(self) -> int:
        """A broker applies its limit to a whole producer batch."""
        wanted: int = self._connection.options.get("max_batch_size", _PRODUCER_BATCH_BYTES)
        of_topics = (topic.message_bytes for topic in self._of_topic.values())
        return min(wanted, self.request_bytes, *of_topics)

    def oldest_timestamp(self, topic: str, now_ms: float) -> float:
        """A message that keeps an older one would lose it, or over half of its retention."""
        limits = self._of_topic[topic]
        return math.inf if limits.stamps_on_arrival else now_ms - limits.retention_ms / 2

    async def refresh(self) -> None:
        """Ask the cluster. If it will not say, the limits stay, and refusals are handled later."""
        try:
            await self._connection.ask(self._read)
        except (KafkaError, OSError) as error:
            log.debug("cannot read the topics' limits: %s", error)

    async def _read(self, admin: AIOKafkaAdminClient) -> None:
        kind = ConfigResourceType.TOPIC
        found = await _settings(admin, kind, list(self._of_topic), _TOPIC_SETTINGS)
        for topic, settings in found.items():
            self._of_topic[topic] = _topic_limits(settings, self._of_topic[topic])
        if not self._asked_a_broker:
            # It changes only with a restart, and many clusters log each refusal to tell it.
            self._asked_a_broker = True
            broker = str((await admin.describe_cluster())["brokers"][0]["node_id"])
            found = await _settings(admin, ConfigResourceType.BROKER, [broker], [_REQUEST_LIMIT])
            if limit := found.get(broker, {}).get(_REQUEST_LIMIT):
                self.hard_request_bytes = int(limit) - _REQUEST_FRAMING_BYTES


async def _settings(
    admin: AIOKafkaAdminClient, kind: ConfigResourceType, names: Sequence[str], keys: Sequence[str]
) -> dict[str, dict[str, str]]:
    resources = [ConfigResource(kind, name, dict.fromkeys(keys)) for name in names]
    return {
        name: {key: value for key, value, *_ in entries if value}
        for response in await admin.describe_configs(resources)
        for code, _message, _kind, name, entries in response.resources
        if not code
    }


def _topic_limits(settings: dict[str, str], known: _TopicLimits) -> _TopicLimits:
    retention = float(settings.get("retention.ms", known.retention_ms))
    expires = retention >= 0 and "delete" in settings.get("cleanup.policy", "delete").lower()
    return _TopicLimits(
        int(settings.get("max.message.bytes", known.message_bytes)),
        retention if expires else math.inf,
        settings.get("message.timestamp.type") == "LogAppendTime",
        settings.get("compression.type") == "uncompressed",
    )
