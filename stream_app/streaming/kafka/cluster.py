"""Checks at start: the brokers answer, and the topics are there."""

import asyncio
import logging
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from time import monotonic
from typing import Any

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.protocol.metadata import MetadataRequest

from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.topics import NewTopics
from stream_app.streaming.registry.errors import RegistryUnavailable

_CONNECT_SECONDS = 10
# A broker that creates topics on first use reports them missing for a moment.
_AUTO_CREATE_SECONDS = 5.0
_CREATE_SECONDS = 30.0


async def check_cluster(
    connection: Connection,
    topics: Sequence[str],
    create: NewTopics | None = None,
    outputs: Sequence[str] = (),
) -> None:
    """A ReadgateError names what is wrong, if anything is."""
    client_log = logging.getLogger("aiokafka")
    level = client_log.level
    client_log.setLevel(logging.CRITICAL)
    try:
        await _reach_a_broker(connection)
        with reported(f"cannot check the topics at {connection.brokers}"):
            if create is not None:
                await connection.ask(lambda admin: _create_missing(admin, topics, create, outputs))
            patience = _AUTO_CREATE_SECONDS if create is None else _CREATE_SECONDS
            await connection.ask(lambda admin: _wait_for_topics(admin, topics, patience))
    finally:
        client_log.setLevel(level)


def is_embedded(metadata: dict[str, Any]) -> bool:
    """A real cluster's controller is one of its brokers, or -1 during an election."""
    return metadata["controller_id"] not in (-1, *(node["node_id"] for node in metadata["brokers"]))


@contextmanager
def reported(what_failed: str) -> Iterator[None]:
    """A Kafka failure becomes one line for the user."""
    try:
        yield
    except (errors.KafkaError, TimeoutError, RegistryUnavailable) as error:
        raise ReadgateError(f"{what_failed}: {describe(error)}") from error


def describe(error: BaseException) -> str:
    return " ".join(str(error).split()) or type(error).__name__


async def _reach_a_broker(connection: Connection) -> None:
    # aiokafka's own bootstrap logs the cause of a failure and raises without it.
    try:
        hosts = [(host, port) for host, port, _ in collect_hosts(connection.brokers, False)]
    except ValueError:
        hosts = []
    if not hosts or not all(host and 0 < port < 65536 for host, port in hosts):
        raise ReadgateError(f"--brokers takes HOST:PORT[,HOST:PORT...], not {connection.brokers!r}")
    security = connection.security
    failures = []
    for host, port in hosts:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                with closing(await create_conn(host, port, **security)) as link:
                    await link.send(MetadataRequest([]))
                    return
        except (OSError, ValueError, errors.KafkaError) as error:
            failures.append(f"{host}:{port} {_cause(error, connection)}")
    raise ReadgateError("cannot connect to Kafka: " + "; ".join(failures))


def _cause(error: Exception, connection: Connection) -> str:
    user = connection.sasl_username
    match error:
        case errors.SaslAuthenticationFailed() | errors.AuthenticationFailedError():
            return "rejected the SASL credentials" + (f" of {user!r}" if user else "")
        case errors.UnsupportedSaslMechanismError() | errors.IllegalSaslStateError():
            return f"does not offer SASL {connection.sasl_mechanism}"
        case ssl.SSLCertVerificationError():
            return f"has a certificate that we do not trust ({error.verify_message})"
        case TimeoutError():
            return f"gave no answer in {_CONNECT_SECONDS} s"
        case ConnectionRefusedError():
            return "refused the connection (is a broker running there? --embedded starts one)"
        case errors.KafkaConnectionError() | ConnectionResetError() | ssl.SSLError():
            return (
                f"closed the connection; check --security-protocol "
                f"({connection.security_protocol}) and any client certificate"
            )
    return f"failed: {describe(error)}"


async def _create_missing(
    admin: AIOKafkaAdminClient, topics: Sequence[str], shape: NewTopics, outputs: Sequence[str]
) -> None:
    if is_embedded(await admin.describe_cluster()):
        return  # It creates topics only on first use.
    existing = set(await admin.list_topics())
    wanted = [NewTopic(name, shape.partitions, 1) for name in topics if name not in existing]
    if not wanted:
        return
    for topic in wanted:
        # The constructor rejects -1, which brokers read as their own default.
        topic.replication_factor = shape.replication_factor
        if topic.name in outputs:
            # Retention then counts from delivery, however old the backlog.
            topic.topic_configs = {"message.timestamp.type": "LogAppendTime"}
    response = await admin.create_topics(wanted)
    for name, code, *message in response.topic_errors:
        # Another worker may have been quicker.
        if code not in (0, errors.TopicAlreadyExistsError.errno):
            cause = message[0] if message and message[0] else errors.for_code(code).__name__
            raise ReadgateError(f"cannot create topic {name!r}: {cause}")


async def _wait_for_topics(
    admin: AIOKafkaAdminClient, topics: Sequence[str], patience: float
) -> None:
    deadline = monotonic() + patience
    while True:
        missing = []
        for topic in await admin.describe_topics(list(topics)):
            if topic["error_code"] == errors.TopicAuthorizationFailedError.errno:
                raise ReadgateError(f"not authorised to use topic {topic['topic']!r}")
            if not topic["partitions"]:
                missing.append(repr(topic["topic"]))
        if not missing:
            return
        if monotonic() > deadline:
            raise ReadgateError(
                f"no topic {', '.join(sorted(missing))}, and the broker creates none: "
                "check the name, or pass --create-topics"
            )
        await asyncio.sleep(0.05)
