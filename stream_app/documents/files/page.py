"""Files that are one document each: text, HTML and Markdown."""

import io
from collections.abc import Iterator
from typing import Any

import orjson

from stream_app.documents.decoding import as_string
from stream_app.documents.document import Document
from stream_app.documents.files.opening import FileError
from stream_app.documents.files.record import Record, unusable_record
from stream_app.documents.files.source import Source
from stream_app.documents.message import DEFAULT_MAX_BYTES, MessageReader


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    body = stream.read(reader.max_bytes + 1)
    place, form = source.name, str(source.type)
    if len(body) > reader.max_bytes:
        yield unusable_record(place, source, reader.too_large())
    elif reader.takes_bare_bodies:
        yield Record(place, body, source, reader.read, body)
    elif form != "html" and not source.type_is_stated and _opens_with_a_record(body, reader):
        raise FileError(
            "it is ambiguous: named as text, but its first line is a JSON record; "
            "give --file-type jsonl or --file-type text"
        )
    else:
        content = {form: as_string(body, form=form)}
        yield page_record(place, source, reader, body, id=place, **content)


def page_record(
    place: str, source: Source, reader: MessageReader, original: bytes, **fields: Any
) -> Record:
    """A record whose field names are ours, so that those the user gave do not apply."""
    message = orjson.dumps(fields)
    # As JSON, a byte of a legacy encoding may take three, and a control character six.
    if len(message) > 1.5 * max(reader.max_bytes, DEFAULT_MAX_BYTES):
        return unusable_record(place, source, reader.too_large())
    # The size was checked before escaping added to it.
    limit = max(len(message), reader.max_bytes)
    plain = MessageReader(format=reader.format, max_bytes=limit, keeps_fields=reader.keeps_fields)
    return Record(place, message, source, plain.read_json, original)


def _opens_with_a_record(body: bytes, reader: MessageReader) -> bool:
    return isinstance(reader.read_json(body.partition(b"\n")[0]), Document)
