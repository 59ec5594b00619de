"""PDF: the file is one document, the text layer of its pages."""

import io
import logging
import os
import threading
from collections.abc import Iterator

from stream_app.documents.document import Unusable
from stream_app.documents.files import sandbox
from stream_app.documents.files.opening import FileError
from stream_app.documents.files.page import page_record
from stream_app.documents.files.record import Record, unusable_record
from stream_app.documents.files.source import NEEDS_PDF_EXTRA, Source
from stream_app.documents.message import MessageReader

log = logging.getLogger(__name__)

SIGNATURE = b"%PDF-"
_LIMITS = sandbox.Limits(cpu_seconds=10, wall_seconds=60, megabytes=500)
# Threads take turns, so that the memory of one child is all that PDFs can cost.
_turn = threading.Lock()


def read(stream: io.BufferedReader, source: Source, reader: MessageReader) -> Iterator[Record]:
    body, place = stream.read(reader.max_bytes + 1), source.name
    if len(body) > reader.max_bytes:
        yield unusable_record(place, source, reader.too_large())
    elif isinstance(text := text_of(body, place, reader), Unusable):
        yield unusable_record(place, source, text, body)
    else:
        yield page_record(place, source, reader, body, id=place, text=text)


def text_of(body: bytes, place: str, reader: MessageReader) -> str | Unusable:
    """Thread-safe. Raises FileError without the extra, and SandboxError if the machine fails."""
    try:
        import pypdfium2  # noqa: F401

        from stream_app.documents.files import pdf_pages
    except ImportError as error:
        raise FileError(NEEDS_PDF_EXTRA) from error
    try:
        with _turn:
            ((text, scanned),) = sandbox.run(_LIMITS, pdf_pages.read, body, reader)
    except sandbox.OverLimit as error:
        return Unusable("too_large", f"reading the PDF {error}")
    except sandbox.Crashed as error:
        return Unusable("no_text", f"reading the PDF {error}")
    if scanned and isinstance(text, str):
        message = "%r: %d page(s) have no text layer and are left out; the first is page %d."
        log.warning(message, place, len(scanned), scanned[0])
    return text


def _renew_turn() -> None:
    """The thread that holds the lock does not exist in a fork."""
    global _turn
    _turn = threading.Lock()


os.register_at_fork(after_in_child=_renew_turn)
