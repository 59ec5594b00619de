"""Real workers on Apache Kafka. Every test accounts for every document, in both modes."""

import signal
import time

import psutil
import pytest

from tests.faults.crew import SESSION_SECONDS, Crew
from tests.faults.ledger import Ledger
from tests.streaming.harness import PATIENCE, wait_until


def die_at(crew, point, **faults):
    assert crew.start(kill_at=point, **faults).process.wait(PATIENCE) == -signal.SIGKILL


def test_sigkill_at_each_step_of_a_batch(site, ledger, crew):
    ledger.publish(2000)
    last = "before-transaction-end" if crew.delivery == "exactly-once" else "after-send"
    for point in ("before-send", "mid-send", last):
        die_at(crew, point)
    crew.start()
    ledger.check(crew.delivery)
    # The kills did cut off work: it was written twice, whether or not readers are shown that.
    assert len(site.read(isolation="read_uncommitted")) > ledger.sent


def test_the_audit_fails_when_offsets_are_committed_early(site, ledger, tmp_path):
    ledger.publish(1000)
    with Crew(site, "at-least-once", tmp_path) as crew:
        die_at(crew, "before-send", commit_early=1)
        crew.start()
        audit = ledger.audit()
    assert audit.lost > 0
    assert not audit.holds("at-least-once")


def test_sigterm_finishes_the_batches_under_way(site, ledger, crew):
    with ledger.feeding(1000):
        worker = crew.start(batch_seconds=0.1, session_seconds=60)
        worker.wait_delivered(200)
        assert worker.terminate() == 0
    assert "grace period" not in worker.log
    assert 200 <= site.committed() == len(site.read(isolation="read_uncommitted")) < ledger.sent
    crew.start(batch_size=500, session_seconds=60)
    assert ledger.check(crew.delivery).repeated == 0


def test_workers_join_and_leave_under_load(ledger, crew):
    with ledger.feeding(400):
        workers = []
        for threads in (1, 2, 1):
            workers.append(crew.start(batch_seconds=0.03, threads=threads))
            workers[-1].wait_delivered(1)
        assert workers[0].terminate() == 0
        ledger.wait_for_progress(100)
        workers[1].kill()
        ledger.wait_for_progress(100)
    ledger.check(crew.delivery)


def test_a_frozen_worker_wakes_after_its_partitions_have_moved_on(ledger, crew):
    ledger.publish(1000)
    frozen = crew.start(freeze_at="mid-send")
    frozen.wait_until(lambda: "struck" in frozen.output, "the worker freezes")
    successor = crew.start()
    ledger.check(crew.delivery)
    frozen.process.send_signal(signal.SIGCONT)
    frozen.wait_until(lambda: frozen.metric("readgate_failures_total"), "it learns of its loss")
    assert successor.terminate() == 0
    ledger.publish(500)
    ledger.check(crew.delivery)


@pytest.mark.parametrize("point", ["mid-send", "before-transaction-end"])
def test_the_group_alone_keeps_a_zombie_from_repeating(site, ledger, point, tmp_path):
    """It either has yet to hand in its offsets, or has, and can still commit them."""
    ledger.publish(1000)
    with Crew(site, "exactly-once", tmp_path) as crew:
        frozen = crew.start(freeze_at=point, escape_fencing=1)
        frozen.wait_until(lambda: "struck" in frozen.output, "the worker freezes")
        successor = crew.start("--kafka-option", "client.id=successor")
        if point == "mid-send":
            ledger.wait_until_committed()
        else:
            wait_until(lambda: site.owners() == ["successor"], "the zombie is expelled")
            time.sleep(2)
            assert successor.metric("readgate_documents_total") == 0
        frozen.process.send_signal(signal.SIGCONT)
        frozen.wait_until(lambda: frozen.metric("readgate_failures_total"), "it learns of its loss")
        # An open transaction would hide what follows until it timed out.
        name = f"{site.group}:{site.input}:0-{frozen.process.pid}"
        site.producer(**{"transactional.id": name}).init_transactions(PATIENCE)
        ledger.check(crew.delivery)


def test_the_broker_is_killed_and_restarted(kafka, ledger, crew):
    with ledger.feeding(200):
        worker = crew.start(batch_size=200, batch_seconds=0.03)
        worker.wait_delivered(200)
        kafka.kill(0)
        kafka.start(0)
        ledger.wait_for_progress(200)
    ledger.check(crew.delivery)
    assert worker.process.poll() is None


def test_refused_sends(site, crew):
    ledger = Ledger(site, padding=2000)
    worker = crew.start()
    ledger.publish(100)
    worker.wait_delivered(100)
    # Every batch is now too large, though no document is.
    site.configure(site.readable, "max.message.bytes", 4000)
    ledger.publish(100)
    ledger.check(crew.delivery)
    assert worker.metric("readgate_failures_total", kind="refused") > 0
    assert len({message.value for message in site.read(site.dead)}) == ledger.sent // 10


def test_nothing_is_committed_while_the_output_topics_are_gone(site, ledger, crew):
    worker = crew.start()
    ledger.publish(100)
    ledger.check(crew.delivery)
    site.delete(*site.outputs)
    ledger.first = ledger.sent
    ledger.publish(200)
    worker.wait_until(lambda: worker.metric("readgate_lag") == 200, "the records are waiting")
    time.sleep(2)
    assert site.committed() == 100
    site.create(*site.outputs)
    ledger.check(crew.delivery)


def test_a_backlog_leaves_memory_level(site, crew):
    ledger = Ledger(site, padding=5000)
    ledger.publish(40_000)
    worker = crew.start(batch_size=500, session_seconds=30)
    worker.wait_ready()
    memory = psutil.Process(worker.process.pid).memory_info
    readings = []

    def reached(count):
        # A forked worker counts the model's mapped files only as it touches them again.
        now = memory()
        own = now.rss - getattr(now, "shared", 0)
        readings.append((worker.metric("readgate_documents_total"), own >> 20))
        return readings[-1][0] >= count

    for count in range(0, ledger.sent + 1, 5000):
        worker.wait_until(lambda count=count: reached(count), f"{count} are delivered")
    ledger.check(crew.delivery)
    # The backlog is over 200 MB. Neither may it be read ahead, nor may anything of it stay.
    warm = [megabytes for delivered, megabytes in readings if delivered >= 5000]
    assert max(warm) - warm[0] < 40, readings
    assert max(warm) - readings[0][1] < 130, readings


def test_a_batch_outlasts_the_session_timeout(ledger, crew, tmp_path):
    release = tmp_path / "release"
    ledger.publish(300)
    session_seconds = 2 * SESSION_SECONDS
    worker = crew.start(hold_scoring_until=release, session_seconds=session_seconds)
    wait_until(lambda: "holding" in worker.output, "scoring has begun")
    time.sleep(session_seconds + 2)
    release.touch()
    assert ledger.check(crew.delivery).repeated == 0
    assert worker.log.count("joined the group") == 1
