"""Opens a source as a stream of uncompressed bytes."""

import codecs
import contextlib
import io
import select
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from stream_app.documents.files.frames import Frames, WindowTooWide
from stream_app.documents.files.source import Source
from stream_app.errors import ReadgateError

CHUNK_BYTES = 2**18
_COMPRESSION_BY_SIGNATURE = {
    b"\x1f\x8b": "gz",
    b"\x28\xb5\x2f\xfd": "zst",
    # A skippable frame, with which pzstd opens its files.
    **{b"%c\x2a\x4d\x18" % (0x50 + n): "zst" for n in range(16)},
    b"\xfd7zXZ\x00": "xz",
    **{b"BZh%d1AY" % n: "bz2" for n in range(10)},
}
_UNPACK_BYTES = 2**13
_IDLE_SECONDS = 0.05


class FileError(ReadgateError):
    """A file cannot be read, or read any further. The message leaves the file's name out."""


@contextlib.contextmanager
def opened(source: Source) -> Iterator[io.BufferedReader]:
    """Compression is known by the content, not the name."""
    with contextlib.ExitStack() as stack:
        file: Any = stack.enter_context(source.path.open("rb")) if source.path else sys.stdin.buffer
        if source.size is None:
            source.is_idle = lambda: _is_idle(file)
        stream: io.BufferedReader = io.BufferedReader(_Counted(file, source), CHUNK_BYTES)
        compression = _compression(stream.peek())
        if compression in ("zst", "xz"):
            stream = io.BufferedReader(_Unpacked(Frames(stream, compression).read), CHUNK_BYTES)
        elif compression:
            from xopen import xopen

            archive: Any = stack.enter_context(xopen(stream, "rb", threads=0, format=compression))
            stream = io.BufferedReader(_Unpacked(archive.read1), CHUNK_BYTES)
        yield stream


def skip_byte_order_mark(stream: io.BufferedReader) -> None:
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))


def _compression(head: bytes) -> Any:
    signatures = _COMPRESSION_BY_SIGNATURE.items()
    return next((name for signature, name in signatures if head.startswith(signature)), None)


def _is_idle(pipe: Any) -> bool:
    try:
        return not select.select([pipe], [], [], _IDLE_SECONDS)[0]
    except OSError:  # A stream in memory, which never makes its reader wait.
        return False


class Positioned:
    """FastWARC asks its stream for the position through `seek`, which a pipe does not have."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._position = 0

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read1(size)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (offset, whence) not in ((0, io.SEEK_CUR), (self._position, io.SEEK_SET)):
            raise io.UnsupportedOperation("the archive is read in order")
        return self._position

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        self._stream.close()


class _Counted(io.RawIOBase):
    def __init__(self, file: Any, source: Source) -> None:
        self._file, self._source, self._is_pipe = file, source, source.size is None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto1(buffer)
        self._source.advance(count)
        if self._is_pipe:
            self._source.checksum = zlib.crc32(buffer[:count], self._source.checksum)
        return count


class _Unpacked(io.RawIOBase):
    """A codec that fails drops what it had unpacked in that call, so each call asks for little."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._failure: FileError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = 0
        try:
            # `readinto1` would fill the codec's own buffer, which Python 3.14 made 128 KiB.
            while not self._failure and (
                read := self._read(min(_UNPACK_BYTES, len(buffer) - count))
            ):
                buffer[count : count + len(read)] = read
                count += len(read)
                if count == len(buffer):
                    break
        except EOFError:
            self._failure = FileError("the archive is cut off; copy or download it again")
        except WindowTooWide as error:
            self._failure = FileError(str(error))
        except Exception as error:  # Each codec has error types of its own.
            self._failure = FileError(f"the archive is cut off or damaged ({error})")
        if self._failure and not count:
            raise self._failure
        return count
