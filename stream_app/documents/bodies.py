"""A text field's content to a document. Base64 in it may hold a page, a PDF or other binary."""

import base64
import re
from typing import TYPE_CHECKING

from stream_app.documents.decoding import PACKED, as_string, is_pdf
from stream_app.documents.document import Document, Unusable
from stream_app.documents.markup import is_html, is_markdown
from stream_app.documents.shapes import Form
from stream_app.errors import FileError

if TYPE_CHECKING:
    from stream_app.documents.message import MessageReader

# These show base64 in any field. The second is "%PDF-".
BASE64_STARTS = (PACKED, "JVBERi0")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16}[A-Za-z0-9+/\r\n]*+={0,2}\s*")
_BINARY = "the body is binary, such as a picture or an archive, and not HTML, text or PDF"


def document_in(
    content: str, form: Form, reader: "MessageReader", charset: str | None = None
) -> Document:
    """`charset` is that of a base64 body."""
    body = unpacked(content) if form == "body" or content.startswith(BASE64_STARTS) else None
    if body is not None and is_pdf(body):
        text = _pdf_text(body, reader)
        if isinstance(text, Unusable):
            return Document(None, "", problem=text)
        content, form = text, "text" if form == "text" else "auto"
    elif body is not None and (content := as_string(body, charset)).startswith(PACKED):
        return Document(None, "", problem=Unusable("no_text", _BINARY))
    if form == "auto" or form == "body":
        form = "html" if is_html(content) else "markdown" if is_markdown(content) else "text"
    return Document(None, content, form=form)


def is_base64(text: str) -> bool:
    return bool(_BASE64.fullmatch(text))


def unpacked(content: str) -> bytes | None:
    """Gives the bytes in base64 or in a data URL of ours, and None for any other string."""
    if not content.startswith(PACKED) and not is_base64(content):
        return None
    try:
        return base64.b64decode(content.removeprefix(PACKED))
    except ValueError:
        return None  # Not base64 after all, only a very long word.


def _pdf_text(body: bytes, reader: "MessageReader") -> str | Unusable:
    # The readers of files build on that of messages, so they cannot be imported before it.
    from stream_app.documents.files.pdf import text_of

    try:
        return text_of(body, "a record's PDF", reader)
    except FileError as error:
        return Unusable("no_text", str(error))
