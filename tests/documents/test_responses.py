import gzip
import io
import json
import random
import zlib

import brotli
import pytest
from fastwarc.stream_io import ZstdWriter, zstd_train_dictionary_from_samples
from xopen import xopen

from stream_app.errors import ReadgateError
from tests.documents.samples import HTML, PROSE, URL, chunked_gzip, warc_entry, warc_response

PAGE = HTML.encode()


def zstd(data):
    with xopen(packed := io.BytesIO(), "wb", format="zst", threads=0) as file:
        file.write(data)
    return packed.getvalue()


PACKERS = [
    ("x-gzip", gzip.compress),
    ("GZIP", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd),
    ("deflate, gzip", lambda data: gzip.compress(zlib.compress(data))),
]


def response(body, coding):
    return warc_response(body, f"Content-Type: text/html\r\nContent-Encoding: {coding}")


@pytest.mark.parametrize(("coding", "pack"), PACKERS)
def test_a_body_is_unpacked_or_was_already(records, coding, pack):
    read = records("a.warc", response(pack(PAGE), coding) + response(PAGE, coding))
    assert [record.document.text for record in read] == [HTML, HTML]


@pytest.mark.parametrize(("coding", "pack"), PACKERS)
def test_a_body_that_unpacks_past_the_limit_is_too_large(records, coding, pack):
    (record,) = records("a.warc", response(pack(b"x" * 10**6), coding), max_bytes=10_000)
    assert record.document.reason == "too_large"


def test_chunks_of_x_gzip(records):
    (record,) = records(
        "a.warc", response(chunked_gzip(PAGE), "x-gzip\r\nTransfer-Encoding: chunked")
    )
    assert record.document.text == HTML


@pytest.mark.parametrize("coding", ["compress", "br", "identity", "deflate"])
def test_a_body_that_cannot_be_decoded_is_a_dead_letter(records, coding):
    bad, good = records("a.warc", response(gzip.compress(PAGE), coding) + warc_response(PAGE))
    assert (bad.document.reason, bad.document.id) == ("no_text", "<urn:test:1>")
    assert good.document.text == HTML


def test_a_stray_control_character_is_no_sign_of_binary(records):
    (record,) = records("a.warc", warc_response(PAGE + b"\x1a\x00"))
    assert record.document.text.startswith(HTML)


def test_the_status_is_in_the_message_that_is_published(records):
    (record,) = records("a.warc", warc_response(PAGE).replace(b"200 OK", b"404 NF"))
    assert json.loads(record.message)["status"] == 404


CHUNKED = "Content-Type: text/plain\r\nTransfer-Encoding: chunked"
RUSSIAN = "Паром уходит с острова дважды в день."


def texts(records, content):
    return [getattr(r.document, "text", None) for r in records("a.warc", content)]


def exchange(block):
    return warc_entry("response", block, "application/http; msgtype=response")


@pytest.mark.parametrize("end", [b"\r\n", b"\n"])
def test_chunks_that_are_cut_anywhere_give_their_text_alone(records, end):
    body = end.join([b"5", b"Quoth", b"0B ;x=y", b" tony zoos.", b"0", b"Trailer: x", b"", b""])
    cuts = range(1 + len(end), len(body) + 1)
    read = texts(records, b"".join(warc_response(body[:cut], CHUNKED) for cut in cuts))
    assert list(dict.fromkeys(read)) == ["Quoth tony zoos."[:size] for size in range(17)]


def test_compressed_chunks_that_are_cut_give_what_they_hold(records):
    page = random.Random(0).randbytes(4000).hex()
    body = chunked_gzip(page.encode())[:-500]
    (text,) = texts(records, warc_response(body, f"{CHUNKED}\r\nContent-Encoding: gzip"))
    assert len(text) > 6000
    assert page.startswith(text)


@pytest.mark.parametrize("text", ["A\nferry leaves twice a day.", "Face", PROSE])
def test_chunks_that_were_already_joined_lose_nothing(records, text):
    assert texts(records, warc_response(text.encode(), CHUNKED)) == [text]


def test_compression_as_a_transfer_coding(records):
    content = warc_response(chunked_gzip(PAGE), "Transfer-Encoding: gzip, chunked")
    assert texts(records, content) == [HTML]


@pytest.mark.parametrize("end", ["\r\n", "\n"])
@pytest.mark.parametrize(
    "interim",
    ["", "HTTP/1.1 100 Continue\n\n", "HTTP/2 103\nContent-Type: image/png\n\nHTTP/2 100\n\n"],
)
def test_the_final_head_is_read_whatever_its_line_ends(records, interim, end):
    head = f'{interim}HTTP/1.1 404 No\nodd line\ncontent-type: text/plain;\n charset="koi8-r"\n\n'
    text = f"{RUSSIAN}\r\n\r\n{RUSSIAN}\n\nHTTP/1.1 200 OK"
    (record,) = records("a.warc", exchange((head.replace("\n", end) + text).encode("koi8-r")))
    assert (record.document.text, record.document.status) == (text, 404)


def test_a_response_without_a_head_is_whole_and_one_without_a_page_is_a_dead_letter(records):
    blocks = [PROSE.encode(), b"", b"HTTP/1.1 100 Continue\r\n\r\n"]
    assert texts(records, b"".join(map(exchange, blocks))) == [PROSE, None, None]


@pytest.mark.parametrize("kind", ["resource", "conversion"])
@pytest.mark.parametrize("media_type", ["text/plain", "text/html", "text/markdown"])
def test_a_resource_is_read_in_its_charset(records, kind, media_type):
    content = warc_entry(kind, RUSSIAN.encode("koi8-r"), f"{media_type}; Charset=KOI8-R")
    assert texts(records, content) == [RUSSIAN]


def test_what_is_derived_from_a_page_is_skipped(records):
    derived = ["text", "textFinal", "pageinfo", "view", "thumbnail", "fullPage", "embeds"]
    names = [*(f"urn:{name}:{URL}" for name in derived), "urn:pageinfo:about:blank", "urn:isbn:1"]
    entry = warc_entry("resource", b"Words.", "text/plain")
    content = b"".join(entry.replace(URL.encode(), name.encode()) for name in [*names, URL])
    assert [r.document.url for r in records("a.warc", content)] == ["urn:isbn:1", URL]


@pytest.mark.parametrize(
    ("served", "identified", "body", "form"),
    [
        ("", "text/html", "<b>Words</b>", "html"),
        ("application/octet-stream", "text/html", "<b>Words</b>", "html"),
        ("*/*", "text/plain", PROSE, "text"),
        ("application/octet-stream", "text/x-php", HTML, "html"),
        ("", "application/octet-stream", PROSE, "text"),
        ("", "image/svg+xml", "<svg></svg>", None),
        ("application/octet-stream", "", PROSE, None),
        ("text/css", "text/plain", "p {}", None),
        ("text/html", "text/plain", "<b>Words</b>", "html"),
    ],
)
def test_the_identified_type_replaces_a_generic_one(records, served, identified, body, form):
    header = f"WARC-Identified-Payload-Type: {identified}\r\nWARC-Type".encode()
    content = warc_response(body.encode(), f"Content-Type: {served}")
    (record,) = records("a.warc", content.replace(b"WARC-Type", header))
    assert getattr(record.document, "form", None) == form


@pytest.mark.parametrize("is_compressed", [False, True])
def test_zstd_with_a_dictionary(records, tmp_path, is_compressed):
    pages = [f"{HTML}{number}" for number in range(50)]
    entries = [warc_response(page.encode()) for page in pages]
    dictionary = zstd_train_dictionary_from_samples(entries, 2000)
    path = tmp_path / "packed"
    options = {"dictionary": dictionary, "compress_dictionary_frame": is_compressed}
    with path.open("wb") as file, ZstdWriter(file, **options) as out:
        for entry in entries:
            out.write(entry)
            out.finish()
    content = path.read_bytes()
    assert content.startswith(b"\x5d\x2a\x4d\x18")
    assert [record.document.text for record in records("a.warc.zst", content)] == pages
    for cut in (100, len(content) - 20):
        with pytest.raises(ReadgateError, match="cut off"):
            list(records("a.warc.zst", content[:cut]))


@pytest.mark.parametrize("line", [b"HTTP/1.1 OK", b"HTTP 200 OK", b"HTTP/1.0 000", b"ICY 200 OK"])
def test_the_head_behind_an_odd_status_line_is_not_text(records, line):
    block = line + b"\r\nContent-Type: text/html, text/html\r\n\r\n" + PAGE
    (record,) = records("a.warc", warc_entry("response", block, "application/http"))
    assert record.document.text == HTML
