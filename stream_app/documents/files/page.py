"""Files that are one document each: text, HTML, Markdown and PDF."""

import io
from collections.abc import Iterator

from stream_app.documents.decoding import as_string
from stream_app.documents.document import Document
from stream_app.documents.files import pdf
from stream_app.documents.files.record import Record, record_of
from stream_app.documents.files.source import Source
from stream_app.documents.message import MessageReader
from stream_app.errors import FileError


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    body, name, form = stream.read(reader.max_bytes + 1), source.name, str(source.type)
    if len(body) > reader.max_bytes:
        yield record_of(reader.too_large(), source, None, reader)
    elif form == "pdf":
        text = pdf.text_of(body, name, reader)
        content = {"id": name, "text": text} if isinstance(text, str) else text
        yield record_of(content, source, None, reader, body)
    elif reader.takes_bare_bodies:
        yield Record(name, body, source, reader.read, body)
    elif form != "html" and not source.type_is_stated and _opens_with_a_record(body, reader):
        raise FileError(
            "it is ambiguous: named as text, but its first line is a JSON record; "
            "give --file-type jsonl or --file-type text"
        )
    else:
        yield record_of({"id": name, form: as_string(body, form=form)}, source, None, reader, body)


def _opens_with_a_record(body: bytes, reader: MessageReader) -> bool:
    return isinstance(reader.read_json(body.partition(b"\n")[0]), Document)
