"""Opens a source as a stream of uncompressed bytes."""

import codecs
import io
import select
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from stream_app.documents.files import compression
from stream_app.documents.files.source import Source
from stream_app.documents.streams import Joined

CHUNK_BYTES = 2**18
_IDLE_SECONDS = 0.05


@contextmanager
def opened(source: Source) -> Iterator[io.BufferedReader]:
    with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as file:
        if source.size is None:
            source.is_idle = partial(_is_idle, file)
        stream = buffered(_counted(file, source))
        if codec := compression.SIGNATURE.match(stream.peek()):
            stream = buffered(compression.unpacked(stream, codec.lastgroup, CHUNK_BYTES))
        yield stream


def buffered(chunks: Iterator[Any]) -> io.BufferedReader:
    return io.BufferedReader(Joined(chunks), CHUNK_BYTES)


def chunks_of(stream: Any) -> Iterator[bytes]:
    """A chunk is what one read gives, so that a slow pipe holds nothing back."""
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def skip_byte_order_mark(stream: io.BufferedReader) -> None:
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))


def _counted(file: Any, source: Source) -> Iterator[bytes]:
    is_pipe = source.size is None
    for chunk in chunks_of(file):
        source.advance(len(chunk))
        if is_pipe:
            source.checksum = zlib.crc32(chunk, source.checksum)
        yield chunk


def _is_idle(pipe: Any) -> bool:
    try:
        return not select.select([pipe], [], [], _IDLE_SECONDS)[0]
    except OSError:  # A stream in memory never makes its reader wait.
        return False
