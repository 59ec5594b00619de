"""The fused table, expanded once into the cache and mapped from there by every worker."""

import errno
import logging
import mmap
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

import numpy as np

from stream_app.cache import cached_file
from stream_app.errors import BundleError

from .fusion import fuse, row_width
from .store import NgramStore, read_genres
from .table import BUCKET_SLOTS, Table

# Part of the cached file's name: raise it when the hash or the layout of a row changes.
_LAYOUT = 2
# The number of buckets and a CRC-32 of all that follows, padded to a cache line.
_HEADER = struct.Struct("<II56x")
_KEY_BYTES = 4

_log = logging.getLogger(__name__)


class FusedTable(Table):
    @classmethod
    def from_store(cls, store: NgramStore) -> Self:
        return cls(*fuse(store), len(store.genres))

    @classmethod
    def cached(cls, ngrams: Path, checksum: str) -> Self:
        """Maps the table of a bundle's n-grams. Without a usable cache it is built in memory."""
        name = f"table-{_LAYOUT}-{checksum[:24]}.bin"
        with np.load(ngrams) as arrays:
            genres, top_words = read_genres(arrays)
            try:
                for _ in range(2):
                    path = cached_file(name, lambda to: _write(NgramStore.from_arrays(arrays), to))
                    with suppress(ValueError, struct.error, BundleError):
                        return cls._mapped(path, len(top_words), len(genres))
                    path.unlink(missing_ok=True)
            except OSError as error:
                if error.errno == errno.ENOMEM:
                    raise MemoryError(error.strerror) from error
                _log.warning(
                    "cannot cache the n-gram table (%s), so each start rebuilds it; "
                    "set READGATE_CACHE_DIR to a writable folder",
                    error,
                )
            return cls.from_store(NgramStore.from_arrays(arrays))

    @classmethod
    def _mapped(cls, path: Path, words: int, models: int) -> Self:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with suppress(AttributeError, OSError):
            mapped.madvise(mmap.MADV_HUGEPAGE)
        buckets, checksum = _HEADER.unpack_from(mapped)
        if zlib.crc32(memoryview(mapped)[_HEADER.size :]) != checksum:
            raise ValueError(f"{path} is damaged")
        slots = buckets * BUCKET_SLOTS
        keys = np.frombuffer(mapped, np.uint32, slots, _HEADER.size)
        rows = np.frombuffer(mapped, np.uint8, offset=_HEADER.size + slots * _KEY_BYTES)
        return cls(
            keys.reshape(-1, BUCKET_SLOTS), rows.reshape(words + slots, row_width(models)), models
        )


def _write(store: NgramStore, file: IO[bytes]) -> None:
    keys, rows = fuse(store)
    file.write(_HEADER.pack(len(keys), zlib.crc32(rows.data, zlib.crc32(keys.data))))
    file.write(keys.data)
    file.write(rows.data)
