"""Texts written for the tests, and the forms that crawlers and files give them."""

import gzip

from stream_app.documents import Document
from stream_app.documents.markup import plain_text

FIRST = (
    "The ferry leaves the island twice a day, and in winter it often carries more sheep than "
    "people. The captain has made the crossing for thirty years, so she knows every rock in the "
    "channel. When the fog comes down, she slows the engine and listens for the bell."
)
SECOND = (
    "Last autumn the council proposed a bridge, which would cut the journey to five minutes. Most "
    "of the islanders voted against it. They said that the café by the pier would close, and that "
    "they liked having an hour in which nobody could reach them."
)
PROSE = f"{FIRST}\n\n{SECOND}"
JUNK = (
    "Home | Login | Cart | cheap pills cheap watches casino bonus free free | Tags: sale sale buy "
    "| Next > | Page 1 2 3 4 5 | Sitemap | best price best deal click click"
)
URL = "https://example.org/island/ferry"
HTML = (
    "<!DOCTYPE html><html><head><title>Ferry</title><script>var menu = 1;</script></head><body>"
    '<nav><ul><li><a href="/">Home</a></li><li><a href="/shop">Shop</a></li></ul></nav>'
    f"<article><p>{FIRST.replace('captain', '<b>captain</b>')}</p><p>{SECOND}</p></article>"
    "</body></html>"
)
MARKDOWN = PROSE.replace("the island", f"[the island]({URL})").replace("bridge", "**bridge**") + (
    "\n\n![A boat](boat.png)"
)


def extracted(content):
    """A document with its main text in place of its markup."""
    if not isinstance(content, Document):
        return content
    pages = tuple(map(extracted, content.pages))
    return Document(content.id, plain_text(content), content.url, pages)


def warc_entry(kind: str, block: bytes, content_type: str, number: int = 1) -> bytes:
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:test:{number}>\r\n"
        f"WARC-Target-URI: <{URL}>\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def warc_response(body: bytes, headers: str = "Content-Type: text/html", number: int = 1) -> bytes:
    block = f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n".encode() + body
    return warc_entry("response", block, "application/http; msgtype=response", number)


def chunked_gzip(body: bytes) -> bytes:
    packed = gzip.compress(body)
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
