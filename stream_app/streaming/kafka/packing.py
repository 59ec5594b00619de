"""One message as a compressed batch. A broker applies its size limit after compression."""

import gzip
import time
from collections.abc import Sequence

from aiokafka import errors
from aiokafka.codec import zstd_encode
from aiokafka.producer.message_accumulator import BatchBuilder
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.util import calc_crc32c

from stream_app.streaming.kafka.records import CHECKED_FROM, HEADER, TRANSACTIONAL
from stream_app.streaming.kafka.unpacking import GZIP, NONE, ZSTD

_GZIP_LEVEL, _ZSTD_LEVEL = 6, 9
_FORMAT = 2


class UnsupportedCompressionError(errors.BrokerResponseError):
    """aiokafka lacks this code."""

    errno = 76
    message = "UNSUPPORTED_COMPRESSION_TYPE"


errors.kafka_errors[UnsupportedCompressionError.errno] = UnsupportedCompressionError


class PackedBatch(BatchBuilder):
    """Compresses at once. aiokafka's own would do so on the event loop, and not tell the size."""

    def __init__(
        self,
        key: bytes | None,
        value: bytes | None,
        timestamp: int | None,
        headers: Sequence[tuple[str, bytes | None]],
        zstd: bool,
    ) -> None:
        self._timestamp = int(time.time() * 1000) if timestamp is None else timestamp
        plain = DefaultRecordBatchBuilder(_FORMAT, NONE, 0, -1, -1, 0, 0)
        plain.append(0, self._timestamp, key, value, list(headers))
        record = memoryview(plain.build())[CHECKED_FROM + HEADER.size :]
        self._codec = ZSTD if zstd else GZIP
        self._record = (
            zstd_encode(record, _ZSTD_LEVEL) if zstd else gzip.compress(record, _GZIP_LEVEL)
        )
        self._closed, self._relative_offset = True, 1
        self.is_transactional = False

    def size(self) -> int:
        return CHECKED_FROM + HEADER.size + len(self._record)

    def _set_producer_state(
        self, producer_id: int, producer_epoch: int, base_sequence: int
    ) -> None:
        self._producer = (producer_id, producer_epoch, base_sequence)

    def _build(self) -> bytes:
        attributes = self._codec | TRANSACTIONAL * self.is_transactional
        times = (self._timestamp, self._timestamp)
        checked = HEADER.pack(attributes, 0, *times, *self._producer, 1) + self._record
        # No leader epoch, the format and the checksum. The offset and the length come before.
        rest = b"\xff\xff\xff\xff%c%b%b" % (_FORMAT, calc_crc32c(checked).to_bytes(4), checked)
        return bytes(8) + len(rest).to_bytes(4) + rest
