"""A value in the registry's wire format, to the JSON that a crawler would otherwise have sent."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from confluent_kafka.schema_registry.serde import SchemaId

from stream_app.documents.decoding import as_string
from stream_app.documents.files import sandbox
from stream_app.documents.shapes import SCHEMA_ID_BYTES

from . import avro, protobuf
from .client import Client, Schema
from .errors import Undecodable
from .lag import Retries

_SCHEMA_HEADER = "__value_schema_id"
_SOURCE_HEADER = "readgate.source"
_SOURCE = re.compile(rb"([\w.-]{1,249}):")
# An empty item of a list takes a byte or two, and hundreds once it is read. So a value over this
# size is read in a child process.
_SMALL_BYTES = 1 << 18
_LIMITS = sandbox.Limits(cpu_seconds=30, wall_seconds=60, megabytes=500)

Headers = Iterable[tuple[str, bytes | None]]


class Registry:
    """Threads can share it. A schema that was found is kept."""

    def __init__(
        self, urls: str, username: str | None, password: str | None, ca_file: Path | None
    ) -> None:
        self._client = Client(urls, username, password, ca_file)
        self._retries = Retries()
        self._schemas: dict[tuple[bytes, str | None], Schema] = {}

    def decoded(
        self,
        value: bytes | None,
        headers: Headers = (),
        topic: str | None = None,
        timestamp_ms: int | None = None,
    ) -> bytes | None:
        """A value that names no schema comes back as it is. A timestamp allows for lag."""
        if value is None:
            return None
        by_name = dict(headers)
        framed = (by_name.get(_SCHEMA_HEADER) or b"") + value
        length = SCHEMA_ID_BYTES.get(framed[:1])
        if length is None or len(framed) < length:
            return value
        key = (framed[:length], _subject(topic, by_name.get(_SOURCE_HEADER)))
        try:
            if key not in self._schemas:
                ask = partial(self._fetch, *key)
                self._schemas[key] = self._retries.fetch(ask, key, timestamp_ms)
            if (schema := self._schemas[key]).kind == "JSON":
                return framed[length:]
            if len(framed) <= _SMALL_BYTES:
                with suppress(avro.MayOverflow):
                    return next(_as_message(framed, length, schema, False))
            (message,) = sandbox.run(_LIMITS, _as_message, framed, length, schema, True)
        except (Undecodable, sandbox.OverLimit, sandbox.Crashed) as error:
            cause = error if isinstance(error, Undecodable) else f"reading it {error}"
            schema_id = _schema_id(framed, "")
            name = schema_id.guid or schema_id.id
            raise Undecodable(f"cannot decode with schema {name}: {cause}") from None
        return bytes(message)

    def _fetch(self, prefix: bytes, subject: str | None) -> Schema:
        schema_id = _schema_id(prefix, "")
        name = f"ids/{schema_id.id}" if schema_id.guid is None else f"guids/{schema_id.guid}"
        return self._client.schema(f"schemas/{name}", subject)


def _as_message(
    framed: bytes, prefix_bytes: int, schema: Schema, in_child: bool
) -> Iterator[bytes]:
    """It yields one message, since a sandbox runs generators."""
    try:
        if schema.kind == "PROTOBUF":
            indexes = tuple(_schema_id(framed, schema.kind).message_indexes or ())
            content = protobuf.deserializer(schema, indexes)(framed)
        else:
            content = avro.decoded(schema, framed[prefix_bytes:], may_crash=in_child)
        if isinstance(content, str | bytes):
            yield content.encode() if isinstance(content, str) else content
        else:
            yield orjson.dumps(content, default=_as_text)
    except avro.MayOverflow:
        raise
    except Exception as error:
        raise Undecodable(type(error).__name__) from None


def _subject(topic: str | None, source: bytes | None) -> str | None:
    """A record that we forwarded, such as a dead letter, has the schema of its first topic."""
    if source and (match := _SOURCE.match(source)):
        topic = match[1].decode()
    return f"{topic}-value" if topic else None


def _schema_id(framed: bytes, kind: str) -> SchemaId:
    schema_id = SchemaId(kind)
    schema_id.from_bytes(io.BytesIO(framed))
    return schema_id


def _as_text(value: Any) -> str:
    """Crawlers keep a fetched page in a field of bytes. The rest are decimals and the like."""
    return as_string(value) if isinstance(value, bytes) else str(value)
