"""Versions of four requests that aiokafka 0.14 lacks, as Kafka's protocol guide lays them out."""

from collections.abc import Mapping, Sequence
from typing import Any

from aiokafka.errors import IncompatibleBrokerVersion
from aiokafka.protocol.api import RequestStruct, Response
from aiokafka.protocol.types import (
    Array,
    Boolean,
    CompactArray,
    CompactString,
    Int16,
    Int32,
    Int64,
    Schema,
    String,
    TaggedFields,
)

_TEXT = CompactString("utf-8")
_TAGS = ("tags", TaggedFields)
_TOPIC_ID = ("topic_id", Schema(("high", Int64), ("low", Int64)))


class Choice:
    """A request in several versions. A connection takes the first that its broker knows."""

    def __init__(self, *versions: RequestStruct) -> None:
        self._versions = versions

    def prepare(self, known: Mapping[int, Sequence[int]]) -> RequestStruct:
        for request in self._versions:
            oldest, newest = known.get(request.API_KEY, (0, -1))
            if oldest <= request.API_VERSION <= newest:
                return request
        raise IncompatibleBrokerVersion(f"it does not take {type(request).__name__}")


def _request(name: str, key: int, version: int, request: list[Any], response: list[Any]) -> Any:
    numbers = {"API_KEY": key, "API_VERSION": version}
    answer = type(f"{name}Response", (Response,), numbers | {"SCHEMA": Schema(*response)})
    layout = {"FLEXIBLE_VERSION": _TAGS in request, "SCHEMA": Schema(*request)}
    attributes = numbers | layout | {"RESPONSE_TYPE": answer}
    return type(f"{name}Request_v{version}", (RequestStruct,), attributes)


def _flexible(name: str, key: int, version: int, request: list[Any], response: list[Any]) -> Any:
    return _request(name, key, version, [*request, _TAGS], [*response, _TAGS])


def _each(*fields: Any) -> CompactArray:
    return CompactArray(*fields, _TAGS)


def _by_topic(*fields: Any) -> tuple[str, CompactArray]:
    return "topics", _each(("topic", _TEXT), ("partitions", _each(("partition", Int32), *fields)))


_OFFSET = (("offset", Int64), ("leader_epoch", Int32), ("metadata", _TEXT))
_THROTTLE = ("throttle_time_ms", Int32)
_ERROR = ("error_code", Int16)

# Gives each topic's id, which tells it from an earlier one of the same name. Kafka 2.8.
MetadataWithIds = _flexible(
    "Metadata",
    3,
    10,
    [
        ("topics", _each(_TOPIC_ID, ("topic", _TEXT))),
        ("allow_auto_topic_creation", Boolean),
        ("include_cluster_operations", Boolean),
        ("include_topic_operations", Boolean),
    ],
    [
        _THROTTLE,
        ("brokers", _each(("node_id", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT))),
        ("cluster_id", _TEXT),
        ("controller_id", Int32),
        (
            "topics",
            _each(
                _ERROR,
                ("topic", _TEXT),
                _TOPIC_ID,
                ("is_internal", Boolean),
                (
                    "partitions",
                    _each(
                        _ERROR,
                        *((name, Int32) for name in ("partition", "leader", "leader_epoch")),
                        *((name, CompactArray(Int32)) for name in ("replicas", "isr", "offline")),
                    ),
                ),
                ("operations", Int32),
            ),
        ),
        ("operations", Int32),
    ],
)

# Refuses to answer while an open transaction holds an offset of the partition. Kafka 2.5.
StableOffsetFetch = _flexible(
    "OffsetFetch",
    9,
    7,
    [
        ("group", _TEXT),
        ("topics", _each(("topic", _TEXT), ("partitions", CompactArray(Int32)))),
        ("require_stable", Boolean),
    ],
    [_THROTTLE, _by_topic(*_OFFSET, _ERROR), _ERROR],
)

# Is refused unless the sender is a member of the group's present generation. Kafka 2.5.
MemberTxnOffsetCommit = _flexible(
    "TxnOffsetCommit",
    28,
    3,
    [
        ("transactional_id", _TEXT),
        ("group", _TEXT),
        ("producer_id", Int64),
        ("producer_epoch", Int16),
        ("generation", Int32),
        ("member_id", _TEXT),
        ("group_instance_id", _TEXT),
        _by_topic(*_OFFSET),
    ],
    [_THROTTLE, _by_topic(_ERROR)],
)

_NAME, _NUMBER, _EPOCH = ("topic", String("utf-8")), ("partition", Int32), ("leader_epoch", Int32)
_ASKED = Array(_NUMBER, ("current_leader_epoch", Int32), _EPOCH)
_ENDS = Array(_ERROR, _NUMBER, _EPOCH, ("end_offset", Int64))

# Gives the offset at which a leader epoch ended. Kafka 2.3.
OffsetForLeaderEpoch = _request(
    "OffsetForLeaderEpoch",
    23,
    3,
    [("replica_id", Int32), ("topics", Array(_NAME, ("partitions", _ASKED)))],
    [_THROTTLE, ("topics", Array(_NAME, ("partitions", _ENDS)))],
)
