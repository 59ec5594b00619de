"""Avro values."""

import io
from collections.abc import Callable
from typing import Any

import orjson
from confluent_kafka.schema_registry import Schema
from confluent_kafka.schema_registry.avro import AvroDeserializer
from fastavro import _read_py, parse_schema

from .client import Client


def deserializer(client: Client, schema: Schema, prefix_bytes: int) -> Callable[[bytes], Any]:
    deserialize = AvroDeserializer(client)
    parsed = deserialize._get_parsed_schema(schema)
    if not _may_nest_without_end(parsed):
        return lambda framed: deserialize(framed, None)
    # On a deep value, fastavro's compiled reader overflows the stack and ends the process.
    # Its plain one raises RecursionError.
    return lambda framed: _read_py.schemaless_reader(io.BytesIO(framed[prefix_bytes:]), parsed)


def _may_nest_without_end(parsed: Any) -> bool:
    """Whether a record's name comes up among its own fields, or those of records within it."""
    named: dict[str, Any] = {}
    parse_schema(parsed, named)
    return any(
        orjson.dumps(name) in orjson.dumps(definition.get("fields"))
        for name, definition in named.items()
    )
