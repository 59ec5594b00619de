"""Gives the readers of text UTF-8, whatever a file was saved in."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse

from stream_app.documents.decoding import encoding_of, is_binary, is_pdf
from stream_app.documents.files.opening import CHUNK_BYTES, FileError, opened
from stream_app.documents.files.source import PAGE_TYPES, Source
from stream_app.documents.streams import Joined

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
    head = stream.peek()
    if source.encoding is None:
        # A web page declares its charset.
        if kind == "html" or head.startswith(codecs.BOM_UTF8) or is_pdf(head):
            return stream
        source.encoding = _utf16(head)
        if source.encoding is None and is_binary(head):
            return stream
    return io.BufferedReader(Joined(_in_utf8(stream, source, kind)), CHUNK_BYTES)


def _in_utf8(stream: io.BufferedReader, source: Source, kind: str | None) -> Iterator[bytes]:
    """ASCII is the same in every encoding that is guessed, so it passes until an accent comes."""
    chunks = _chunks(stream)
    # The mark overrules the charset that a page declares.
    codec = "utf-8-sig" if source.encoding else _UTF8
    # A table's header is copied with a mark that depends on the encoding, so it cannot wait.
    if source.encoding is None and kind in ("csv", "tsv") and source.size is not None:
        _guess(source, _whole_file(source))
    elif source.encoding is None:
        while (chunk := next(chunks, b"")) and chunk.isascii():
            yield chunk
        if not chunk:
            return
        chunk = _to_line_end(chunk, stream)
        chunks = chain([chunk], chunks)
        if encoding_of(chunk + b"\n") != _UTF8:
            is_pipe = source.size is None
            has_more = is_pipe and kind not in PAGE_TYPES and _has_more(stream, source)
            _guess(source, [chunk] if is_pipe else _whole_file(source), has_more)
    # A stray byte makes a dead letter of its record, but costs a page only one character.
    if source.encoding or kind in PAGE_TYPES:
        texts = codecs.iterdecode(chunks, source.encoding or _UTF8, "replace")
        texts = (text.removeprefix("\ufeff") for text in texts)
        chunks = codecs.iterencode(filter(None, texts), codec, "replace")
    yield from chunks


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


def _guess(source: Source, chunks: Iterable[bytes], has_more: bool = False) -> None:
    """w3lib rules out UTF-8 at one stray byte, so it is asked about each passage with accents."""
    passages: list[bytes] = []
    for chunk in filterfalse(bytes.isascii, chunks):
        passages += filterfalse(bytes.isascii, _BETWEEN_PASSAGES.split(chunk))
        if len(passages) >= _MAX_PASSAGES or sum(map(len, passages)) >= CHUNK_BYTES:
            break
    del passages[_MAX_PASSAGES:]
    strays = [each + b"\n" for each in passages if encoding_of(each + b"\n") != _UTF8]
    # What a pipe has yet to give may be UTF-8, which one stray byte must not garble.
    if len(strays) > _STRAYS_A_SOUND_PASSAGE * (len(passages) - len(strays) + has_more):
        sample = b"".join(list(dict.fromkeys(strays))[:_PASSAGES_TO_GUESS_FROM])
        source.encoding = encoding_of(sample)
        name = source.encoding.replace("cp125", "Windows-125")
        log.warning("Reading %r as %s; --encoding names another.", source.name, name)
    elif strays:
        message = "%r has bytes that are not UTF-8. If it is in another encoding, give --encoding."
        log.warning(message, source.name)


def _whole_file(source: Source) -> Iterator[bytes]:
    # Damage is reported when the records reach it.
    with suppress(FileError), opened(replace(source, advance=lambda _: None)) as stream:
        yield from (_to_line_end(chunk, stream) for chunk in _chunks(stream))


def _chunks(stream: io.BufferedReader) -> Iterator[bytes]:
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def _to_line_end(chunk: bytes, stream: io.BufferedReader) -> bytes:
    """A chunk may end inside a character."""
    with suppress(FileError):  # The next read raises it again, once this chunk's records are out.
        chunk += b"" if chunk.endswith(b"\n") else stream.readline(CHUNK_BYTES)
    return chunk


def _has_more(pipe: io.BufferedReader, source: Source) -> bool:
    with suppress(FileError):
        return source.is_idle() or bool(pipe.peek())
    return False
