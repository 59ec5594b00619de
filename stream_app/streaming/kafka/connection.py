"""How to reach a cluster, and the aiokafka clients that do."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from stream_app.errors import ReadgateError
from stream_app.streaming.kafka import aiokafka_fixes, fetching, tls  # noqa: F401
from stream_app.streaming.kafka.client_options import accepted_by
from stream_app.streaming.kafka.oauth import OAuth, Tokens

if TYPE_CHECKING:
    from stream_app.streaming.registry.values import Registry

Answer = TypeVar("Answer")

_ADMIN_RETRIES = 20
_CLOSE_SECONDS = 4.0
_HEARTBEAT_MS = 1000
_CONSUMER_DEFAULTS = {
    "auto_offset_reset": "earliest",
    # Bounds what a worker holds of a backlog. A larger first message still comes through.
    "fetch_max_bytes": 4 << 20,
    # A fetch that waits on idle partitions holds up the busy ones of the same broker.
    "fetch_max_wait_ms": 100,
    "heartbeat_interval_ms": _HEARTBEAT_MS,
    "rebalance_timeout_ms": 60_000,
}
_closing: set[asyncio.Task[None]] = set()


@dataclass(frozen=True)
class Connection:
    brokers: str = "localhost:9092"
    security_protocol: str = "PLAINTEXT"
    sasl_mechanism: str = "PLAIN"
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    tls_ca_file: Path | None = None
    tls_cert_file: Path | None = None
    tls_key_file: Path | None = None
    tls_key_password: str | None = field(default=None, repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    oauth: OAuth = field(default_factory=OAuth)
    registry: "Registry | None" = None

    def __post_init__(self) -> None:
        protocol = self.security_protocol
        self._check_sasl()
        if (self.tls_ca_file or self.tls_cert_file) and not protocol.endswith("SSL"):
            raise ReadgateError("TLS files need --security-protocol SSL or SASL_SSL")
        if self.tls_key_file and not self.tls_cert_file:
            raise ReadgateError("--tls-key-file needs --tls-cert-file")
        heartbeat = self.options.get("heartbeat_interval_ms", _HEARTBEAT_MS)
        if heartbeat >= self.options.get("session_timeout_ms", 10_000):
            raise ReadgateError("heartbeat_interval_ms must be below session_timeout_ms")

    @cached_property
    def security(self) -> dict[str, Any]:
        return {
            "security_protocol": self.security_protocol,
            "ssl_context": self._tls_context() if self.security_protocol.endswith("SSL") else None,
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.sasl_username,
            "sasl_plain_password": self.sasl_password,
            "sasl_oauth_token_provider": self._tokens(),
        }

    async def ask(self, question: Callable[[AIOKafkaAdminClient], Awaitable[Answer]]) -> Answer:
        """The admin client asks one broker at random, which may be down, and never retries."""
        for _ in range(_ADMIN_RETRIES):
            try:
                return await self._ask_once(question)
            except KafkaError as error:
                if not error.retriable:
                    raise
            await asyncio.sleep(0.25)
        return await self._ask_once(question)

    @asynccontextmanager
    async def consumer(self, group: str | None = None) -> AsyncIterator[AIOKafkaConsumer]:
        """A consumer that commits only when told to and never sees aborted records."""
        consumer = self._client(
            AIOKafkaConsumer,
            _CONSUMER_DEFAULTS,
            group_id=group,
            enable_auto_commit=False,
            isolation_level="read_committed",
        )
        try:
            await consumer.start()
            yield consumer
        finally:
            # Leaving a group can outlast our patience; it then finishes in the background.
            stopping = asyncio.create_task(_stop_consumer(consumer))
            _closing.add(stopping)
            stopping.add_done_callback(_closing.discard)
            await asyncio.wait([stopping], timeout=_CLOSE_SECONDS)

    def producer(self, **settings: Any) -> AIOKafkaProducer:
        """An idempotent producer, not yet started. End it with `stop_producer`."""
        return self._client(AIOKafkaProducer, {}, enable_idempotence=True, **settings)

    async def _ask_once(
        self, question: Callable[[AIOKafkaAdminClient], Awaitable[Answer]]
    ) -> Answer:
        admin = self._client(AIOKafkaAdminClient, {})
        try:
            await admin.start()
            return await question(admin)
        finally:
            await admin.close()

    def _client(self, kind: type, defaults: dict[str, Any], **fixed: Any) -> Any:
        chosen = {"client_id": "readgate"} | defaults | accepted_by(kind, self.options) | fixed
        return kind(bootstrap_servers=self.brokers, **self.security, **chosen)

    def _tls_context(self) -> ssl.SSLContext:
        context = tls.trusting(self.tls_ca_file)
        if self.tls_cert_file:
            tls.present(context, self.tls_cert_file, self.tls_key_file, self.tls_key_password)
        return context

    def _check_sasl(self) -> None:
        protocol = self.security_protocol
        credentials = (self.sasl_username, self.sasl_password)
        if not protocol.startswith("SASL"):
            if any(credentials) or self.oauth != OAuth():
                raise ReadgateError("SASL credentials need --security-protocol SASL_SSL")
        elif self.sasl_mechanism == "OAUTHBEARER":
            self.oauth.check(*credentials)
        elif self.oauth != OAuth():
            raise ReadgateError("tokens need --sasl-mechanism OAUTHBEARER")
        elif not all(credentials):
            raise ReadgateError(
                f"{protocol} needs --sasl-username and a password "
                "(READGATE_SASL_PASSWORD or --sasl-password-file)"
            )

    def _tokens(self) -> Tokens | None:
        if self.oauth == OAuth():
            return None
        return self.oauth.tokens(self.sasl_username, self.sasl_password, self.tls_ca_file)


async def stop_producer(producer: AIOKafkaProducer) -> None:
    """Stop at once, dropping whatever is unconfirmed.

    An idempotent producer retries without end, `stop` waits for it, and aiokafka has no public
    way to give up.
    """
    sending = producer._sender.sender_task
    while sending is not None and not sending.done():
        sending.cancel()
        await asyncio.wait([sending], timeout=0.1)
    producer._closed = True
    await producer.client.close()


async def _stop_consumer(consumer: AIOKafkaConsumer) -> None:
    try:
        with suppress(Exception):
            await consumer.stop()
    finally:
        # `stop` leaves the connections open when one of the consumer's tasks has failed.
        await consumer._client.close()
