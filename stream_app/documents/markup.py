"""HTML and Markdown to plain text."""

import base64
import re

from stream_app.documents.document import Document
from stream_app.documents.shapes import Form
from stream_app.documents.tag_soup import tamed

# Only tags that open a page or a block count: prose may well begin with "<s>" or "<3".
_HTML_START = re.compile(
    r"[\s\ufeff]*+<(?:!doctype\s+html|!--|\?xml|(?:html|head|body|meta|title|link|script|style"
    r"|main|article|section|header|nav|div|p|h[1-6]|ul|ol|table|blockquote|span)[\s>/])",
    re.IGNORECASE,
)
# An article about HTML may open with the name of a tag, but seldom closes one.
_HTML_END = re.compile(r"</[a-z]|<!doctype|<html", re.IGNORECASE)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16}[A-Za-z0-9+/\r\n]*+={0,2}\s*")
_FROM_FIRST_ACCENT = re.compile(rb"[\x80-\xff].{0,65536}", re.DOTALL)


def recognised(content: str, form: Form, charset: str | None = None) -> Document:
    """The content, and the form that it turns out to have. `charset` is that of a base64 body."""
    if form == "body" and _BASE64.fullmatch(content):
        content = _from_base64(content, charset)
    if form == "auto" or form == "body":
        form = "html" if _HTML_START.match(content) and _HTML_END.search(content) else "text"
    return Document(None, content, form=form)


def plain_text(document: Document) -> str:
    if document.pages:
        return "\n\n".join(map(plain_text, document.pages))
    if document.form == "markdown":
        return _markdown_text(document.text)
    return _main_text(document.text) if document.form == "html" else document.text


def decode_page(page: bytes, charset: str | None = None) -> str:
    """A page's characters, by its byte order mark, `charset`, its meta tag, or else its bytes."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(f"charset={charset or ''}", page, auto_detect_fun=_undeclared)[1]


def _undeclared(page: bytes) -> str | None:
    """w3lib's own guess rules out UTF-8 at one stray byte. This one is slow, and gets a sample."""
    from resiliparse.parse.encoding import detect_encoding

    sample = _FROM_FIRST_ACCENT.search(page)
    return detect_encoding(sample[0]) if sample else None


def _from_base64(content: str, charset: str | None) -> str:
    try:
        return decode_page(base64.b64decode(content), charset)
    except ValueError:
        return content  # Not base64 after all, only a very long word.


def _main_text(html: str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(tamed(html), main_content=True, list_bullets=False, alt_texts=False)


def _markdown_text(markdown: str) -> str:
    import pyromark
    from resiliparse.extract.html2text import extract_plain_text

    html = pyromark.html(
        markdown,
        options=pyromark.Options.ENABLE_TABLES
        | pyromark.Options.ENABLE_STRIKETHROUGH
        | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS,
    )
    return extract_plain_text(tamed(html), list_bullets=False, alt_texts=False)
