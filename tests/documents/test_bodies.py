import base64
import gzip
import io
import random
import sys
import zipfile

import orjson
import pyarrow.parquet
import pytest

from stream_app import Scorer
from stream_app.documents import MessageReader, as_json
from stream_app.documents.emitted import original_message
from tests.documents.samples import FIRST, HTML, JUNK, PROSE, pdf


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("word/document.xml"), PROSE * 9)
    return file.getvalue()


NOISE = random.Random(0).randbytes(3000)
BINARY = {
    "png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + NOISE,
    "jpeg with a caption": b"\xff\xd8\xff\xe0\0\x10JFIF\0\1\1\0" + PROSE.encode() * 9 + NOISE,
    "uncompressed zip": zipped(),
    "gzip": gzip.compress(HTML.encode(), mtime=0),
    "noise": NOISE,
}


def in_base64(body):
    return base64.b64encode(body).decode()


@pytest.fixture
def every_way(records):
    def read(body):
        pyarrow.parquet.write_table(pyarrow.table({"content": [body]}), table := io.BytesIO())
        packed = gzip.compress(body)  # A file is unpacked once.
        files = {"a.parquet": table.getvalue(), "a.html.gz": packed, "a.txt.gz": packed}
        return [
            MessageReader().read(orjson.dumps({"body": in_base64(body), "encoding": "utf-8"})),
            MessageReader().read(orjson.dumps({"body": base64.encodebytes(body).decode()})),
            MessageReader().read(as_json({"text": body})),
            MessageReader(text_field="file").read_record({"file": body}),
            *(MessageReader(format=form).read(body) for form in ("html", "text", "markdown")),
            *(record.document for name in files for record in records(name, files[name])),
        ]

    return read


def test_a_pdf_is_read_wherever_it_comes(every_way):
    documents = [
        *every_way(pdf(FIRST)),
        MessageReader().read(pdf(FIRST)),
        MessageReader().read_record({"payload": in_base64(pdf(FIRST))}),
    ]
    assert [(each.text, each.form) for each in documents] == [(FIRST, "text")] * 12


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *((body, "binary") for body in BINARY.values()),
        (pdf(None), "OCR"),
        (pdf("")[:40], "cut off"),
    ],
    ids=[*BINARY, "scanned pdf", "cut pdf"],
)
def test_what_has_no_text_is_a_dead_letter(every_way, body, cause):
    assert [(each.reason, cause in each.detail) for each in every_way(body)] == [
        ("no_text", True)
    ] * 10


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    problem = MessageReader().read_record({"id": 7, "body": in_base64(pdf(FIRST))})
    assert (problem.id, problem.reason) == (7, "no_text")
    assert "pip install 'readgate[pdf]'" in problem.detail


def test_a_few_control_characters_leave_a_text_a_text():
    text = f"\x01\x02{PROSE}\0"
    assert MessageReader(format="text").read(text.encode()).text == text


def test_binary_beside_the_text_is_kept_whole():
    document = MessageReader(keeps_fields=True).read(as_json({"text": PROSE, "logo": NOISE}))
    assert document.text == PROSE
    assert base64.b64decode(document.fields["logo"].partition(",")[2]) == NOISE


def test_a_binary_page_among_several_costs_only_itself():
    pages = [{"body": in_base64(body)} for body in (NOISE, pdf(FIRST))]
    document = MessageReader().read_record({"data": pages})
    binary, good = Scorer.load().score_documents(document.pages, [0, 1])
    assert (binary.route, good.text) == ("dead_letter", FIRST)


def test_a_pdf_is_no_field_and_can_be_judged_again():
    scorer, body = Scorer.load(), pdf(JUNK)
    for record in ({"payload": in_base64(body)}, body):
        verdict = scorer.score_record(record)
        assert (verdict.route, verdict.fields) == ("unreadable", {})
        assert scorer.score_record(orjson.dumps(verdict.with_text())).text == verdict.text
    assert original_message(verdict.original, bare=True) == body
