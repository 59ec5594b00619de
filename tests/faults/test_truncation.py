"""A log is cut back and grows past the group's offsets before any worker has looked."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack

import pytest
from aiokafka import TopicPartition, errors

from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.leaders import Leaders
from tests.faults.crew import Crew
from tests.faults.ledger import Ledger
from tests.faults.test_offsets import resets
from tests.streaming.client import Site
from tests.streaming.harness import PATIENCE, apache_kafka, wait_until

pytestmark = pytest.mark.slow

# A frozen worker stays in its group, and so keeps its positions.
SESSION_SECONDS = 900


class Trial:
    def __init__(self, kafka, stack, folder, delivery, running, *flags):
        self.site = site = Site(kafka.brokers).create()
        self.ledger = Ledger(site)
        self.crew = stack.enter_context(Crew(site, delivery, folder))
        self.running, self.flags = running, flags
        self.ledger.publish(100)
        segments = kafka._file(0, "data").glob(f"{site.input}-*/*.log")
        self.sizes = {segment: segment.stat().st_size for segment in segments}
        self.ledger.publish(100)
        self.worker = self.crew.start(*flags, session_seconds=SESSION_SECONDS)

    def look_away(self):
        self.ledger.check(self.crew.delivery)
        if self.running:
            self.worker.process.send_signal(signal.SIGSTOP)
        else:
            assert self.worker.terminate() == 0

    def refill(self):
        self.site.reconnect()
        self.ledger.reconnect()
        self.ledger.publish(400)
        if self.running:
            self.worker.process.send_signal(signal.SIGCONT)
        else:
            self.worker = self.crew.start(*self.flags, session_seconds=SESSION_SECONDS)


def test_workers_go_on_from_the_cut_and_repeat_nothing(kafka, tmp_path):
    """The trials share one restart of the broker."""
    with ExitStack() as stack:
        trials = [
            Trial(kafka, stack, tmp_path, delivery, running)
            for delivery in ("at-least-once", "exactly-once")
            for running in (True, False)
        ]
        uncut = Trial(kafka, stack, tmp_path, "at-least-once", True)
        latest = Trial(kafka, stack, tmp_path, "at-least-once", False)
        latest.flags = ("--kafka-option", "auto.offset.reset=latest")
        trials.append(latest)
        for trial in (*trials, uncut):
            trial.look_away()
        kafka.kill(0)
        for trial in trials:
            for segment, size in trial.sizes.items():
                os.truncate(segment, size)
        kafka.start(0)
        for trial in (*trials, uncut):
            trial.refill()
            assert trial.ledger.check(trial.crew.delivery).repeated == 0
            assert trial.worker.metric("readgate_offset_resets_total") == 4 * (trial is not uncut)
            assert resets(trial.worker, "truncated") == 4 * (trial is not uncut)


@pytest.mark.parametrize(
    ("count", "then"),
    [(50, None), (100, None), (150, None), (50, "election"), (99, "marker")],
    ids=["shorter", "as long", "longer", "another election", "a marker in the record's place"],
)
def test_a_restored_broker_reaches_the_same_epoch_again(count, then, tmp_path):
    with apache_kafka() as kafka:
        site = Site(kafka.brokers).create(partitions=1)
        data, backup = kafka._file(0, "data"), tmp_path / "backup"

        def restart(meanwhile):
            kafka.kill(0)
            meanwhile()
            kafka.start(0)
            site.reconnect()
            ledger.reconnect()

        def restore():
            shutil.rmtree(data)
            backup.rename(data)

        with Crew(site, "at-least-once", tmp_path) as crew:
            worker, ledger = crew.start(session_seconds=SESSION_SECONDS), Ledger(site)
            ledger.publish(20)
            ledger.check(crew.delivery)
            # Unlike Python, cp keeps the index files sparse.
            restart(lambda: subprocess.run(["cp", "-R", data, backup], check=True))
            ledger.publish(100)
            ledger.check(crew.delivery)
            worker.process.send_signal(signal.SIGSTOP)
            restart(restore)
            ledger.first = ledger.sent
            if then == "marker":
                producer = site.producer(**{"transactional.id": site.group})
                producer.init_transactions(PATIENCE)
                producer.begin_transaction()
                ledger.publish(count - 1)
                producer.produce(site.input, ledger.value(0), b"key-0")
                producer.commit_transaction(PATIENCE)
                wait_until(lambda: site.input_ends() == {0: 120}, "the marker is written")
            else:
                ledger.publish(count)
            if then == "election":
                restart(lambda: None)
            if then:
                ledger.publish(100)
            worker.process.send_signal(signal.SIGCONT)
            assert ledger.audit().lost == 0
            assert resets(worker, "truncated") == 1


def test_a_follower_is_not_taken_for_the_leader():
    async def ask_the_follower(site):
        partition = TopicPartition(site.input, 0)
        async with Connection(site.brokers).consumer() as consumer:
            cluster = consumer._client.cluster
            leader = (
                site.admin.list_topics(timeout=PATIENCE).topics[site.input].partitions[0].leader
            )
            cluster.leader_for_partition = lambda _: leader
            assert await Leaders(consumer).holds(partition, 1)
            assert not await Leaders(consumer).holds(partition, 2)
            # What the client believes just after an election.
            cluster.leader_for_partition = lambda _: 1 - leader
            with pytest.raises(errors.NotLeaderForPartitionError):
                await Leaders(consumer).holds(partition, 2)

    with apache_kafka(2) as kafka:
        site = Site(kafka.brokers).create(partitions=1)
        site.send(b"one")
        wait_until(lambda: site.input_ends() == {0: 1}, "the record is there")
        asyncio.run(ask_the_follower(site))
