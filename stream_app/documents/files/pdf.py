"""The text layer of a PDF, which PDFium reads in the sandbox."""

import logging
import os
import threading

from stream_app.documents.document import Unusable
from stream_app.documents.files import sandbox
from stream_app.documents.files.source import NEEDS_PDF_EXTRA
from stream_app.documents.message import MessageReader
from stream_app.errors import FileError

log = logging.getLogger(__name__)

_LIMITS = sandbox.Limits(cpu_seconds=10, wall_seconds=60, megabytes=500)
# Threads take turns, so that the memory of one child is all that PDFs can cost.
_turn = threading.Lock()


def text_of(body: bytes, name: str, reader: MessageReader) -> str | Unusable:
    """It raises FileError without the extra, and SandboxError if the machine fails."""
    try:
        import pypdfium2  # noqa: F401

        from stream_app.documents.files import pdf_pages
    except ImportError as error:
        raise FileError(NEEDS_PDF_EXTRA) from error
    try:
        with _turn:
            ((text, scanned),) = sandbox.run(_LIMITS, pdf_pages.read, body, reader)
    except (sandbox.OverLimit, sandbox.Crashed) as error:
        is_large = isinstance(error, sandbox.OverLimit)
        return Unusable("too_large" if is_large else "no_text", f"reading the PDF {error}")
    if scanned and isinstance(text, str):
        message = "%r: %d page(s) have no text layer and are left out; the first is page %d."
        log.warning(message, name, len(scanned), scanned[0])
    return text


def _renew_turn() -> None:
    """The thread that holds the lock does not exist in a fork."""
    global _turn
    _turn = threading.Lock()


os.register_at_fork(after_in_child=_renew_turn)
