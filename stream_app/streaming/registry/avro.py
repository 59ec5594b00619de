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
_SAFE_READS = 1000


class MayOverflow(Exception):
    """On a deep value, fastavro would overflow the stack and end the process."""


class _Shallow(io.BytesIO):
    """Each level of a value takes a read, so few reads mean that it is not deep."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > _SAFE_READS:
            raise MayOverflow
        return super().read(size)


def _read_logical(read: Callable[..., Any], value: Any, schema: Any, _reader_schema: Any) -> Any:
    """A value that does not fit its logical type, such as the year 300,000, stays as it came."""
    if not isinstance(value, bytes) or len(value) <= _LONGEST_DECIMAL_BYTES:
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):
            return read(value, schema, None)
    return value


for _name, _read in list(LOGICAL_READERS.items()):
    LOGICAL_READERS[_name.replace("-", f"-{_LENIENT}", 1)] = partial(_read_logical, _read)


def decoded(schema: Schema, payload: bytes, may_crash: bool) -> Any:
    parsed, is_recursive, may_nest_unread = _parsed(schema)
    if parsed is None:
        return payload
    if may_nest_unread and not may_crash:
        raise MayOverflow
    stream = _Shallow(payload) if is_recursive and not may_crash else io.BytesIO(payload)
    record: Any = schemaless_reader(stream, parsed, handle_unicode_errors="replace")
    return record["value"]


@lru_cache(maxsize=1000)
def _parsed(schema: Schema) -> tuple[Any, bool, bool]:
    """The flags say that a record can hold itself, and that it might with no byte between."""
    definition = _definition(schema)
    if (definition.get("type") if isinstance(definition, dict) else definition) == "bytes":
        return None, False, False  # Confluent's serialisers write these without their length.
    named: dict[str, Any] = {}
    _add_references(schema, named, set())
    # Only a record carries the referenced types with it, and a schema may be a union of them.
    outer = [{"name": "value", "type": definition}]
    parsed = parse_schema({"type": "record", "name": "ReadgateValue", "fields": outer}, named)
    fields = {name: each.get("fields", []) for name, each in named.items()}
    recursive = [name for name in fields if orjson.dumps(name) in orjson.dumps(fields[name])]
    # A union, an array or a map starts with a byte. A field of the bare type does not.
    is_bare = any(field["type"] in recursive for each in fields.values() for field in each)
    return parsed, bool(recursive), is_bare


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
