"""The embedded broker drops old records. This keeps it from dropping unread input, or quietly."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from confluent_kafka import Consumer, TopicPartition

from stream_app.streaming.kafka.topics import Topics
from stream_app.streaming.tools.brokers.embedded import SAFE_BYTES

log = logging.getLogger(__name__)

_ASK_SECONDS = 60
_LOOK_SECONDS = 10
_STANDSTILL_SECONDS = 60


class _Onlooker:
    def __init__(self, address: str, group: str) -> None:
        settings = {"bootstrap.servers": address, "group.id": group, "log_level": 0}
        self.client = Consumer(settings | {"allow.auto.create.topics": True})

    def close(self) -> None:
        self.client.close()

    def partitions(self, topic: str) -> list[TopicPartition]:
        found = self.client.list_topics(topic, _ASK_SECONDS).topics[topic].partitions
        return [TopicPartition(topic, number, 0) for number in found]

    def dropped(self, topic: str) -> int:
        return sum(self._ends(partition)[0] for partition in self.partitions(topic))

    def unread(self, topic: str) -> int:
        committed = self.client.committed(self.partitions(topic), _ASK_SECONDS)
        return sum(self._ends(place)[1] - max(0, place.offset) for place in committed)

    def _ends(self, partition: TopicPartition) -> tuple[int, int]:
        first, end = self.client.get_watermark_offsets(partition, _ASK_SECONDS)
        return first, end


@contextmanager
def reporting_drops(address: str, group: str, topics: Topics) -> Iterator[None]:
    """Warns of dropped output. The worker itself warns of input that it came too late for."""
    stopping = threading.Event()
    dropped = dict.fromkeys(topics.outputs, 0)

    def look() -> None:
        for topic, known in dropped.items():
            dropped[topic] = onlooker.dropped(topic)
            if dropped[topic] > known:
                log.warning(
                    "the embedded broker is full, and has dropped the oldest %d records of %s: "
                    "read them as they arrive, or use a real broker",
                    *(dropped[topic], topic),
                )

    def keep_looking() -> None:
        while not stopping.wait(_LOOK_SECONDS):
            look()

    with closing(_Onlooker(address, group)) as onlooker:
        # Without an offset, the group would start at whatever is left and miss nothing.
        starts = [place for topic in topics.inputs for place in onlooker.partitions(topic)]
        onlooker.client.commit(offsets=starts, asynchronous=False)
        looking = threading.Thread(target=keep_looking)
        looking.start()
        try:
            yield
        finally:
            stopping.set()
            looking.join()
            look()


class Pace:
    """Holds a publisher back until a group has read what it sent before."""

    def __init__(self, address: str, group: str, topic: str) -> None:
        self._address, self._group, self._topic = address, group, topic
        self._sent = 0

    def wait_for_room(self, size: int) -> bool:
        """False if the group reads nothing."""
        if self._sent and self._sent + size > SAFE_BYTES:
            with closing(_Onlooker(self._address, self._group)) as onlooker:
                moved, before = time.monotonic(), 0
                while (unread := onlooker.unread(self._topic)) > 0:
                    if unread != before:
                        moved, before = time.monotonic(), unread
                    elif time.monotonic() - moved > _STANDSTILL_SECONDS:
                        return False
                    time.sleep(0.05)
            self._sent = 0
        self._sent += size
        return True
