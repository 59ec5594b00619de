"""Unpacks zstd and xz, whose decoders keep as much of their output as a file's header asks."""

import io
import lzma
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_WINDOW_LOG, _WIDEST_WINDOW_LOG = 28, 31
_READ_BYTES = 2**15
# IIPC's warc-zstd opens with a skippable frame that holds a dictionary, which may be compressed.
_DICTIONARY = re.compile(rb"\x5d\x2a\x4d\x18(.{4})(?:\x37\xa4\x30\xec|(\x28\xb5\x2f\xfd))", re.S)
_DICTIONARY_BYTES = 2**25


class WindowTooWide(Exception):
    pass


class Frames:
    """A wide window costs only what has been unpacked into it, so a small file may have one."""

    def __init__(self, stream: io.BufferedReader, compression: str) -> None:
        self._stream, self._is_xz = stream, compression == "xz"
        self._new_decoder: Callable[[int], Any] | None = None
        self._decoder: Any = None
        self._room = 0.0

    def read(self, size: int) -> bytes:
        while True:
            if self._decoder is None or self._decoder.eof:
                if (data := self._open_frame(size)) is None:
                    return b""
            else:
                packed = self._more() if self._decoder.needs_input else b""
                data = self._decoder.decompress(packed, size)
            self._room -= len(data)
            if self._room < 0:
                tool = "xz -dc" if self._is_xz else "zstd -dc --long=31"
                raise WindowTooWide(
                    f"the rest is unread, since unpacking it takes over {2**_WINDOW_LOG >> 20} MiB "
                    f"of memory; pipe it in through `{tool}`"
                )
            if data:
                return data

    def _open_frame(self, size: int) -> bytes | None:
        if self._new_decoder is None:
            self._new_decoder = _xz if self._is_xz else partial(_zstd, _dictionary(self._stream))
        packed = self._decoder.unused_data if self._decoder else b""
        # Zeros may pad the frames apart.
        while not (packed := packed.lstrip(b"\0")):
            if not (packed := self._stream.read1(_READ_BYTES)):
                return None
        self._decoder, self._room = self._new_decoder(_WINDOW_LOG), float("inf")
        try:
            return self._decoder.decompress(packed, size)
        except (lzma.LZMAError, zstd.ZstdError):  # If it is damaged, it fails again.
            self._decoder, self._room = self._new_decoder(_WIDEST_WINDOW_LOG), 2**_WINDOW_LOG
            return self._decoder.decompress(packed, size)

    def _more(self) -> bytes:
        if packed := self._stream.read1(_READ_BYTES):
            return packed
        raise EOFError


def _xz(window_log: int) -> Any:
    return lzma.LZMADecompressor(memlimit=2**window_log + 2**20)


def _zstd(dictionary: Any, window_log: int) -> Any:
    options: Any = {zstd.DecompressionParameter.window_log_max: window_log}
    return zstd.ZstdDecompressor(dictionary, options)


def _dictionary(stream: io.BufferedReader) -> Any:
    if not (head := _DICTIONARY.match(stream.peek())):
        return None
    size = int.from_bytes(head[1], "little")
    content = stream.read(8 + min(size, _DICTIONARY_BYTES + 1))[8:]
    if len(content) < min(size, _DICTIONARY_BYTES):
        raise EOFError
    if head[2] and size <= _DICTIONARY_BYTES:
        content = zstd.ZstdDecompressor().decompress(content, _DICTIONARY_BYTES + 1)
    if len(content) > _DICTIONARY_BYTES:
        raise ValueError(f"its dictionary is over {_DICTIONARY_BYTES:,} bytes")
    return zstd.ZstdDict(content)
