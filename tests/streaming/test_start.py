"""A wrong setting ends the command at once, with one line."""

import asyncio
import socket

import pytest
from aiokafka.errors import NodeNotReadyError
from click.testing import CliRunner

from stream_app.cli.main import main
from stream_app.streaming.kafka.client_options import parse_client_options
from stream_app.streaming.kafka.cluster import check_cluster
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.worker.ports import free_port
from tests.streaming.harness import Filter, readgate, refusal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--input-topic a --readable-topic a", "'a' is both input and output"),
        ("--input-topic a --input-topic b --dead-letter-topic b", "'b' is both input and output"),
        ("--input-topic a,b --annotate-only --annotated-topic b", "'b' is both input and output"),
        ("--readable-topic a/b", "not a topic name"),
        ("--annotated-topic t", "needs --annotate-only"),
        ("--group=", "--group must not be empty"),
        ("--kafka-option hunter2", "KEY=VALUE"),
        ("--kafka-option session.timeout=5", "did you mean session_timeout_ms"),
        ("--kafka-option session.timeout.ms=hunter2", "positive whole number"),
        ("--kafka-option session.timeout.ms=500", "must be below session_timeout_ms"),
        ("--kafka-option auto.offset.reset=hunter2", "earliest, latest"),
        ("--kafka-option enable.auto.commit=true", "delivery guarantee"),
        ("--kafka-option acks=0", "delivery guarantee"),
        ("--kafka-option sasl_plain_password=hunter2", "READGATE_SASL_PASSWORD"),
        ("--security-protocol SASL_SSL --sasl-username u", "needs --sasl-username and a password"),
        ("--sasl-username u --sasl-password hunter2", "need --security-protocol"),
        ("--embedded", "not both"),
    ],
)
def test_wrong_settings(arguments, cause, monkeypatch):
    monkeypatch.setattr("stream_app.streaming.worker.logs.log_as_json", lambda level: None)
    nowhere = ["--brokers", f"127.0.0.1:{free_port()}", "--http-port", "0"]
    result = CliRunner().invoke(main, ["run", *nowhere, *arguments.split()])
    assert result.exit_code == 1
    (line,) = result.output.splitlines()
    assert cause in line
    assert "hunter2" not in line


def test_client_options_take_both_spellings():
    assert parse_client_options(
        ["Session.Timeout.MS=30000", "check_crcs=false", "client-id=7"]
    ) == {
        "session_timeout_ms": 30000,
        "check_crcs": False,
        "client_id": "7",
    }


@pytest.mark.slow
def test_no_broker_at_the_address():
    address = f"127.0.0.1:{free_port()}"
    assert f"{address} refused the connection" in refusal("--brokers", address)


def test_a_broker_that_is_down_does_not_stop_the_start(embedded_site):
    """The cluster still lists it, and the admin client may pick it."""
    failures = [NodeNotReadyError(), NodeNotReadyError()]

    async def question(admin):
        if failures:
            raise failures.pop()
        return await admin.describe_topics(["a"])

    connection = Connection(f"127.0.0.1:{free_port()},{embedded_site.brokers}")
    asyncio.run(check_cluster(connection, []))
    assert asyncio.run(connection.ask(question))[0]["topic"] == "a"


@pytest.mark.slow
def test_a_malformed_address():
    assert "HOST:PORT" in refusal("--brokers", "127.0.0.1:kafka")


def test_a_missing_model(embedded_site, tmp_path):
    assert "absent" in refusal(*embedded_site.arguments, "--model", tmp_path / "absent")


def test_a_port_in_use(embedded_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on 127.0.0.1:{port}" in refusal(
            *embedded_site.arguments, "--http-port", port
        )


def test_a_missing_topic(bare_site):
    site = bare_site.create(bare_site.input, bare_site.readable, bare_site.dead)
    line = refusal(*site.arguments)
    assert f"no topic '{site.unreadable}'" in line
    assert "--create-topics" in line


def test_create_topics(bare_site, tmp_path):
    site = bare_site.create(bare_site.input, partitions=2)
    assert "cannot create topic" in refusal(
        *site.arguments, "--create-topics", "--replication-factor", 3
    )
    with Filter(tmp_path, *site.arguments, "--create-topics", "--partitions", 5) as worker:
        worker.wait_ready()
    topics = site.topics()
    assert [len(topics[name].partitions) for name in (site.input, *site.outputs)] == [2, 5, 5, 5]


def test_a_setting_that_the_broker_rejects(site):
    option = ("--kafka-option", "session.timeout.ms=1500")
    result = readgate("run", *site.arguments, *option, "--http-port", 0)
    assert result.returncode == 1
    assert "does not allow this session_timeout_ms" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
