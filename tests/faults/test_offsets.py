"""Offsets that no longer fit their log. Nothing that the log still holds may be skipped."""

import pytest

from tests.faults import mishaps
from tests.faults.crew import Crew
from tests.streaming.harness import wait_until


def resets(worker, cause):
    return worker.metric("readgate_offset_resets_total", cause=cause)


def warnings(worker):
    return [line for line in worker.lines() if "cause" in line and line["level"] == "WARNING"]


def test_offsets_beyond_the_end_of_the_log(site, ledger, crew):
    ledger.publish(300)
    mishaps.commit(site, dict.fromkeys(range(4), 250))
    worker = crew.start()
    worker.wait_until(lambda: resets(worker, "beyond_end") == 4, "each partition is reset")
    ledger.publish(900)
    ledger.check(crew.delivery)
    assert len(warnings(worker)) == 4


def test_a_reset_outlives_its_worker(site, ledger, crew):
    mishaps.commit(site, dict.fromkeys(range(4), 20))
    worker = crew.start()
    worker.wait_until(lambda: site.committed() == 0, "the reset is committed")
    assert worker.terminate() == 0
    ledger.publish(300)
    crew.start()
    ledger.check(crew.delivery)


def test_records_that_expired_unread_are_counted(site, ledger, crew):
    mishaps.commit(site, dict.fromkeys(range(4), 0))
    ledger.publish(200)
    expired = site.input_ends()
    mishaps.delete_before(site, expired)
    ledger.first = ledger.sent
    ledger.publish(100)
    worker = crew.start()
    ledger.check(crew.delivery)
    assert resets(worker, "expired") == 4
    assert f"up to {expired[0]} records were deleted unread" in worker.log


@pytest.mark.parametrize("policy", ["latest", "none"])
def test_the_operator_chooses_where_a_reset_goes(site, ledger, policy, tmp_path):
    ledger.publish(100)
    mishaps.commit(site, dict.fromkeys(range(4), 500))
    with Crew(site, "at-least-once", tmp_path) as crew:
        worker = crew.start("--kafka-option", f"auto.offset.reset={policy}")
        if policy == "none":
            wait_until(worker.process.poll, "the worker fails")
            assert "auto_offset_reset is none" in worker.log
            assert site.committed() == 2000
        else:
            worker.wait_until(lambda: site.committed() == 100, "the reset is committed")
    assert not site.read()


@pytest.mark.parametrize("policy", ["earliest", "latest", "none"])
@pytest.mark.parametrize("committer", ["worker", "operator"])
def test_a_followers_out_of_range_moves_no_offset(site, ledger, policy, committer, tmp_path):
    ledger.publish(100)
    with Crew(site, "at-least-once", tmp_path) as crew:
        first = crew.start()
        ledger.check(crew.delivery)
        assert first.terminate() == 0
        if committer == "operator":
            mishaps.commit(site, site.offsets())
        ledger.publish(100)
        worker = crew.start("--kafka-option", f"auto.offset.reset={policy}", lagging_fetches=8)
        assert ledger.check(crew.delivery).repeated == 0
        assert worker.output.count("out of range") == 8
        assert worker.metric("readgate_offset_resets_total") == 0


def test_a_start_at_the_latest_record_outlives_its_worker(site, ledger, crew):
    ledger.publish(100)
    latest = ("--kafka-option", "auto.offset.reset=latest")
    assert crew.start(*latest).wait_ready().terminate() == 0
    ledger.first = ledger.sent
    ledger.publish(100)
    crew.start(*latest)
    ledger.check(crew.delivery)
    assert len(site.read()) == 100


def test_a_delivered_record_that_has_expired_is_no_cause_for_a_reset(site, ledger, crew):
    ledger.publish(100)
    first = crew.start()
    ledger.check(crew.delivery)
    assert first.terminate() == 0
    mishaps.delete_before(site, site.offsets())
    ledger.publish(100)
    worker = crew.start()
    assert ledger.check(crew.delivery).repeated == 0
    assert worker.metric("readgate_offset_resets_total") == 0


def test_an_input_topic_that_is_gone_for_a_while(site, ledger, crew):
    # Longer than any test waits, so that only the worker's own watch can find the topic again.
    worker = crew.start("--kafka-option", "metadata.max.age.ms=3600000")
    ledger.publish(100)
    ledger.check(crew.delivery)

    def noticed():
        gone = (503, f"no input topic {site.input}\n")
        worker.wait_until(lambda: worker.get("/readyz") == gone, "the worker is unready")
        worker.wait_until(lambda: '"partitions":[]' in worker.log, "it has no partitions")

    mishaps.recreate_input(ledger, noticed)
    ledger.publish(300)
    ledger.check(crew.delivery)
    assert resets(worker, "recreated") == 4
    worker.wait_ready()


def test_an_input_topic_that_is_replaced_and_refilled_during_a_batch(site, ledger, crew, tmp_path):
    """The batch's offsets are then committed for the new topic, and lie within its log."""
    release = tmp_path / "release"
    ledger.publish(100)
    worker = crew.start(batch_size=500, hold_scoring_until=release)
    worker.wait_until(lambda: worker.metric("readgate_lag") == 100, "the records are held")
    worker.wait_until(lambda: "holding" in worker.output, "scoring has begun")
    mishaps.recreate_input(ledger)
    ledger.first = ledger.sent
    ledger.publish(400)
    release.touch()
    worker.wait_until(lambda: resets(worker, "recreated") == 4, "each partition is reset")
    assert ledger.audit().lost == 0


def test_a_compacted_input_with_an_emptied_abort_marker(ledger, crew):
    mishaps.leave_an_emptied_marker(ledger)
    worker = crew.start()
    ledger.check(crew.delivery)
    assert worker.metric("readgate_failures_total", kind="session") == 0
