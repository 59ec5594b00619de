import sys

import pytest

from stream_app.documents import MessageReader, read_files
from stream_app.errors import ReadgateError
from tests.documents.samples import FIRST, PROSE, SECOND, pdf, warc_entry, warc_response


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.PDF", pdf(FIRST, "", SECOND)),
        ("download", pdf(FIRST, SECOND)),
        ("a.warc", warc_response(pdf(FIRST, SECOND), "Content-Type: application/pdf")),
        ("a.warc", warc_response(pdf(FIRST, SECOND), "Content-Type: application/octet-stream")),
        ("a.warc", warc_entry("resource", pdf(FIRST, SECOND), "application/pdf")),
    ],
    ids=["file", "unnamed", "response", "mislabelled", "resource"],
)
def test_a_pdf_is_the_text_of_its_pages(records, caplog, name, content):
    (record,) = records(name, content)
    assert record.document.text == MessageReader().read(record.message).text == PROSE
    assert not caplog.text


def test_a_word_that_a_line_broke_is_joined(records):
    (record,) = records("a.pdf", pdf("The ferry leaves the is-\nland twice\na day."))
    assert record.document.text == "The ferry leaves the island twice\na day."


def test_a_scan_says_that_it_has_no_text_layer(records):
    (record,) = records("a.pdf", pdf(None, None))
    assert record.document.reason == "no_text"
    assert "no text layer" in record.document.detail


def test_a_scanned_page_among_others_is_named(records, caplog):
    (record,) = records("a.pdf", pdf(FIRST, None, SECOND))
    assert record.document.text == PROSE
    assert "no text layer and are left out; the first is page 2" in caplog.text


def test_a_damaged_pdf_in_an_archive_is_one_dead_letter(records):
    content = b"".join(
        warc_response(body, "Content-Type: application/pdf") for body in (b"%PDF-1.7", pdf(FIRST))
    )
    damaged, sound = records("a.warc", content)
    assert "damaged" in damaged.document.detail
    assert sound.document.text == FIRST


def test_without_the_extra_a_file_names_it_and_a_folder_goes_on(tmp_path, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.pdf").write_bytes(pdf(FIRST))
    (tmp_path / "b.txt").write_text("Words")
    with pytest.raises(ReadgateError, match=r"readgate\[pdf\]"):
        list(read_files([tmp_path / "a.pdf"], MessageReader()))
    assert [record.document.text for record in read_files([tmp_path], MessageReader())] == ["Words"]
    assert "readgate[pdf]" in caplog.text
