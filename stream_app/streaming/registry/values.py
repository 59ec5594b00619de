"""A value in the registry's wire format, to the JSON that a crawler would otherwise have sent."""

import io
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any

import orjson
from confluent_kafka.schema_registry import Schema
from confluent_kafka.schema_registry.serde import SchemaId

from stream_app.documents.decoding import as_string

from . import avro, protobuf
from .client import Client
from .errors import RegistryUnavailable, Undecodable

_SCHEMA_HEADER = "__value_schema_id"
# The first byte tells whether an id or a GUID follows, and so how long the two are.
_ID_BYTES = {b"\x00": 5, b"\x01": 17}
_MISSING_SECONDS = 30

Headers = Iterable[tuple[str, bytes | None]]


class Registry:
    """Threads can share it. Each schema is fetched once."""

    def __init__(
        self, urls: str, username: str | None, password: str | None, ca_file: Path | None
    ) -> None:
        self._client = Client(urls, username, password, ca_file)
        # A client keeps a schema in the form that it first asked for, and Protobuf needs its own.
        self._protobuf_client = Client(urls, username, password, ca_file)
        self._avro = lru_cache(maxsize=1000)(self._avro_deserializer)
        self._protobuf = lru_cache(maxsize=1000)(self._protobuf_deserializer)
        self._known = lru_cache(maxsize=1000)(self._schema_type)
        self._lock = threading.Lock()

    def decoded(self, value: bytes | None, headers: Headers = ()) -> bytes | None:
        """A value that names no schema comes back as it is."""
        if value is None:
            return None
        framed = (dict(headers).get(_SCHEMA_HEADER) or b"") + value
        length = _ID_BYTES.get(framed[:1])
        if length is None or len(framed) < length:
            return value
        try:
            return self._decoded(framed, framed[:length])
        except RegistryUnavailable:
            raise
        except Exception as error:
            cause = error if isinstance(error, Undecodable) else type(error).__name__
            schema_id = _schema_id(framed, "")
            name = schema_id.guid or schema_id.id
            raise Undecodable(f"cannot decode with schema {name}: {cause}") from None

    def decoded_if_sound(self, value: bytes | None, headers: Headers) -> bytes | None:
        """For samples, where the reader will count a damaged value as a dead letter."""
        with suppress(Undecodable):
            return self.decoded(value, headers)
        return value

    def _decoded(self, framed: bytes, prefix: bytes) -> bytes:
        with self._lock:
            # The client remembers the schemas that it found, and this those that it did not.
            kind = self._known(prefix, monotonic() // _MISSING_SECONDS)
        if kind is None:
            raise Undecodable("the registry does not have it")
        if kind == "JSON":
            return framed[len(prefix) :]
        if kind == "PROTOBUF":
            indexes = tuple(_schema_id(framed, kind).message_indexes or ())
            content = self._protobuf(prefix, indexes)(framed)
        else:
            content = self._avro(prefix)(framed)
        if isinstance(content, str | bytes):
            return content.encode() if isinstance(content, str) else content
        return orjson.dumps(content, default=_as_text)

    def _schema_type(self, prefix: bytes, _period: float) -> str | None:
        try:
            return _fetch(self._client, prefix, None).schema_type or "AVRO"
        except Undecodable:
            return None

    def _avro_deserializer(self, prefix: bytes) -> Callable[[bytes], Any]:
        return avro.deserializer(self._client, _fetch(self._client, prefix, None), len(prefix))

    def _protobuf_deserializer(
        self, prefix: bytes, indexes: tuple[int, ...]
    ) -> Callable[[bytes], Any]:
        schema = _fetch(self._protobuf_client, prefix, protobuf.SERIALIZED)
        return protobuf.deserializer(self._protobuf_client, schema, list(indexes))


def _schema_id(framed: bytes, kind: str) -> SchemaId:
    schema_id = SchemaId(kind)
    schema_id.from_bytes(io.BytesIO(framed))
    return schema_id


def _fetch(client: Client, prefix: bytes, form: str | None) -> Schema:
    schema_id = _schema_id(prefix, "")
    if schema_id.guid is None:
        return client.get_schema(schema_id.id, None, form)
    return client.get_schema_by_guid(str(schema_id.guid), form)


def _as_text(value: Any) -> str:
    """Crawlers keep a fetched page in a field of bytes. The rest are decimals and the like."""
    return as_string(value) if isinstance(value, bytes) else str(value)
