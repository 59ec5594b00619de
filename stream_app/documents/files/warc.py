"""WARC and WET. A response, resource or conversion is a record; the rest describes the crawl."""

import io
import re
from collections.abc import Iterator
from typing import Any

from stream_app.documents import decoding
from stream_app.documents.document import Unusable
from stream_app.documents.files import pdf
from stream_app.documents.files.opening import FileError, Positioned
from stream_app.documents.files.page import page_record
from stream_app.documents.files.record import Record, unusable_record
from stream_app.documents.files.response import Response, response_in
from stream_app.documents.files.source import Source
from stream_app.documents.message import MessageReader

_FIELD_BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/plain": "text",
    "": "text",  # Read as HTML if it opens as HTML.
}
_CONTENT_TYPES = ("response", "resource", "conversion")
# Wget's log, Heritrix's name look-ups, and what Browsertrix and warcit derive from a page that has
# its own record: urn:text:URL, urn:view:URL and the like. Any other URN may name a document.
_NOT_A_PAGE = re.compile(
    r"metadata:|dns:|urn:(?:pageinfo:|embeds:|[\w-]++:[a-z]++:/)", re.IGNORECASE
)
_GENERIC_TYPE = re.compile(r"[^/]*+|.*(?:/\*|octet-stream|unknown|download|/binary)")
_CHARSET = re.compile(r""";\s*+charset\s*+=[\s"']*+([\w.:-]++)""", re.IGNORECASE)


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    from fastwarc.warc import ArchiveIterator

    number = 0
    try:
        for entry in ArchiveIterator(
            Positioned(stream), parse_http=False, auto_decode="none", stream_detect=False
        ):
            place = f"{source.name}:{number + 1}"
            too_large = entry.content_length > reader.max_bytes
            block = b"" if too_large else entry.reader.read()
            length = entry.consume() if too_large else len(block)
            if length < entry.content_length or "Content-Length" not in entry.headers:
                raise FileError(f"the archive is cut off in record {number + 1}")
            number += 1
            if entry.headers.get("WARC-Type") not in _CONTENT_TYPES or _NOT_A_PAGE.match(
                _url(entry)
            ):
                continue
            if too_large:
                yield unusable_record(place, source, reader.too_large())
            else:
                yield _record(entry, block, place, source, reader)
    except OSError as error:
        raise FileError(
            f"it is cut off, damaged or not WARC after record {number} ({error})"
        ) from error


def _record(entry: Any, block: bytes, place: str, source: Source, reader: MessageReader) -> Record:
    head = io.BytesIO()
    entry.headers.write(head)
    original = head.getvalue() + block + b"\r\n\r\n"
    try:
        response = (
            response_in(block, reader.max_bytes + 1)
            if entry.is_http
            else Response(entry.headers.get("Content-Type", ""), block)
        )
        content = _content(response, entry, place, reader)
    except FileError as error:
        content = Unusable("no_text", str(error))
    if isinstance(content, Unusable):
        content.id = entry.record_id
        return unusable_record(place, source, content, original)
    fetch = {"status": response.status, "warc_date": entry.headers.get("WARC-Date")}
    stated = {name: value for name, value in fetch.items() if value}
    fields = {"id": entry.record_id, "url": _url(entry), **stated, **content}
    return page_record(place, source, reader, original, **fields)


def _content(
    response: Response, entry: Any, place: str, reader: MessageReader
) -> dict[str, str] | Unusable:
    """The field of the message that holds the page."""
    media_type = _media_type(response, entry.headers.get("WARC-Identified-Payload-Type", ""))
    field = _FIELD_BY_MEDIA_TYPE.get(media_type)
    # Servers give PDF many media types.
    is_pdf = decoding.is_pdf(response.body) or "pdf" in media_type
    if field is None and not is_pdf:
        return Unusable("no_text", "the content is not HTML, text or PDF")
    if len(response.body) > reader.max_bytes:
        return reader.too_large()
    if is_pdf or field is None:
        text = pdf.text_of(response.body, place, reader)
        return text if isinstance(text, Unusable) else {"text": text}
    declared = _CHARSET.search(response.content_type)
    charset = declared[1] if declared else None
    if decoding.is_binary(response.body, charset):
        return Unusable(
            "no_text", "the body is binary, or compressed in a way that cannot be undone"
        )
    if not charset and field != "html" and not decoding.opens_as_html(response.body):
        # A WET file's texts are UTF-8.
        is_converted = entry.headers.get("WARC-Type") == "conversion"
        charset = "utf-8" if is_converted else decoding.encoding_of(response.body)
    return {field: decoding.decode_page(response.body, charset, _url(entry))}


def _media_type(response: Response, identified: str) -> str:
    """Where the served type says nothing, the body or the identified type tells."""
    served, identified = (
        re.split("[;,]", each)[0].strip().lower() for each in (response.content_type, identified)
    )
    if not _GENERIC_TYPE.fullmatch(served):
        return served
    if decoding.opens_as_html(response.body):
        return "text/html"
    return served if _GENERIC_TYPE.fullmatch(identified) else identified


def _url(entry: Any) -> str:
    # WARC 1.0's grammar put the address in angle brackets, and Wget follows it.
    return entry.headers.get("WARC-Target-URI", "").strip("<>")
