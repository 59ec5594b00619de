import pytest

from stream_app.streaming.tools.brokers.embedded import embedded_broker
from tests.streaming.client import Site
from tests.streaming.harness import apache_kafka


@pytest.fixture(scope="session")
def kafka():
    """It creates no topic unasked, like most clusters in production."""
    with apache_kafka(properties={"auto.create.topics.enable": "false"}) as cluster:
        yield cluster


@pytest.fixture
def bare_site(kafka):
    return Site(kafka.brokers)


@pytest.fixture
def site(bare_site):
    return bare_site.create()


@pytest.fixture
def embedded_site():
    with embedded_broker() as brokers:
        yield Site(brokers)


@pytest.fixture(params=["embedded_site", "site"], ids=["embedded", "apache"])
def either_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["at-least-once", "exactly-once"])
def delivery(request):
    return request.param
