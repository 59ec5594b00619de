"""librdkafka's in-process broker: the real protocol on loopback, with nothing to install.

It is for trials. It keeps about 5 MB a partition and then drops the oldest records, creates
topics only on first use, and accepts transactions without isolating them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer

RETAINED_BYTES = 5 << 20
# What may be sent unread. Twice this must fit: having dropped all but the newest batch, the broker
# loses that one too.
SAFE_BYTES = RETAINED_BYTES * 2 // 5


@contextmanager
def embedded_broker() -> Iterator[str]:
    """This yields the broker's address."""
    owner = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    try:
        (broker,) = owner.list_topics(timeout=30).brokers.values()
        yield f"{broker.host}:{broker.port}"
    finally:
        # The broker lives exactly as long as the client that owns it.
        del owner
