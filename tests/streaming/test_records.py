"""Fetched bytes that aiokafka's own reader fails on."""

import asyncio
import time

import pytest
from aiokafka import TopicPartition, errors
from aiokafka.conn import create_conn
from aiokafka.consumer import fetcher
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.util import calc_crc32c

from stream_app.streaming.kafka import aiokafka_fixes  # noqa: F401
from tests.streaming.harness import PATIENCE, Filter, document, wait_until


def batch(base_offset, *header_names):
    """A record for each name. A ? in it becomes a byte that is not UTF-8."""
    builder = DefaultRecordBatchBuilder(2, 0, 0, -1, -1, -1, 1 << 20)
    for delta, name in enumerate(header_names):
        builder.append(delta, int(time.time()) * 1000, None, document(1), [(name, b"x")])
    data = bytes(builder.build())
    checked = data[21:61] + data[61:].replace(b"?", b"\xff")
    return base_offset.to_bytes(8) + data[8:17] + calc_crc32c(checked).to_bytes(4) + checked


def read(data, offset):
    batches = fetcher.MemoryRecords(data)
    place = TopicPartition("documents", 3)
    records = fetcher.PartitionRecords(place, batches, [], offset, None, None, True, 1)
    return [(record.offset, record.headers[0][0]) for record in records]


@pytest.mark.parametrize("offset", [0, 1])
def test_odd_header_names_cost_no_record_and_repeat_none(offset):
    cut_off = batch(6, "g")[:-3]
    data = batch(0, "a", "b") + batch(2, "c", "d?", "e") + batch(5, "?") + cut_off
    assert read(data, offset) == list(enumerate(["a", "b", "c", "d\ufffd", "e", "\ufffd"]))[offset:]


def test_a_damaged_batch_is_named():
    with pytest.raises(errors.KafkaError, match="documents:3:2"):
        read(batch(0, "a", "b") + batch(2, "c").replace(b"ferry", b"furry"), 0)


def test_a_record_with_an_odd_header_name_is_routed(site, tmp_path):
    async def produce():
        # No client library would send this.
        link = await create_conn("127.0.0.1", int(site.brokers.rpartition(":")[2]))
        records = [(site.input, [(0, batch(0, "before", "caf?", "after"))])]
        answer = await link.send(ProduceRequest(None, -1, int(PATIENCE * 1000), records))
        link.close()
        return answer.topics[0][1][0][1] == errors.NoError.errno

    wait_until(lambda: asyncio.run(produce()), "the broker takes the batch")
    with Filter(tmp_path, *site.arguments):
        out = site.receive(3, site.readable)
    assert [message.header_list[0][0] for message in out] == ["before", "caf\ufffd", "after"]
