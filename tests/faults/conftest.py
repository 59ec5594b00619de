import pytest

from tests.faults.crew import BROKER_PROPERTIES, Crew
from tests.faults.ledger import Ledger
from tests.streaming.client import Site
from tests.streaming.harness import apache_kafka


@pytest.fixture(scope="session")
def kafka():
    with apache_kafka(properties=BROKER_PROPERTIES) as cluster:
        yield cluster


@pytest.fixture
def site(kafka):
    return Site(kafka.brokers).create()


@pytest.fixture
def ledger(site):
    return Ledger(site)


@pytest.fixture(params=["at-least-once", "exactly-once"])
def crew(request, site, tmp_path):
    with Crew(site, request.param, tmp_path) as crew:
        yield crew
