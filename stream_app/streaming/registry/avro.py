"""Avro values."""

import io
import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import orjson
from fastavro import parse_schema, schemaless_reader
from fastavro.read import LOGICAL_READERS

from .client import Schema

# Under this prefix, a logical type is read by us and not checked by fastavro.
_LENIENT = "readgate-"
# The time to convert a decimal grows with the square of its length.
_LONGEST_DECIMAL_BYTES = 1000


def _read_logical(read: Callable[..., Any], value: Any, schema: Any, _reader_schema: Any) -> Any:
    """A value that does not fit its logical type, such as the year 300,000, stays as it came."""
    if not isinstance(value, bytes) or len(value) <= _LONGEST_DECIMAL_BYTES:
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):
            return read(value, schema, None)
    return value


for _name, _read in list(LOGICAL_READERS.items()):
    LOGICAL_READERS[_name.replace("-", f"-{_LENIENT}", 1)] = partial(_read_logical, _read)


def decoded(schema: Schema, payload: bytes) -> Any:
    parsed, _ = _parsed(schema)
    if parsed is None:
        return payload
    record: Any = schemaless_reader(io.BytesIO(payload), parsed, handle_unicode_errors="replace")
    return record["value"]


@lru_cache(maxsize=1000)
def is_recursive(schema: Schema) -> bool:
    """A record's name then comes up among its fields, or those of the records within it."""
    try:
        _, named = _parsed(schema)
    except Exception:
        return False  # `decoded` gives the cause.
    return any(orjson.dumps(name) in orjson.dumps(named[name].get("fields")) for name in named)


@lru_cache(maxsize=1000)
def _parsed(schema: Schema) -> tuple[Any, dict[str, Any]]:
    """The result is the schema as fastavro takes it, and its types by name."""
    definition = _definition(schema)
    if (definition.get("type") if isinstance(definition, dict) else definition) == "bytes":
        return None, {}  # Confluent's serialisers write these without their length.
    named: dict[str, Any] = {}
    _add_references(schema, named, set())
    # Only a record carries the referenced types with it, and a schema may be a union of them.
    fields = [{"name": "value", "type": definition}]
    return parse_schema({"type": "record", "name": "ReadgateValue", "fields": fields}, named), named


def _add_references(schema: Schema, named: dict[str, Any], added: set[Schema]) -> None:
    for reference in schema.references.values():
        if reference not in added:
            added.add(reference)
            _add_references(reference, named, added)
            parse_schema(_definition(reference), named)


def _definition(schema: Schema) -> Any:
    """fastavro refuses the odd defaults and logical types that registries and Java accept."""

    def lenient(node: dict[str, Any]) -> dict[str, Any]:
        node.pop("default", None)
        if "logicalType" in node:
            node["logicalType"] = f"{_LENIENT}{node['logicalType']}"
        return node

    return json.loads(schema.text, object_hook=lenient)
