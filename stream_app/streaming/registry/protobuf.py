"""Protobuf values. confluent-kafka wants a generated class, so we make it from the schema."""

import base64
from collections.abc import Callable
from typing import Any

from confluent_kafka.schema_registry import Schema
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from .client import Client

# The form of a schema that needs no compiler: its descriptor, in base64.
SERIALIZED = "serialized"


def deserializer(client: Client, schema: Schema, indexes: list[int]) -> Callable[[bytes], Any]:
    """`indexes` lead from the schema's file to the message, through those that it is nested in."""
    pool = descriptor_pool.DescriptorPool()
    file = _add(pool, client, "readgate-value.proto", schema, set())
    names, choices = [file.package] if file.package else [], file.message_type
    for index in indexes:
        names.append(choices[index].name)
        choices = choices[index].nested_type
    kind: Any = GetMessageClass(pool.FindMessageTypeByName(".".join(names)))
    deserialize = ProtobufDeserializer(kind, {"use.deprecated.format": False})
    return lambda framed: _plain(deserialize(framed, None))


def _add(pool: Any, client: Client, name: str, schema: Schema | None, added: set[str]) -> Any:
    """Add a file after all that it imports. Without a schema, it is one that Protobuf ships."""
    if schema is None:
        serialized = descriptor_pool.Default().FindFileByName(name).serialized_pb
    else:
        serialized = base64.b64decode(schema.schema_str or "", validate=True)
    file = FileDescriptorProto.FromString(serialized)
    file.name = name
    added.add(name)
    references = {each.name: each for each in (schema and schema.references) or ()}
    for imported in file.dependency:
        if imported not in added:
            found = None
            if known := references.get(imported):
                found = client.get_version(known.subject, known.version, True, SERIALIZED).schema
            _add(pool, client, imported, found, added)
    pool.Add(file)
    return file


def _plain(value: Any) -> Any:
    """Like Protobuf's JSON form, but with the schema's own names, and bytes left as bytes."""
    if isinstance(value, str | bytes | int | float):
        return value
    if not isinstance(value, Message):
        if hasattr(value, "items"):
            return {str(key): _plain(item) for key, item in value.items()}
        return [_plain(item) for item in value]
    kind = value.DESCRIPTOR
    if kind.full_name == "google.protobuf.Any":
        return None  # Its type need not be in the schema.
    if kind.file.package == "google.protobuf":
        return MessageToDict(value)
    return {
        field.name: _plain(getattr(value, field.name))
        for field in kind.fields
        if not field.has_presence or value.HasField(field.name)
    }
