"""The embedded broker drops old records. This keeps it from dropping unread input, or quietly."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from confluent_kafka import Consumer, TopicPartition

from stream_app.streaming.kafka.topics import Topics

log = logging.getLogger(__name__)

_ASK_SECONDS = 60
_LOOK_SECONDS = 10
_STANDSTILL_SECONDS = 60


@contextmanager
def retention_warnings(address: str, group: str, topics: Topics) -> Iterator[None]:
    """This warns of dropped output. The worker itself warns of input that it came too late for."""
    stopping = threading.Event()
    dropped = dict.fromkeys(topics.outputs, 0)

    def keep_looking() -> None:
        is_last_look = False
        while not is_last_look:
            is_last_look = stopping.wait(_LOOK_SECONDS)
            for topic, known in dropped.items():
                dropped[topic] = sum(_ends(client, each)[0] for each in _starts(client, topic))
                if dropped[topic] > known:
                    log.warning(
                        "the embedded broker is full, and has dropped the oldest %d records of %s: "
                        "read them as they arrive, or use a real broker",
                        *(dropped[topic], topic),
                    )

    with _client(address, group) as client:
        # Without an offset, the group would start at whatever is left and miss nothing.
        starts = [start for topic in topics.inputs for start in _starts(client, topic)]
        client.commit(offsets=starts, asynchronous=False)
        looking = threading.Thread(target=keep_looking)
        looking.start()
        try:
            yield
        finally:
            stopping.set()
            looking.join()


def wait_until_read(address: str, group: str, topic: str) -> bool:
    """The result is False if the group reads nothing."""
    with _client(address, group) as client:
        moved, before = time.monotonic(), 0
        while time.monotonic() - moved < _STANDSTILL_SECONDS:
            committed = client.committed(_starts(client, topic), _ASK_SECONDS)
            unread = sum(_ends(client, each)[1] - max(0, each.offset) for each in committed)
            if unread <= 0:
                return True
            if unread != before:
                moved, before = time.monotonic(), unread
            time.sleep(0.05)
    return False


def _client(address: str, group: str) -> closing[Consumer]:
    settings = {"bootstrap.servers": address, "group.id": group, "log_level": 0}
    return closing(Consumer(settings | {"allow.auto.create.topics": True}))


def _starts(client: Consumer, topic: str) -> list[TopicPartition]:
    numbers = client.list_topics(topic, _ASK_SECONDS).topics[topic].partitions
    return [TopicPartition(topic, number, 0) for number in numbers]


def _ends(client: Consumer, partition: TopicPartition) -> tuple[int, int]:
    return client.get_watermark_offsets(partition, _ASK_SECONDS)
