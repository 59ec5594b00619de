"""Gives the readers of text UTF-8, whatever a file was saved in."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from stream_app.documents.decoding import encoding_of, is_binary, is_pdf
from stream_app.documents.files.opening import CHUNK_BYTES, FileError, opened
from stream_app.documents.files.source import PAGE_TYPES, Source

log = logging.getLogger(__name__)

_UTF8 = "utf-8"
# No character of several bytes holds one of these, in any encoding that w3lib guesses.
_BETWEEN_PASSAGES = re.compile(rb'[\r\n"<.]')
_MAX_PASSAGES = 1000
# Windows-1252 is now and then valid UTF-8 by chance, or where it quotes mojibake.
_STRAYS_A_SOUND_PASSAGE = 4
# Given thousands of prices in pounds and no other accent, w3lib answers Shift_JIS.
_PASSAGES_TO_GUESS_FROM = 32


def as_utf8(stream: io.BufferedReader, source: Source, kind: str | None) -> io.BufferedReader:
    """`kind` is the file's type, where that is known before its text is read."""
    if source.encoding is None and _needs_no_recoding(stream.peek(), source, kind):
        return stream
    return io.BufferedReader(_Recoded(stream, source, kind in PAGE_TYPES), CHUNK_BYTES)


def _needs_no_recoding(head: bytes, source: Source, kind: str | None) -> bool:
    """Sets the source's encoding, where that is not UTF-8 and can be known before reading."""
    # A web page declares its charset.
    if kind == "html" or head.startswith(codecs.BOM_UTF8) or is_pdf(head):
        return True
    if encoding := _utf16(head):
        source.encoding = encoding
        return False
    if is_binary(head):
        return True
    # A table's header is copied with a mark that depends on the encoding, so it cannot wait.
    if kind in ("csv", "tsv") and source.size is not None:
        _adopt(_of_whole_file(source), source)
        return source.encoding is None
    lines = head[: head.rfind(b"\n") + 1]
    return kind not in PAGE_TYPES and not lines.isascii() and encoding_of(lines) == _UTF8


def _utf16(head: bytes) -> str | None:
    """Browsers, and so w3lib, know UTF-16 only by its byte order mark, which a file may lack."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" not in head[:256]:
        return None
    from charset_normalizer import from_bytes

    likely = ["utf_8", "cp1252", "utf_16_le", "utf_16_be"]
    match = from_bytes(head, cp_isolation=likely, threshold=0.6).best()
    return match.encoding if match and match.encoding.startswith("utf_16") else None


def _from_first_accent(
    chunk: bytes, stream: io.BufferedReader, source: Source, is_page: bool
) -> Iterator[bytes]:
    """As much of the file as needs recoding. Only one that is not plain UTF-8 is read twice."""
    chunk = _to_line_end(chunk, stream)
    encoding = encoding_of(chunk + b"\n")
    if encoding != _UTF8 and source.size is not None:
        encoding = _of_whole_file(source)
    elif encoding != _UTF8:
        # What a pipe has yet to give may be UTF-8, which one stray byte must not garble.
        encoding = _judged([chunk], is_whole=is_page or _has_ended(stream, source))
        if encoding == _UTF8:
            message = "%r has bytes that are not UTF-8. If it is in another encoding, give %s."
            log.warning(message, source.name, "--encoding")
    _adopt(encoding, source)
    # A stray byte makes a dead letter of its record, but costs a page only one character.
    if encoding == _UTF8 and not is_page:
        return iter([chunk])
    return _recoded(chain([chunk], _chunks(stream)), encoding, _UTF8)


def _of_whole_file(source: Source) -> str:
    def lines() -> Iterator[bytes]:
        # Damage is reported when the records reach it.
        with suppress(FileError), opened(replace(source, advance=lambda _: None)) as stream:
            yield from (_to_line_end(chunk, stream) for chunk in _chunks(stream))

    return _judged(lines(), is_whole=True)


def _judged(chunks: Iterable[bytes], is_whole: bool) -> str:
    """w3lib rules out UTF-8 at one stray byte, so it is asked about each passage with accents."""
    passages: list[bytes] = []
    for chunk in chunks:
        if not chunk.isascii():
            passages += [each for each in _BETWEEN_PASSAGES.split(chunk) if not each.isascii()]
            if len(passages) >= _MAX_PASSAGES or sum(map(len, passages)) >= CHUNK_BYTES:
                break
    passages = [each + b"\n" for each in passages[:_MAX_PASSAGES]]
    strays = [each for each in passages if encoding_of(each) != _UTF8]
    sound = len(passages) - len(strays) + (not is_whole)
    if len(strays) <= _STRAYS_A_SOUND_PASSAGE * sound:
        return _UTF8
    return encoding_of(b"".join(list(dict.fromkeys(strays))[:_PASSAGES_TO_GUESS_FROM]))


def _adopt(encoding: str, source: Source) -> None:
    if encoding != _UTF8:
        source.encoding, name = encoding, encoding.replace("cp125", "Windows-125")
        log.warning("Reading %r as %s; --encoding names another.", source.name, name)


def _chunks(stream: io.BufferedReader) -> Iterator[bytes]:
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def _to_line_end(chunk: bytes, stream: io.BufferedReader) -> bytes:
    """A chunk may end inside a character."""
    with suppress(FileError):  # The next read raises it again, once this chunk's records are out.
        chunk += b"" if chunk.endswith(b"\n") else stream.readline(CHUNK_BYTES)
    return chunk


def _has_ended(stream: io.BufferedReader, source: Source) -> bool:
    with suppress(FileError):
        return not source.is_idle() and not stream.peek()
    return True


def _recoded(chunks: Iterable[bytes], encoding: str, codec: str) -> Iterator[bytes]:
    texts = (text.removeprefix("\ufeff") for text in codecs.iterdecode(chunks, encoding, "replace"))
    return codecs.iterencode(filter(None, texts), codec, "replace")


class _Recoded(io.RawIOBase):
    """ASCII is the same in every encoding that is guessed, so it passes until an accent comes."""

    def __init__(self, stream: io.BufferedReader, source: Source, is_page: bool) -> None:
        self._stream, self._source, self._is_page = stream, source, is_page
        self._ready = memoryview(b"")
        self._chunks: Iterator[bytes] | None = None
        if source.encoding:  # The mark overrules the charset that a page declares.
            self._chunks = _recoded(_chunks(stream), source.encoding, "utf-8-sig")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._chunks is None:
            count = self._stream.readinto1(buffer)
            if (chunk := bytes(buffer[:count])).isascii():
                return count
            self._chunks = _from_first_accent(chunk, self._stream, self._source, self._is_page)
        ready = self._ready or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(ready))
        buffer[:count], self._ready = ready[:count], ready[count:]
        return count or self._stream.readinto1(buffer)
