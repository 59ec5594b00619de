"""What aiokafka 0.14 misreads, in brokers' answers and in records. Importing this mends it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from aiokafka import ConsumerRecord, errors
from aiokafka.consumer import fetcher
from aiokafka.protocol import commit
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords

_BATCH_LENGTH = slice(8, 12)
_BATCH_EPOCH = slice(12, 16)
_BATCH_FORMAT = 16


class InvalidRecordError(errors.BrokerResponseError):
    """For example, a record without a key on a compacted topic."""

    errno = 87
    message = "INVALID_RECORD"


class UnstableOffsetCommitError(errors.BrokerResponseError):
    errno = 88
    message = "UNSTABLE_OFFSET_COMMIT"
    retriable = True


# aiokafka lacks these codes and would report them like a broker's own failure, as UnknownError.
for _error in (InvalidRecordError, UnstableOffsetCommitError):
    errors.kafka_errors[_error.errno] = _error

# From version 2 on, "I am not the coordinator" and "still loading" come in a field that aiokafka
# ignores, beside an empty list. It takes that for "no offset committed", and starts the partition
# over. Version 1 reports them for each partition, where it looks. The last class is tried first.
commit.OffsetFetchRequest._CLASSES = (commit.OffsetFetchRequest_v3, commit.OffsetFetchRequest_v1)


@dataclass
class _Record(ConsumerRecord[bytes, bytes]):
    leader_epoch: int = -1


class _Batches:
    """A partition's fetched bytes, whose leader epochs the compiled reader does not give back."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.leader_epoch = -1
        self._rest = memoryview(data)
        self._compiled = MemoryRecords(data)
        self.has_next, self.size_in_bytes = self._compiled.has_next, self._compiled.size_in_bytes

    def next_batch(self) -> Any:
        batch, rest = self._compiled.next_batch(), self._rest
        if batch is not None:
            if rest[_BATCH_FORMAT] >= 2:
                self.leader_epoch = int.from_bytes(rest[_BATCH_EPOCH], signed=True)
            self._rest = rest[_BATCH_LENGTH.stop + int.from_bytes(rest[_BATCH_LENGTH]) :]
        return batch


class _LenientBytes(bytes):
    """It and its slices decode as in Kafka's Java client, with U+FFFD for what is not UTF-8."""

    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        return _LenientBytes(found) if isinstance(place, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(_DefaultRecordBatchPy):
    def _maybe_uncompress(self) -> None:
        super()._maybe_uncompress()
        self._buffer: Any = _LenientBytes(self._buffer)


class _LenientBatches:
    """The whole batches from the one that holds `offset`, for aiokafka's slow reader in Python."""

    def __init__(self, data: bytes, offset: int) -> None:
        self._batches = []
        rest = memoryview(data)
        while (size := _BATCH_LENGTH.stop + int.from_bytes(rest[_BATCH_LENGTH])) <= len(rest):
            # Earlier formats have no headers, and come first in a log.
            if (
                rest[_BATCH_FORMAT] >= 2
                and (batch := _LenientBatch(rest[:size])).next_offset > offset
            ):
                self._batches.append(batch)
            rest = rest[size:]
        self._batches.reverse()

    def has_next(self) -> bool:
        return bool(self._batches)

    def next_batch(self) -> _LenientBatch:
        batch = self._batches.pop()
        self.leader_epoch = int.from_bytes(batch._buffer[_BATCH_EPOCH], signed=True)
        return batch


class _PartitionRecords(fetcher.PartitionRecords):
    _records: Any

    def _unpack_records(self) -> Iterator[ConsumerRecord]:
        try:
            try:
                yield from super()._unpack_records()
            except UnicodeDecodeError:
                # The name of a header, which brokers do not check.
                self._records = _LenientBatches(self._records.data, self.next_fetch_offset)
                yield from super()._unpack_records()
        except Exception as error:
            place = f"{self._tp.topic}:{self._tp.partition}:{self.next_fetch_offset}"
            raise errors.KafkaError(f"cannot read the record at {place}: {error!r}") from error

    def _consumer_record(self, partition: Any, record: Any) -> _Record:
        made: _Record = super()._consumer_record(partition, record)
        made.leader_epoch = self._records.leader_epoch
        return made

    def _contains_abort_marker(self, next_batch: Any) -> bool:
        # Compaction empties a marker once the records of its transaction are gone.
        marker = next(next_batch, None)
        return marker is not None and bool(ControlRecord.parse(marker.key) == ABORT_MARKER)


fetcher.ConsumerRecord = _Record
fetcher.MemoryRecords = _Batches
fetcher.PartitionRecords = _PartitionRecords
