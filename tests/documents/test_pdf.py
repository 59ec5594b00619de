import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from stream_app import Scorer
from stream_app.documents import MessageReader, read_files
from stream_app.documents.files import pdf as pdf_file
from stream_app.documents.files import pdf_pages, sandbox
from stream_app.errors import ReadgateError
from tests.documents.samples import FIRST, SECOND, nested_forms, pdf, warc_entry, warc_response

TWO_PAGES = f"{FIRST}\n\n\f{SECOND}"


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
    assert record.document.text == MessageReader().read(record.message).text == TWO_PAGES
    assert not caplog.text


def test_a_word_that_a_line_broke_is_joined(records):
    (record,) = records("a.pdf", pdf("The ferry leaves the is-\nland twice\na day."))
    assert record.document.text == "The ferry leaves the island twice\na day."


def text_of(records, *pages):
    (record,) = records("a.pdf", pdf(*pages))
    return record.document.text


@pytest.mark.parametrize(
    "word",
    [
        *("well-|known", "Anglo-|Saxon", "COVID-|19", "1990-|1995", "state-of-the-|art", "X-|ray"),
        *("long-|term", "co-|founder", "19th-|century", "32-|bit", "mid-|1990s", "paper-|and-ink"),
        *("infor|mation", "INFOR|MATION", "there|fore", "with|out", "Mc|Donald", "col|or"),
        *("Schwarzen|egger", "psyco|pg", "twenty-sev|enth"),
    ],
)
def test_a_hyphen_stays_only_if_the_word_has_one(records, word):
    broken = word.replace("-|", "|").replace("|", "-\n")
    text = text_of(records, f"She wrote {broken} on the board.")
    assert text == f"She wrote {word.replace('|', '')} on the board."


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("To re-sign is to re-\nsign.", "To re-sign is to re-sign."),
        ("A dataset is the data-\nset.", "A dataset is the dataset."),
        ("Both pre-\nand post-war.", "Both pre- and post-war."),
        ("Der Be-\nstand ist nicht im EU-\nMarkt.", "Der Bestand ist nicht im EU-Markt."),
        ("Die Ein-\nund Ausfuhr ist frei.", "Die Ein- und Ausfuhr ist frei."),
        ("Avez-\nvous lu le jour-\nnal du soir ?", "Avez-vous lu le journal du soir ?"),
        ("11 It is the infor-\n12 mation age.", "11 It is the infor-\n12 mation age."),
    ],
)
def test_the_document_and_its_language_decide_a_hyphen(records, printed, text):
    assert text_of(records, printed) == text


@pytest.mark.parametrize("foot", ["17", "Page 17", "Annual report\n17"])
def test_a_broken_word_does_not_fuse_with_the_foot_of_its_page(records, foot):
    text = text_of(records, f"It is the infor-\n{foot}", "mation age.")
    assert text == f"It is the infor-\n{foot}\n\n\fmation age."


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("It held 10^{9} cells.", "It held 10^9 cells."),
        ("It took 10^{-12} seconds.", "It took 10^-12 seconds."),
        ("Built in 1740^{2}, it stands.", "Built in 1740^2, it stands."),
        ("Built in 1740.^{2} It stands.", "Built in 1740.^2 It stands."),
        ("It has 2^{n} parts.", "It has 2^n parts."),
        ("So 101_{2} is five.", "So 101_2 is five."),
        ("It is H_{2}O.", "It is H2O."),
        ("On the 3^{rd}", "On the 3rd"),
        ("It cost 109.5 in\n1740\n2 times.", "It cost 109.5 in\n1740\n2 times."),
    ],
)
def test_a_raised_number_does_not_fuse_with_its_neighbour(records, printed, text):
    assert text_of(records, printed) == text


def test_a_page_break_leaves_the_score_as_it_is(records):
    text, scorer = text_of(records, FIRST, SECOND), Scorer.load()
    assert scorer.score(text).score == scorer.score(text.replace("\f", "")).score


def test_a_scan_says_that_it_has_no_text_layer(records):
    (record,) = records("a.pdf", pdf(None, None))
    assert record.document.reason == "no_text"
    assert "no text layer" in record.document.detail


def test_a_scanned_page_among_others_is_named(records, caplog):
    (record,) = records("a.pdf", pdf(FIRST, None, SECOND))
    assert record.document.text == TWO_PAGES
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


def test_a_damaged_pdf_file_is_a_dead_letter(records):
    (record,) = records("a.pdf", b"%PDF-1.7")
    assert record.document.reason == "no_text"
    assert "cut off, damaged or locked" in record.document.detail


def test_no_damage_raises():
    generator, sound = random.Random(0), pdf("It held 10^{9} cells of infor-\nmation.", None)
    kinds = set()
    for _ in range(300):
        body = bytearray(sound)
        for _ in range(4):
            body[generator.randrange(len(body))] = generator.choice(b"0 9-/<>()[]\xff")
        kinds.add(getattr(pdf_file.text_of(bytes(body), "a", MessageReader()), "reason", "text"))
    assert kinds == {"text", "no_text"}


@pytest.mark.parametrize(
    ("limit", "cause"),
    [({"cpu_seconds": 0.2}, "0.2 seconds of CPU time"), ({"megabytes": 150}, "150 MB of memory")],
)
def test_nested_forms_are_one_dead_letter(records, monkeypatch, limit, cause):
    monkeypatch.setattr(pdf_file, "_LIMITS", pdf_file._LIMITS._replace(**limit))
    bodies = pdf(FIRST), nested_forms(12), pdf(SECOND)
    content = b"".join(warc_response(body, "Content-Type: application/pdf") for body in bodies)
    before, bad, after = (record.document for record in records("a.warc", content))
    assert (before.text, bad.reason, after.text) == (FIRST, "too_large", SECOND)
    assert bad.detail == f"reading the PDF takes over {cause}"


def crashing(*_):
    yield os.abort()


def test_a_crash_is_a_dead_letter(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pdf_pages, "read", crashing)
        problem = pdf_file.text_of(pdf(FIRST), "a", MessageReader())
    assert problem.detail == "reading the PDF crashes the reader (SIGABRT)"
    assert pdf_file.text_of(pdf(FIRST), "a", MessageReader()) == FIRST


def test_a_text_past_the_limit_is_too_large():
    text = pdf_file.text_of(pdf(FIRST, SECOND), "a", MessageReader(max_bytes=300))
    assert text.reason == "too_large"


def test_each_thread_gets_its_text():
    texts = [f"Page {number}" for number in range(100)]
    with ThreadPoolExecutor(8) as pool:
        read = pool.map(lambda text: pdf_file.text_of(pdf(text), "a", MessageReader()), texts)
    assert list(read) == texts


def test_a_program_needs_no_main_guard(tmp_path):
    (tmp_path / "main.py").write_text(
        "from stream_app.documents import MessageReader\n"
        "from stream_app.documents.files.pdf import text_of\n"
        "print('Started')\n"
        f"print(text_of({pdf('Words')!r}, 'a', MessageReader()))\n"
    )
    run = subprocess.run([sys.executable, tmp_path / "main.py"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("Started\nWords\n", "")


@pytest.mark.parametrize("python", ["/no/such/python", "false"])
def test_a_machine_that_cannot_start_the_reader_makes_no_dead_letter(records, monkeypatch, python):
    monkeypatch.setattr(sandbox, "_idle", [])
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(ReadgateError, match=r"a\.warc: [^:]*start"):
        next(records("a.warc", warc_response(pdf(FIRST), "Content-Type: application/pdf")))
