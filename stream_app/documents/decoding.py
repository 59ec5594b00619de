"""Bytes to text. w3lib chooses the encoding, as a browser does."""

import base64
import re

from stream_app.documents.markup import is_html

# Bytes that are no text stand in a JSON record as a data URL, so that nothing of them is lost.
PACKED = "data:application/octet-stream;base64,"
# Under this domain w3lib prefers Windows-1252. Without it, English text with "£5" reads "Ł5".
_WESTERN_URL = "http://example.uk"
_COUNTRY_DOMAIN = re.compile(
    r"\w+://[^/?#]*\.(?!io|co|tv|me|ai)[a-z]{2}(?:[:/?#]|$)", re.IGNORECASE
)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}+%PDF-\d")
# A tenth of compressed data is control characters. A page has at most a stray few.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MAX_CONTROL_SHARE, _STRAY_CONTROLS = 0.04, 2
_HEADER_CHARACTERS, _SAMPLE_BYTES = 64, 2048


def decode_page(page: bytes, charset: str | None = None, url: str | None = None) -> str:
    """A page's characters, by its byte order mark, `charset`, its meta tag, or else its bytes."""
    from w3lib.encoding import html_to_unicode

    hint = url if url and _COUNTRY_DOMAIN.match(url) else _WESTERN_URL
    return html_to_unicode(f"charset={charset or ''}", page, url=hint)[1]


def encoding_of(text: bytes) -> str:
    """The encoding of text that is not HTML, and in which a meta tag therefore declares nothing."""
    from w3lib.encoding import html_encoding

    return html_encoding(None, text.replace(b"<", b" "), url=_WESTERN_URL)


def as_string(body: bytes, charset: str | None = None, form: str = "auto") -> str:
    """The characters of a page or a text. A PDF or other binary data is packed instead."""
    if is_pdf(body) or is_binary(body, charset):
        return PACKED + base64.b64encode(body).decode()
    is_page = form == "html" or (form == "auto" and opens_as_html(body))
    return decode_page(body, charset if charset or is_page else encoding_of(body))


def opens_as_html(body: bytes) -> bool:
    return is_html(body[:_SAMPLE_BYTES].decode(errors="replace"))


def is_pdf(body: bytes) -> bool:
    return bool(_PDF.match(body))


def is_binary(body: bytes, charset: str | None = None) -> bool:
    """The header is also judged alone, since a picture or an archive may go on with text."""
    sample = decode_page(body[:_SAMPLE_BYTES], charset or "latin1").lstrip("\0")
    header = sample[:_HEADER_CHARACTERS]
    return any(
        len(_CONTROL.findall(part)) > max(_MAX_CONTROL_SHARE * len(part), _STRAY_CONTROLS)
        for part in ((header, sample) if "\0" in header else (sample,))
    )
