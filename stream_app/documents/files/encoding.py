"""Gives the readers of text UTF-8, whatever a file was saved in.

A file is streamed, so w3lib is asked once about a sample: the passages that have accents.
"""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse

from stream_app.documents.decoding import encoding_of, is_binary, is_pdf
from stream_app.documents.files.opening import CHUNK_BYTES, buffered, chunks_of, opened
from stream_app.documents.files.source import PAGE_TYPES, Source
from stream_app.errors import FileError

log = logging.getLogger(__name__)

# No character of several bytes holds one of these, in any encoding that w3lib guesses.
_BETWEEN_PASSAGES = re.compile(rb'[\r\n"<.]')
_TRAILING_BYTES = bytes(range(0x80, 0xC0))
_MOST_PASSAGES = 1000
# Given thousands of prices in pounds and no other accent, w3lib answers Shift_JIS.
_SAMPLE_PASSAGES = 32
# Windows-1252 is now and then valid UTF-8 by chance, or where it quotes mojibake.
_STRAYS_A_SOUND_PASSAGE = 4


def as_utf8(stream: io.BufferedReader, source: Source, kind: str | None) -> io.BufferedReader:
    """`kind` is the file's type, where that is known before its text is read."""
    if source.encoding is None:
        head = stream.peek()
        if kind == "html" or head.startswith(codecs.BOM_UTF8) or is_pdf(head):
            return stream  # It declares its encoding, or has none.
        source.encoding = _utf16(head)
        if source.encoding is None and is_binary(head):
            return stream
    return buffered(_in_utf8(stream, source, kind))


def _in_utf8(stream: io.BufferedReader, source: Source, kind: str | None) -> Iterator[bytes]:
    chunks, is_page = chunks_of(stream), kind in PAGE_TYPES
    # The mark overrules the charset that a page declares.
    utf8 = "utf-8-sig" if source.encoding else "utf-8"
    # A table's header is copied with a mark that depends on the encoding, so it cannot wait.
    if source.encoding is None and kind in ("csv", "tsv") and source.size is not None:
        _judge(source, _passages_of_file(source))
    elif source.encoding is None:
        # ASCII is the same in every encoding that is guessed, so it passes until an accent comes.
        while (chunk := next(chunks, b"")) and chunk.isascii():
            yield chunk
        chunks = chain([chunk], chunks)
        uncut = chunk.decode(errors="replace")[:-1]  # A chunk may end inside a character.
        if chunk and ("\ufffd" in uncut or uncut.isascii()):
            if source.size is not None:
                _judge(source, _passages_of_file(source))
            else:
                _judge(source, _passages(chunk), not is_page and _has_more(stream, source))
    # A stray byte makes a dead letter of its record, but costs a page only one character.
    if source.encoding or is_page:
        texts = codecs.iterdecode(chunks, source.encoding or "utf-8", "replace")
        texts = (text.removeprefix("\ufeff") for text in texts)
        chunks = codecs.iterencode(filter(None, texts), utf8, "replace")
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


def _judge(source: Source, passages: list[bytes], has_more: bool = False) -> None:
    """A library rules out UTF-8 at one stray byte, which would garble all the rest of a file."""
    strays = [each for each in passages if each.decode(errors="replace").encode() != each]
    # What a pipe has yet to give counts as one sound passage.
    if len(strays) > _STRAYS_A_SOUND_PASSAGE * (len(passages) - len(strays) + has_more):
        sample = list(dict.fromkeys(strays))[:_SAMPLE_PASSAGES]
        source.encoding = encoding_of(b"\n".join([*sample, b""]))
        name = source.encoding.replace("cp125", "Windows-125")
        log.warning("Reading %r as %s; --encoding names another.", source.name, name)
    elif strays:
        message = "%r has bytes that are not UTF-8. If it is in another encoding, give --encoding."
        log.warning(message, source.name)


def _has_more(pipe: io.BufferedReader, source: Source) -> bool:
    with suppress(FileError):  # The next read raises it again, once this chunk's records are out.
        return source.is_idle() or bool(pipe.peek())
    return False


def _passages(text: bytes) -> list[bytes]:
    return list(filterfalse(bytes.isascii, _BETWEEN_PASSAGES.split(text)))


def _passages_of_file(source: Source) -> list[bytes]:
    passages: list[bytes] = []
    # Damage is reported when the records reach it.
    with suppress(FileError), opened(replace(source, advance=lambda _: None)) as stream:
        for line in filterfalse(bytes.isascii, iter(partial(stream.readline, CHUNK_BYTES), b"")):
            if not line.endswith(b"\n"):  # A long line may be cut inside a character.
                line += stream.read(len(stream.peek()) - len(stream.peek().lstrip(_TRAILING_BYTES)))
            passages += _passages(line)
            if len(passages) >= _MOST_PASSAGES or sum(map(len, passages)) >= CHUNK_BYTES:
                break
    return passages
