"""How large a message each output topic takes."""

import logging
from collections.abc import Sequence

from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError

from stream_app.streaming.kafka.connection import Connection

log = logging.getLogger(__name__)

KAFKA_DEFAULT_BYTES = 1_048_588
_PRODUCER_BATCH_BYTES = 256 << 10


class Limits:
    """The operator's limit if there is one, else each topic's own `max.message.bytes`."""

    def __init__(self, connection: Connection, topics: Sequence[str], chosen: int | None) -> None:
        self._connection = connection
        self._chosen = chosen
        self._of_topic = dict.fromkeys(topics, chosen or KAFKA_DEFAULT_BYTES)

    def message_bytes(self, topic: str) -> int:
        return self._chosen or self._of_topic[topic]

    @property
    def batch_bytes(self) -> int:
        """A broker applies its limit to a whole producer batch."""
        wanted = self._connection.options.get("max_batch_size", _PRODUCER_BATCH_BYTES)
        return min(wanted, self._chosen or wanted, *self._of_topic.values())

    async def refresh(self) -> None:
        """Ask the cluster. If it will not say, the limits stay, and refusals are handled later."""
        resources = [
            ConfigResource(ConfigResourceType.TOPIC, topic, {"max.message.bytes": None})
            for topic in self._of_topic
        ]
        try:
            responses = await self._connection.ask(lambda admin: admin.describe_configs(resources))
        except (KafkaError, OSError) as error:
            log.debug("cannot read the topics' size limits: %s", error)
            return
        for response in responses:
            for _code, _message, _kind, topic, entries in response.resources:
                for name, value, *_ in entries:
                    if name == "max.message.bytes":
                        self._of_topic[topic] = int(value)
