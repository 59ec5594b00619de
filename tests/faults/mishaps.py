"""What befalls an input topic and a group's offsets."""

import asyncio
import time

from aiokafka.conn import create_conn
from aiokafka.protocol.fetch import FetchRequest
from aiokafka.record.memory_records import MemoryRecords
from confluent_kafka import ConsumerGroupTopicPartitions, KafkaException, TopicPartition

from tests.streaming.harness import PATIENCE, wait_until

_EAGER_COMPACTION = {
    "cleanup.policy": "compact,delete",
    "segment.ms": 300,
    "delete.retention.ms": 100,
    "min.cleanable.dirty.ratio": 0.0,
}
_NO_COMPACTION = {"cleanup.policy": "delete", "segment.ms": 86_400_000}


def commit(site, offsets):
    """As an operator's tool would, once the group is empty. `offsets` is by partition number."""
    places = [TopicPartition(site.input, number, offset) for number, offset in offsets.items()]

    def done():
        request = [ConsumerGroupTopicPartitions(site.group, places)]
        try:
            answer = site.admin.alter_consumer_group_offsets(request)[site.group].result()
        except KafkaException as error:
            print(error, flush=True)
            return False
        if refusals := {str(place.error) for place in answer.topic_partitions if place.error}:
            print(refusals, flush=True)
        return not refusals

    wait_until(done, "the offsets are set")


def delete_before(site, offsets):
    places = [TopicPartition(site.input, number, offset) for number, offset in offsets.items()]
    for deletion in site.admin.delete_records(places, request_timeout=PATIENCE).values():
        deletion.result()


def commit_beyond_the_end(site, margin):
    """As after a restore: the log holds only undelivered records, and ends before the offsets."""
    delete_before(site, wait_until(site.offsets, "the offsets are known"))
    ends = wait_until(site.input_ends, "the ends are known")
    commit(site, {number: end + margin for number, end in ends.items()})


def recreate_input(ledger, meanwhile=lambda: None):
    site = ledger.site
    partitions = len(site.partitions(site.input))
    site.delete(site.input)
    meanwhile()
    site.create(site.input, partitions=partitions)
    ledger.reconnect()


def leave_an_emptied_marker(ledger):
    """A producer restarts amid a transaction, and compaction then empties its abort marker."""
    site = ledger.site
    start = wait_until(site.input_ends, "the ends are known")[0]
    settings = {"transactional.id": f"{site.group}-crawler-{start}"}
    crawler = site.producer(**settings)
    crawler.init_transactions(PATIENCE)
    crawler.begin_transaction()
    crawler.produce(site.input, b"aborted", b"aborted", partition=0)
    assert crawler.flush(PATIENCE) == 0
    site.producer(**settings).init_transactions(PATIENCE)
    for name, value in _EAGER_COMPACTION.items():
        site.configure(site.input, name, value)

    def emptied():
        # Only a write closes a segment, and only closed ones are compacted.
        ledger.publish(20)
        time.sleep(0.4)
        return asyncio.run(_has_emptied_marker(site, start))

    wait_until(emptied, "the marker is emptied")
    for name, value in _NO_COMPACTION.items():
        site.configure(site.input, name, value)


async def _has_emptied_marker(site, offset):
    cluster = site.admin.list_topics(site.input, timeout=PATIENCE)
    leader = cluster.brokers[cluster.topics[site.input].partitions[0].leader]
    link = await create_conn(leader.host, leader.port)
    try:
        while True:
            wanted = [(site.input, [(0, offset, 1 << 20)])]
            answer = await link.send(FetchRequest(0, 0, 1 << 20, 0, wanted))
            batches = MemoryRecords(answer.topics[0][1][0][-1] or b"")
            if not batches.has_next():
                return False
            while batch := batches.next_batch():
                if batch.is_control_batch:
                    return not list(batch)
                offset = batch.next_offset
    finally:
        link.close()
