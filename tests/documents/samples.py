"""Texts written for the tests, and the forms that crawlers and files give them."""

import gzip
import re

from stream_app.documents import Document
from stream_app.scoring.block_model import main_text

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
    return Document(content.id, main_text(content), content.url, pages)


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


def _shifted(match: re.Match) -> bytes:
    rise = b"1.5" if match[1] == b"^" else b"-.8"
    return b")'/F 2.8 Tf %s Ts(%s)Tj/F 4 Tf 0 Ts(%s)Tj" % (rise, match[2], match[3])


def pdf(*pages: str | None) -> bytes:
    """A page is its text, with a line for each of its lines. None is a page that is a picture.

    ^{...} is set raised and small, and _{...} lowered.
    """
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        font,
    ]
    for text in pages:
        lines = b"".join(b"(%s)'" % line for line in (text or "").encode("cp1252").splitlines())
        lines = re.sub(rb"([_^]){(.*?)}(.*?)\)'", _shifted, lines)
        drawn = b"BT/F 4 Tf 5 TL 9 700 Td%s ET" % lines
        if text is None:
            drawn = b"600 0 0 800 0 0 cm BI/W 1/H 1/BPC 8/CS/G ID \x80 EI"
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(drawn), drawn),
        ]
    return pdf_of(objects)


def nested_forms(depth: int, drawn: bytes = b"BT/F 4 Tf(Words)Tj ET") -> bytes:
    """Each form draws the next one ten times, and the last one draws `drawn`."""
    font = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        b"/Resources<</XObject<</X 5 0 R>>>>>>",
    ]
    for content in [b"/X Do " * 10] * depth + [drawn]:
        objects.append(
            b"<</Subtype/Form/BBox[0 0 600 800]/Resources<<%s/XObject<</X %d 0 R>>>>/Length %d>>"
            b"stream\n%s\nendstream" % (font, len(objects) + 2, len(content), content)
        )
    return pdf_of(objects)


def pdf_of(objects: list[bytes]) -> bytes:
    file, index = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return file + index + trailer % (len(objects) + 1, len(file))
