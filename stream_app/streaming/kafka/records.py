"""Reads the records of a fetched batch one by one. aiokafka would first unpack all of it."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from typing import Any

from aiokafka import ConsumerRecord, TopicPartition
from aiokafka.errors import CorruptRecordException
from aiokafka.record.legacy_records import LegacyRecordBatch
from aiokafka.record.util import calc_crc32c, decode_varint

from stream_app.streaming.kafka.unpacking import unpacked

# A batch opens with its first offset, the length of the rest, its leader's epoch and its format.
_OPENING = struct.Struct(">qii")
_LENGTH, _FORMAT = slice(8, 12), 16
# From the batch's attributes on, which is also where its checksum starts to count.
HEADER = struct.Struct(">hiqqqhii")
CHECKED_FROM = 21
_CODEC, _LOG_APPEND_TIME, TRANSACTIONAL, _CONTROL = 0x07, 0x08, 0x10, 0x20
# What a record, or one of its headers, takes in memory besides its bytes.
_OBJECT_BYTES = 100
_STEP_BYTES = 1 << 16

# A record with the bytes that it cost, or None with the bytes that were passed over.
Step = tuple[ConsumerRecord | None, int]
# A key, a value, the value's size and the headers.
_Contents = tuple[bytes | None, bytes | None, int, tuple[tuple[str, bytes | None], ...]]


@dataclass
class FetchedRecord(ConsumerRecord[bytes, bytes]):
    leader_epoch: int = -1
    came_compressed: bool = False


def weight(record: ConsumerRecord) -> int:
    """A record holds about this many bytes of memory."""
    size = _OBJECT_BYTES + len(record.key or b"") + len(record.value or b"")
    for name, value in record.headers:
        size += _OBJECT_BYTES + len(name) + len(value or b"")
    return size


def is_unread(record: ConsumerRecord) -> bool:
    """A record that was too large to hold has a size, and perhaps a key, but no value."""
    return record.value is None and record.serialized_value_size > 0


def value_bytes(record: ConsumerRecord) -> int:
    size: int = record.serialized_value_size if is_unread(record) else len(record.value or b"")
    return size


class Batches:
    """A partition's fetched bytes, whose last batch the broker may have cut off."""

    def __init__(self, data: bytes | None) -> None:
        self._rest = memoryview(data or b"")
        self._size = len(self._rest)

    def size_in_bytes(self) -> int:
        return self._size

    def has_next(self) -> bool:
        return self._next_size() <= len(self._rest)

    def next_batch(self) -> Any:
        size = self._next_size()
        data, self._rest = self._rest[:size], self._rest[size:]
        return Batch(data) if data[_FORMAT] >= 2 else _OldBatch(data)

    def _next_size(self) -> int:
        return _LENGTH.stop + int.from_bytes(self._rest[_LENGTH])


class _OldBatch:
    """The formats from before Kafka 0.11 have no transactions, and are unpacked whole."""

    base_offset, is_transactional, is_control = -1, False, False

    def __init__(self, data: memoryview) -> None:
        self._batch = LegacyRecordBatch(bytes(data), data[_FORMAT])
        self.next_offset, self.validate_crc = self._batch.next_offset, self._batch.validate_crc

    def records(self, partition: TopicPartition, first: int, most_bytes: int) -> Iterator[Step]:
        for old in self._batch:
            if old.offset >= first:
                when = (old.offset, old.timestamp, old.timestamp_type)
                sizes = (len(old.key or b""), len(old.value or b""))
                record = FetchedRecord(*partition, *when, old.key, old.value, None, *sizes, ())
                yield record, weight(record)


class Batch:
    """A record batch in Kafka's format 2."""

    def __init__(self, data: memoryview) -> None:
        self._data = data
        self.base_offset, _, self._epoch = _OPENING.unpack_from(data)
        self._attributes, last, self._first_time, self._last_time, self.producer_id, *rest = (
            HEADER.unpack_from(data, CHECKED_FROM)
        )
        self._count = rest[-1]
        self.next_offset = self.base_offset + last + 1
        self.is_transactional = bool(self._attributes & TRANSACTIONAL)
        self.is_control = bool(self._attributes & _CONTROL)

    def validate_crc(self) -> bool:
        stated = int.from_bytes(self._data[CHECKED_FROM - 4 : CHECKED_FROM])
        return bool(calc_crc32c(bytes(self._data[CHECKED_FROM:])) == stated)

    def records(self, partition: TopicPartition, first: int, most_bytes: int) -> Iterator[Step]:
        """The records come from offset `first` on.

        Passing over the others, and over any of more than `most_bytes`, can take seconds. It goes
        in steps that give None, between which the caller can turn to other work.
        """
        if not self._count:
            return
        packed = bytes(self._data[CHECKED_FROM + HEADER.size :])
        stream = unpacked(self._attributes & _CODEC, packed)
        for _ in range(self._count):
            length = _read_length(stream)
            start = _read(stream, min(length, _STEP_BYTES))
            time, at = decode_varint(start, 1)
            offset, at = decode_varint(start, at)
            offset, rest = offset + self.base_offset, length - len(start)
            if offset < first or length > most_bytes:
                while rest:
                    rest -= len(_read(stream, min(rest, _STEP_BYTES)))
                    yield None, _STEP_BYTES
            if offset < first:
                yield None, len(start) + _OBJECT_BYTES
                continue
            # No variable holds the record, since this generator may rest here for long.
            yield self._record(
                partition,
                offset,
                time,
                _contents(start + _read(stream, rest) if rest else start, at, length, most_bytes),
            )

    def _record(self, partition: TopicPartition, offset: int, time: int, parts: _Contents) -> Step:
        key, value, size, headers = parts
        stamped = int(bool(self._attributes & _LOG_APPEND_TIME))
        time = self._last_time if stamped else self._first_time + time
        key_size = -1 if key is None else len(key)
        contents = (key, value, None, key_size, size, headers)
        origin = (self._epoch, bool(self._attributes & _CODEC))
        record = FetchedRecord(*partition, offset, time, stamped, *contents, *origin)
        return record, weight(record)


def _contents(body: bytes, at: int, length: int, most_bytes: int) -> _Contents:
    """`body` is only the start of a record that is over `most_bytes`."""
    key, at = _field(body, at)
    if at + 5 > len(body) < length:
        return None, None, length, ()
    if length > most_bytes:
        size, _ = decode_varint(body, at)
        return key, None, size if size > 0 else length, ()
    value, at = _field(body, at)
    count, at = decode_varint(body, at)
    if count * _OBJECT_BYTES > most_bytes:
        return key, None, length, ()
    headers = []
    for _ in range(count):
        name, at = _field(body, at)
        content, at = _field(body, at)
        # Brokers do not check a name. Kafka's Java client also reads it with U+FFFD.
        headers.append(((name or b"").decode(errors="replace"), content))
    if at != length:
        raise CorruptRecordException("a record's fields do not add up to its length")
    return key, value, -1 if value is None else len(value), tuple(headers)


def _field(body: bytes, at: int) -> tuple[bytes | None, int]:
    if at >= len(body):  # The compiled `decode_varint` does not check.
        raise CorruptRecordException("a record is cut off")
    size, at = decode_varint(body, at)
    return (None, at) if size < 0 else (body[at : at + size], at + size)


def _read_length(stream: BufferedIOBase) -> int:
    """A zigzag varint has seven bits a byte, low bits first, and its sign in the lowest.

    The bytes D8 04 give 0x58 | 0x04 << 7, which is 600, and so the length 300.
    """
    value = 0
    for shift in range(0, 35, 7):
        (byte,) = stream.read(1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value >> 1


def _read(stream: BufferedIOBase, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise CorruptRecordException("a record is cut off")
    return data
