"""Bounds the bytes that a consumer fetches and unpacks. Importing this changes aiokafka's."""

import asyncio
import math
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors
from aiokafka.consumer import fetcher
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord
from aiokafka.record.legacy_records import LegacyRecordBatch

from stream_app.documents import DEFAULT_MAX_BYTES
from stream_app.streaming.kafka.records import Batch, FetchedRecord, weight

# What one call hands out, besides its last record.
_TAKEN_BYTES = 4 << 20
# aiokafka would hold a fetch of every partition, however many there are.
_BUFFERED_BYTES = 16 << 20
# A record is held if it is at most this much over the limit on documents. That leaves room for
# its key and headers, and lets most dead letters keep their bytes.
_SPARE_BYTES = 8 << 20
_BATCH_LENGTH = slice(8, 12)
_BATCH_FORMAT = 16


@dataclass
class _Allowance:
    left: float = math.inf
    record_bytes: int = DEFAULT_MAX_BYTES + _SPARE_BYTES


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


async def take(
    consumer: AIOKafkaConsumer,
    timeout_ms: int,
    max_records: int | None = None,
    max_document_bytes: int = DEFAULT_MAX_BYTES,
) -> dict[TopicPartition, list[ConsumerRecord]]:
    """As `getmany`, for a few megabytes once unpacked. A record too large to hold comes unread."""
    # `getmany` does not wait while it has records, and the heartbeat needs its turn.
    await asyncio.sleep(0)
    record_bytes = max(max_document_bytes, DEFAULT_MAX_BYTES) + _SPARE_BYTES
    token = _allowance.set(_Allowance(_TAKEN_BYTES, record_bytes))
    try:
        fetched = await consumer.getmany(timeout_ms=timeout_ms, max_records=max_records)
    finally:
        _allowance.reset(token)
    return {partition: records for partition, records in fetched.items() if records[0] is not None}


def resume(consumer: AIOKafkaConsumer, *partitions: TopicPartition) -> None:
    """Also wakes a waiting `take`, for what was fetched before the pause."""
    consumer.resume(*partitions)
    for waiter in consumer._fetcher._fetch_waiters:
        consumer._fetcher._notify(waiter)


class _Fetched:
    """A partition's bytes, whose last batch the broker may have cut off."""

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
        version = data[_BATCH_FORMAT]
        return Batch(data) if version >= 2 else LegacyRecordBatch(bytes(data), version)

    def _next_size(self) -> int:
        return _BATCH_LENGTH.stop + int.from_bytes(self._rest[_BATCH_LENGTH])


class _PartitionRecords(fetcher.PartitionRecords):
    _records: Any
    record_bytes = _Allowance.record_bytes
    shows_markers = False

    def __next__(self) -> ConsumerRecord:
        return next(record for record, _ in self._records_iterator if record is not None)

    def _unpack_records(self) -> Iterator[tuple[ConsumerRecord | None, int]]:
        """Each record with the bytes that it cost, and None for a step that passed over some."""
        try:
            while self._records.has_next():
                batch = self._records.next_batch()
                if self._check_crcs and not batch.validate_crc():
                    raise errors.CorruptRecordException("the checksum is wrong")
                yield from starmap(self._passed, self._visible(batch))
                # Compaction may have removed a batch's last records.
                self.next_fetch_offset = batch.next_offset
        except Exception as error:
            source = f"{self._tp.topic}:{self._tp.partition}:{self.next_fetch_offset}"
            raise errors.KafkaError(f"cannot read the record at {source}: {error!r}") from error

    def _passed(
        self, record: ConsumerRecord | None, cost: int
    ) -> tuple[ConsumerRecord | None, int]:
        if record is not None:
            self.next_fetch_offset = record.offset + 1
        return record, cost

    def _visible(self, batch: Any) -> Iterator[tuple[ConsumerRecord | None, int]]:
        """Nothing of a transaction's marker, or of an aborted transaction."""
        first = self.next_fetch_offset
        if not isinstance(batch, Batch):
            older = (self._consumer_record(self._tp, old) for old in batch if old.offset >= first)
            return ((record, weight(record)) for record in older)
        self._consume_aborted_up_to(batch.base_offset)
        if batch.is_control and not self.shows_markers:
            # Compaction empties a marker once the records of its transaction are gone.
            marker, _ = next(batch.records(self._tp, 0, self.record_bytes), (None, 0))
            if marker is not None and ControlRecord.parse(marker.key) == ABORT_MARKER:
                self._aborted_producers.discard(batch.producer_id)
        elif not (batch.is_transactional and batch.producer_id in self._aborted_producers):
            return batch.records(self._tp, first, self.record_bytes)
        return iter(())


class _FetchResult(fetcher.FetchResult):
    _partition_records: Any

    def is_paused(self) -> bool:
        assignment = self._assignment
        return bool(assignment.active and assignment.state_value(self._topic_partition).paused)

    def getall(self, max_records: int | None = None) -> list[ConsumerRecord | None]:
        """Gives [None] if the allowance went on passing over records, so that `getmany` returns."""
        allowance = _allowance.get() or _Allowance()
        # A paused partition keeps its position in a batch, which would else be unpacked again.
        if allowance.left <= 0 or self.is_paused():
            return []
        if not self.check_assignment(self._topic_partition):
            return []
        self._partition_records.record_bytes = allowance.record_bytes
        records: list[ConsumerRecord | None] = []
        for record, cost in self._partition_records._records_iterator:
            allowance.left -= cost
            if record is not None:
                records.append(record)
            if allowance.left <= 0 or len(records) == max_records:
                self._update_position()
                return records or [None]
        self._update_position()
        self._partition_records = None
        return records


_plan_requests = fetcher.Fetcher._get_actions_per_node


def _plan_requests_if_room(self: fetcher.Fetcher, assignment: Any) -> tuple[Any, ...]:
    fetches, *others = _plan_requests(self, assignment)
    buffered = sum(
        result._partition_records._records.size_in_bytes()
        for result in self._records.values()
        if isinstance(result, _FetchResult) and result.has_more() and not result.is_paused()
    )
    return fetches if buffered < _BUFFERED_BYTES else [], *others


fetcher.ConsumerRecord = FetchedRecord
fetcher.MemoryRecords = _Fetched
fetcher.PartitionRecords = _PartitionRecords
fetcher.FetchResult = _FetchResult
fetcher.Fetcher._get_actions_per_node = _plan_requests_if_room
