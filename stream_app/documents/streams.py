"""Chunks of bytes as a stream, which asks for a chunk only when it is needed."""

import io
from collections.abc import Iterator
from typing import Any


class Joined(io.RawIOBase):
    """Every read after a failure fails too, so that damage is never taken for the end."""

    def __init__(self, chunks: Iterator[Any]) -> None:
        self._chunks, self._rest = filter(len, chunks), memoryview(b"")
        self._failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._failure:
            raise self._failure
        try:
            rest = self._rest or memoryview(next(self._chunks, b""))
        except Exception as error:
            self._failure = error
            raise
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
