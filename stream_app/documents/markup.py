"""HTML and Markdown to plain text."""

import base64
import re

from stream_app.documents.shapes import Form

# Only tags that open a page or a block count: prose may well begin with "<s>" or "<3".
_HTML_START = re.compile(
    r"[\s\ufeff]*+<(?:!doctype\s+html|!--|\?xml|(?:html|head|body|meta|title|link|script|style"
    r"|main|article|section|header|nav|div|p|h[1-6]|ul|ol|table|blockquote|span)[\s>/])",
    re.IGNORECASE,
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16}[A-Za-z0-9+/\r\n]*+={0,2}\s*")


def plain_text(content: str, form: Form, charset: str | None = None) -> str:
    """The text to score. `charset` is that of a base64 body."""
    if form == "body" and _BASE64.fullmatch(content):
        content = _from_base64(content, charset)
    if form == "markdown":
        return _markdown_text(content)
    if form == "html" or (form != "text" and _HTML_START.match(content)):
        return _main_text(content)
    return content


def decode_page(page: bytes, charset: str | None = None) -> str:
    """A web page's characters, by the charset that came with it or else by its own."""
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    return bytes_to_str(page, charset or detect_encoding(page, from_html_meta=True), "replace")


def _from_base64(content: str, charset: str | None) -> str:
    try:
        return decode_page(base64.b64decode(content), charset)
    except ValueError:
        return content  # Not base64 after all, only a very long word.


def _main_text(html: str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(html, main_content=True, list_bullets=False, alt_texts=False)


def _markdown_text(markdown: str) -> str:
    import pyromark
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(pyromark.html(markdown), list_bullets=False, alt_texts=False)
