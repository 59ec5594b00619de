import gzip
import io
import json
import zlib

import brotli
import pytest
from xopen import xopen

from tests.documents.samples import HTML, chunked_gzip, warc_response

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
