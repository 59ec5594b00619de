"""Avro values."""

import io
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import orjson
from fastavro import _read_py, parse_schema, schemaless_reader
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


def deserializer(schema: Schema, prefix_bytes: int) -> Callable[[bytes], Any]:
    definition = _definition(schema)
    if (definition.get("type") if isinstance(definition, dict) else definition) == "bytes":
        # Confluent's serialisers write these without their length.
        return lambda framed: framed[prefix_bytes:]
    named: dict[str, Any] = {}
    _add_references(schema, named, set())
    # Only a record carries the referenced types with it, and a schema may be a union of them.
    field = {"name": "value", "type": definition}
    parsed = parse_schema({"type": "record", "name": "ReadgateValue", "fields": [field]}, named)
    # On a deep value, fastavro's compiled reader overflows the stack and ends the process.
    # Its plain one raises RecursionError.
    read: Any = _read_py.schemaless_reader if _may_nest_without_end(named) else schemaless_reader
    return lambda framed: read(
        io.BytesIO(framed[prefix_bytes:]), parsed, handle_unicode_errors="replace"
    )["value"]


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


def _may_nest_without_end(named: dict[str, Any]) -> bool:
    """Whether a record's name comes up among its own fields, or those of records within it."""
    return any(
        orjson.dumps(name) in orjson.dumps(definition.get("fields"))
        for name, definition in named.items()
    )
