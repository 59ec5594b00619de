from random import Random

import pytest

from model_export.notices import examples
from model_export.notices.examples import Example, composed, read_examples
from stream_app.errors import ReadgateError
from tests.rebuild.tiny_data import write, write_rows

PAGE = "<p>Story</p><div>We use <b>cookies</b> &amp; pixels.</div>"


@pytest.fixture
def read(tmp_path, monkeypatch):
    for name in *examples.FILES, *(f"languages/{code}" for code in examples.LANGUAGES):
        write_rows(tmp_path / f"{name}.jsonl.zst", [])
    crawled = [{"id": name, "text": f"Text {name}"} for name in ("free", "unsure", "reserved")]
    write_rows(tmp_path / "crawl/raw.jsonl.zst", crawled)
    write(tmp_path / "mixed/free-ids.txt", "free\nunsure")
    page = {"id": "page", "url": "https://www.a.example/b", "html": PAGE, "main_text": "Story"}
    write_rows(tmp_path / "pages/wcxb.jsonl.zst", [page])

    def read(rows):
        table = write(tmp_path / "labels.tsv", "document\tstart\tend\tnotice\n" + rows)
        monkeypatch.setattr(examples, "LABELS", table)
        return [each for each in read_examples(tmp_path) if each.kind != "written"]

    return read


def test_labels_are_cut_from_their_documents(read):
    assert read("page\t17\t52\ty\nunsure\t0\t11\t?\n") == [
        Example("Text free", False, "unlabelled", "free"),
        Example("We use cookies & pixels.", True, "block", "a.example"),
        Example("Story", False, "unlabelled", "a.example"),
    ]


def test_a_reserved_document_cannot_be_labelled(read):
    with pytest.raises(ReadgateError, match="reserved is labelled, but is no free document"):
        read("reserved\t0\t13\ty\n")


def test_a_notice_beside_a_text_is_no_notice():
    story = "The river rose by a metre in the night and covered the lower road. " * 20
    given = [Example("Please log in.", True, "block", ""), Example(story, False, "unlabelled", "")]
    made = {
        ("log in" in e.text, "river" in e.text, e.is_notice) for e in composed(given, Random(0))
    }
    assert made == {(True, False, True), (True, True, False), (False, True, False)}
