"""Gives the readers of text UTF-8, whatever a file was saved in."""

import codecs
import io
import logging
from typing import Any

from stream_app.documents.files.opening import CHUNK_BYTES
from stream_app.documents.files.source import Source

log = logging.getLogger(__name__)

# What Excel and PowerShell save. A guess among all encodings is often wrong on English text.
_LIKELY = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
# Windows-1252 is now and then valid UTF-8 by chance, or where it quotes mojibake.
_STRAY_BYTES_AN_ACCENT = 8


def as_utf8(stream: io.BufferedReader, source: Source, guess: bool) -> io.BufferedReader:
    if source.encoding is None and guess:
        source.encoding = _other_encoding(stream.peek())
        if source.encoding == "cp1252":
            log.warning("Reading %r as Windows-1252; --encoding names another.", source.name)
    if source.encoding is None:
        return stream
    return io.BufferedReader(_Recoded(stream, source.encoding), CHUNK_BYTES)


def _other_encoding(head: bytes) -> str | None:
    if b"\0" not in head[:256] and _is_mostly_utf8(head):
        return None
    from charset_normalizer import from_bytes

    match = from_bytes(head, cp_isolation=_LIKELY, threshold=0.6).best()
    return match.encoding if match and match.encoding != "utf_8" else None


def _is_mostly_utf8(head: bytes) -> bool:
    """Stray bytes spoil their own record, and are no reason to read the others in another way."""
    valid = head.decode(errors="ignore")
    accents = len(valid) - len(valid.encode("ascii", "ignore"))
    return len(head) - len(valid.encode()) <= _STRAY_BYTES_AN_ACCENT * accents


class _Recoded(io.RawIOBase):
    """It opens with a byte-order mark, which overrules the charset that a page declares."""

    def __init__(self, stream: io.BufferedReader, encoding: str) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._codec = "utf-8-sig"
        self._ready = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            chunk = self._stream.read1(CHUNK_BYTES)
            if text := self._decoder.decode(chunk, final=not chunk).removeprefix("\ufeff"):
                self._ready, self._codec = text.encode(self._codec, "replace"), "utf-8"
            if not chunk:
                break
        count = min(len(buffer), len(self._ready))
        buffer[:count], self._ready = self._ready[:count], self._ready[count:]
        return count
