"""Bytes to a string. w3lib chooses the encoding, as a browser does."""

import base64
import re

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

from stream_app.documents.markup import is_html

# Bytes that are no text stand in a JSON record as a data URL, so that nothing of them is lost.
PACKED = "data:application/octet-stream;base64,"
# Under this domain w3lib prefers Windows-1252. Without it, English text with "£5" reads "Ł5".
_WESTERN_URL = "http://example.uk"
_COUNTRY_DOMAIN = re.compile(r"\w+://[^/?#]*\.(?!io|co|tv|me|ai)[a-z]{2}(?:[:/?#]|$)", re.I)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}+%PDF-\d")
# A tenth of compressed data is control characters. A page has at most a stray few.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MAX_CONTROL_SHARE, _STRAY_CONTROLS = 0.04, 2
_HEADER_CHARACTERS, _SAMPLE_BYTES = 64, 2048


def encoding_of(
    body: bytes, charset: str | None = None, url: str | None = None, is_page: bool = False
) -> str:
    """A byte order mark decides, then `charset`, then a page's meta tag, and then the bytes."""
    hint = url if url and _COUNTRY_DOMAIN.match(url) else _WESTERN_URL
    judged = body if is_page else body.replace(b"<", b" ")
    return html_encoding(f"charset={charset or ''}", judged, url=hint)


def as_string(
    body: bytes, charset: str | None = None, form: str = "auto", url: str | None = None
) -> str:
    """Gives the characters of a page or a text. A PDF or other binary data is packed instead."""
    if not is_pdf(body) and not is_binary(body, charset):
        is_page = form == "html" or (form == "auto" and opens_as_html(body))
        return to_unicode(body, encoding_of(body, charset, url, is_page)).removeprefix("\ufeff")
    return PACKED + base64.b64encode(body).decode()


def opens_as_html(body: bytes) -> bool:
    return is_html(body[:_SAMPLE_BYTES].decode(errors="replace"))


def is_pdf(body: bytes) -> bool:
    return bool(_PDF.match(body))


def is_binary(body: bytes, charset: str | None = None) -> bool:
    """The header is also judged alone, since a picture or an archive may go on with text."""
    _, sample = html_to_unicode(f"charset={charset or 'latin1'}", body[:_SAMPLE_BYTES])
    sample = sample.lstrip("\0")
    header = sample[:_HEADER_CHARACTERS]
    return any(
        len(_CONTROL.findall(part)) > max(_MAX_CONTROL_SHARE * len(part), _STRAY_CONTROLS)
        for part in ((header, sample) if "\0" in header else (sample,))
    )
