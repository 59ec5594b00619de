"""The options of every command that talks to Kafka."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stream_app.cli.options import option, option_group
from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.topics import NewTopics

if TYPE_CHECKING:
    from stream_app.streaming.kafka.connection import Connection

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _connection(kafka_option: tuple[str, ...], **values: Any) -> "Connection":
    from stream_app.streaming.kafka.client_options import parse_client_options
    from stream_app.streaming.kafka.connection import Connection
    from stream_app.streaming.kafka.oauth import OAuth

    if (file := values.pop("sasl_password_file")) is not None:
        if values["sasl_password"] is not None:
            raise ReadgateError("give the SASL password or its file, not both")
        values["sasl_password"] = file.read_text("utf-8-sig", "replace").rstrip("\r\n")
    oauth = OAuth(msk_region=values.pop("msk_region"), **_take(values, "oauth_"))
    return Connection(options=parse_client_options(kafka_option), oauth=oauth, **values)


def _reading_connection(schema_registry: str | None, **values: Any) -> "Connection":
    settings = _take(values, "schema_registry_")
    if not schema_registry:
        return _connection(**values)
    try:
        from stream_app.streaming.registry.values import Registry
    except ImportError:
        raise ReadgateError("--schema-registry needs: pip install 'readgate[registry]'") from None
    return _connection(registry=Registry(schema_registry, **settings), **values)


def _take(values: dict[str, Any], prefix: str) -> dict[str, Any]:
    """The values whose names have the prefix are taken out, and lose it."""
    names = [name for name in values if name.startswith(prefix)]
    return {name.removeprefix(prefix): values.pop(name) for name in names}


_CONNECTION = (
    option(
        "--brokers", metavar="HOSTS", default="localhost:9092", help="HOST:PORT, comma-separated."
    ),
    option(
        "--security-protocol",
        type=click.Choice(["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], case_sensitive=False),
        default="PLAINTEXT",
        help="SSL is TLS.",
    ),
    option(
        "--sasl-mechanism",
        type=click.Choice(
            ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"], case_sensitive=False
        ),
        default="PLAIN",
        help="How we log in.",
    ),
    option("--sasl-username", help="The SASL user, or the OAuth client's id."),
    option(
        "--sasl-password", help="Better set as READGATE_SASL_PASSWORD: others can see arguments."
    ),
    option("--sasl-password-file", type=_FILE, help="Holds the password."),
    option(
        "--oauth-token-url",
        metavar="URL",
        help="Get tokens here, with the SASL user and password as client credentials.",
    ),
    option("--oauth-scope", help="The scope to ask tokens for."),
    option("--oauth-audience", help="The audience to ask tokens for."),
    option("--oauth-token-file", type=_FILE, help="Holds a token, which another program renews."),
    option("--msk-region", help="Sign tokens for Amazon MSK with your AWS credentials."),
    option(
        "--oauth-extension",
        metavar="KEY=VALUE",
        multiple=True,
        help="Sent to the broker with the token. Repeatable.",
    ),
    option("--tls-ca-file", type=_FILE, help="PEM authorities to trust, in place of the system's."),
    option("--tls-cert-file", type=_FILE, help="PEM client certificate."),
    option("--tls-key-file", type=_FILE, help="PEM key of the client certificate."),
    option(
        "--tls-key-password", help="Of an encrypted key. Better set as READGATE_TLS_KEY_PASSWORD."
    ),
    option(
        "--kafka-option",
        metavar="KEY=VALUE",
        multiple=True,
        help="A client setting, such as session.timeout.ms=30000. Repeatable.",
    ),
)

connection_options = option_group("connection", _connection, *_CONNECTION)

# For the commands that read documents from a topic.
reading_connection_options = option_group(
    "connection",
    _reading_connection,
    *_CONNECTION,
    option(
        "--schema-registry", metavar="URL", help="Read Avro and Protobuf values with its schemas."
    ),
    option("--schema-registry-username", help="The registry's user."),
    option("--schema-registry-password", help="Better set as READGATE_SCHEMA_REGISTRY_PASSWORD."),
    option(
        "--schema-registry-ca-file", type=_FILE, help="PEM authorities to trust for the registry."
    ),
)

new_topic_options = option_group(
    "new_topics",
    lambda partitions, replication_factor: NewTopics(partitions, replication_factor or -1),
    option(
        "--partitions",
        type=click.IntRange(1, 100_000),
        default=NewTopics.partitions,
        help="Of each topic that we create.",
    ),
    option(
        "--replication-factor",
        type=click.IntRange(1, 100),
        help="Of each topic that we create. By default the broker's.",
    ),
)

create_topics_option = option("--create-topics", is_flag=True, help="Create missing topics.")

compression_option = option(
    "--compression",
    type=click.Choice(["none", "gzip", "snappy", "lz4", "zstd"]),
    default="none",
    callback=lambda context, parameter, name: None if name == "none" else name,
    help="Of what we write. Input may have any.",
)

max_message_bytes_option = option(
    "--max-message-bytes",
    type=click.IntRange(2048, 2**31 - 1),
    help="The largest message to write, uncompressed and with its headers. "
    "By default the topic's max.message.bytes.",
)

delivery_option = option(
    "--delivery",
    type=click.Choice(["at-least-once", "exactly-once"]),
    default="at-least-once",
    help="'exactly-once' writes in transactions, for consumers that read_committed.",
)
