"""Reads the pages of a PDF with PDFium. This runs in the sandbox."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from stream_app.documents.document import Unusable
from stream_app.documents.files.pdf_hyphens import join_broken_words
from stream_app.documents.files.pdf_numbers import page_text
from stream_app.documents.message import MessageReader

# The form feed shows --clean where to look for running heads and page numbers.
_PAGE_BREAK = "\n\n\f"


def read(body: bytes, reader: MessageReader) -> Iterator[tuple[str | Unusable, list[int]]]:
    """The one item is the text, and the numbers of the pages that have no text layer."""
    scanned: list[int] = []
    try:
        yield _text(body, reader, scanned), scanned
    except (MemoryError, OSError):
        raise
    except Exception as error:  # Damage also shows as odd values, far from where PDFium read them.
        yield Unusable("no_text", f"the PDF is cut off, damaged or locked ({error})"), []


def _text(body: bytes, reader: MessageReader, scanned: list[int]) -> str | Unusable:
    texts, size = [], 0
    with closing(pypdfium2.PdfDocument(body)) as document:
        for number, page in enumerate(document, 1):
            text = page_text(page).replace("\r", "").strip()
            if text:
                texts.append(text)
            elif next(page.get_objects(), None):  # A blank page has lost nothing.
                scanned.append(number)
            page.close()
            if (size := size + len(text.encode())) > reader.max_bytes:
                return reader.too_large()
    if not texts:
        return Unusable("no_text", "the PDF has no text layer; run OCR on it first")
    return join_broken_words(_PAGE_BREAK.join(texts))
