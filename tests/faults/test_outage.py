"""A cluster's first start, and its outage, as an operator sees them."""

import time

import pytest

from tests.faults.crew import Crew
from tests.faults.ledger import Ledger
from tests.streaming.client import Site
from tests.streaming.harness import apache_kafka

pytestmark = pytest.mark.slow


def test_an_idle_worker_tells_of_an_outage_calmly_and_recovers(tmp_path):
    with apache_kafka() as kafka:
        site = Site(kafka.brokers)
        with Crew(site, "exactly-once", tmp_path) as crew:
            worker = crew.start("--create-topics", "--stuck-seconds", 6, session_seconds=10)
            worker.wait_ready()
            ledger = Ledger(site)
            ledger.publish(10)
            ledger.check(crew.delivery)
            worker.wait_until(lambda: worker.metric("readgate_brokers_answer") == 1, "all is well")
            before, began = len(worker.lines()), time.monotonic()

            kafka.kill(0)
            silent = (503, "the brokers do not answer\n")
            worker.wait_until(lambda: worker.get("/readyz") == silent, "the worker is unready")
            worker.wait_until(lambda: worker.get("/healthz")[0] == 503, "it is unhealthy")
            assert worker.metric("readgate_brokers_answer") == 0
            worker.wait_until(
                lambda: worker.metric("readgate_failures_total", kind="unreachable"), "it counts"
            )
            minutes = 1 + (time.monotonic() - began) // 60
            assert 0 < len(worker.lines()) - before <= 8 * minutes, worker.log

            kafka.start(0)
            worker.wait_ready()
            worker.wait_until(lambda: worker.get("/healthz")[0] == 200, "it is healthy")
            ledger.publish(10)
            ledger.check(crew.delivery)
    assert not [line for line in worker.lines() if line["level"] == "ERROR"]
