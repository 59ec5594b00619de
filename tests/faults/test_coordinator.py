"""A group's offsets survive a move of its coordinator."""

import asyncio

import pytest
from aiokafka import TopicPartition

from stream_app.streaming.kafka.connection import Connection
from tests.streaming.client import Site
from tests.streaming.harness import apache_kafka


@pytest.mark.slow
def test_asking_the_wrong_broker_is_not_taken_for_having_no_offset():
    async def committed_after_a_move(site):
        partition = TopicPartition(site.input, 0)
        async with Connection(site.brokers).consumer(site.group) as consumer:
            consumer.assign([partition])
            await consumer.commit({partition: 7})
            # What the client believes just after the coordinator has moved.
            consumer._coordinator.coordinator_id = 1 - consumer._coordinator.coordinator_id
            return await consumer.committed(partition)

    with apache_kafka(2) as kafka:
        assert asyncio.run(committed_after_a_move(Site(kafka.brokers).create())) == 7
