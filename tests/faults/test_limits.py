"""Output topics and brokers that would drop or refuse what we send."""

import time

import orjson

from tests.faults.crew import REQUEST_BYTES, Crew
from tests.faults.ledger import Ledger
from tests.streaming.client import Site
from tests.streaming.harness import PROSE, document, wait_until

DAY_MS = 86_400_000


def test_no_request_outgrows_the_brokers_limit(kafka, tmp_path):
    site = Site(kafka.brokers).create(partitions=12)
    ledger = Ledger(site, padding=5000)
    ledger.publish(1200)
    with Crew(site, "at-least-once", tmp_path) as crew:
        worker = crew.start(batch_size=500)
        ledger.check(crew.delivery)
        assert worker.metric("readgate_failures_total", kind="refused") == 0


def test_a_message_that_fits_its_topic_and_no_request(site, crew):
    """It arrives compressed, and leaves so, unless the operator's limit says that it need not."""
    value = orjson.dumps({"text": PROSE, "padding": "x" * REQUEST_BYTES})
    site.send(value, document(1), **{"compression.type": "zstd"})
    chosen = ("--max-message-bytes", 2_000_000) if crew.delivery == "exactly-once" else ()
    crew.start(*chosen)
    out = {message.topic: message for message in site.receive(2)}
    if chosen:
        assert out[site.readable].value == document(1)
        assert (out[site.dead]["reasons"], out[site.dead]["pointer"]) == ("too_large", "true")
    else:
        assert {message.value for message in site.read(site.readable)} == {value, document(1)}


def send_aged(site, *ages_in_days):
    stamps = [int(time.time() * 1000 - days * DAY_MS) for days in ages_in_days]
    site.send(*({"value": document(1), "timestamp": stamp, "partition": 0} for stamp in stamps))
    return stamps


def test_a_backlog_does_not_expire_on_arrival(kafka, tmp_path):
    site = Site(kafka.brokers)
    site.create(site.input, config={"retention.ms": "-1"})
    site.create(*site.outputs, partitions=1, config={"retention.ms": str(7 * DAY_MS)})
    stamps = send_aged(site, 10, 6.9)
    with Crew(site, "at-least-once", tmp_path) as crew:
        crew.start()
        wait_until(lambda: site.committed() == 2, "all is committed")
        # Once a record of the same age has gone from another topic, retention has had its turn.
        site.send({"value": b"old", "timestamp": stamps[0]}, topic=site.unreadable)
        wait_until(lambda: not site.read(site.unreadable), "the broker applies retention")
        (recent,) = send_aged(site, 3)
        *restamped, kept = site.receive(3, site.readable)
    assert [int(message["timestamp"]) for message in restamped] == stamps
    assert all(message.timestamp > stamps[0] + 9.9 * DAY_MS for message in restamped)
    assert (kept.timestamp, "timestamp" in kept) == (recent, False)


def test_a_topic_that_keeps_everything_keeps_any_timestamp(kafka, tmp_path):
    site = Site(kafka.brokers).create(config={"retention.ms": "-1"})
    (stamp,) = send_aged(site, 400)
    with Crew(site, "at-least-once", tmp_path) as crew:
        crew.start()
        (message,) = site.receive(1)
    assert (message.timestamp, "timestamp" in message) == (stamp, False)


def test_created_outputs_count_retention_from_delivery(kafka, tmp_path):
    site = Site(kafka.brokers)
    with Crew(site, "at-least-once", tmp_path) as crew:
        crew.start("--create-topics", "--partitions", 1).wait_ready()
        (stamp,) = send_aged(site, 1)
        (message,) = site.receive(1)
    kinds = [site.setting(name, "message.timestamp.type") for name in (site.input, *site.outputs)]
    assert kinds == ["CreateTime", *["LogAppendTime"] * 3]
    assert int(message["timestamp"]) == stamp < message.timestamp
