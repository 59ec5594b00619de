import gzip
import io
import json
import sys
import tracemalloc
from itertools import islice

import pytest

from stream_app.documents import MessageReader, read_files
from stream_app.documents.files import encoding as recoding
from stream_app.errors import FileError
from tests.documents.samples import FIRST, SECOND

TEXT = f"“It’s £5,” said Zoë. {SECOND}"
ROW = json.dumps({"text": TEXT}, ensure_ascii=False)
FILES = {
    "a.jsonl": f"{ROW}\r\n",
    "a.json": f"[\r\n{ROW}\r\n]",
    "no-extension": ROW,
    "a.csv": f'id,text\r\n1,"{TEXT}"\r\n',
    "a.tsv": f"id\ttext\r\n1\t{TEXT}\r\n",
    "a.txt": TEXT,
    "a.md": TEXT,
}


def texts(records):
    return [getattr(record.document, "reason", None) or record.document.text for record in records]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
@pytest.mark.parametrize("name", FILES)
def test_what_windows_saves_needs_no_option(records, name, encoding):
    assert texts(records(name, FILES[name].encode(encoding))) == [TEXT]


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-32", "utf-8"])
@pytest.mark.parametrize("name", FILES)
def test_a_named_encoding(records, name, encoding):
    assert texts(records(name, FILES[name].encode(encoding), encoding=encoding)) == [TEXT]


def test_a_named_encoding_overrules_a_pages_own(records):
    page = '<meta charset="windows-1252"><p>Паром</p>'
    assert texts(records("a.html", page.encode("cp1251"), encoding="cp1251")) == [page]


def test_a_guess_of_windows_1252_is_announced(records, caplog):
    list(records("a.txt", TEXT.encode("cp1252")))
    assert "'a.txt' as Windows-1252" in caplog.text


def test_a_stray_byte_costs_one_row_and_garbles_no_other(records):
    content = b"text\ncaf\xe9\n" + SECOND.encode()
    assert texts(records("a.csv", content)) == ["no_text", SECOND]


def test_characters_survive_the_joins_between_reads(records):
    rows = ["😀é" * 40_001, FIRST] * 3
    content = "".join(json.dumps({"text": row}, ensure_ascii=False) + "\n" for row in rows)
    assert texts(records("a.jsonl", content.encode("utf-16"))) == rows


def test_windows_1252_that_is_valid_utf8_in_one_place(records):
    rows = [TEXT] * 5 + ["The sign said “CAFÉ”."]
    assert texts(records("a.tsv", "\n".join(["text", *rows]).encode("cp1252"))) == rows


PLAIN = ["The ferry leaves at seven. " * 40] * 600  # 650 KB


def saved(kind, rows, encoding="utf-8"):
    """A lone surrogate in a row stands for a stray byte."""
    objects = [json.dumps({"text": row}, ensure_ascii=False) for row in rows]
    content = {
        "tsv": "\n".join(["text", *rows, ""]),
        "csv": "id,text\n" + "".join(f'1,"{row}"\n' for row in rows),
        "jsonl": "\n".join([*objects, ""]),
        "json": f"[{','.join(objects)}]",
    }
    return content[kind].encode(encoding, "surrogateescape")


def stripped(rows):
    return [row.strip() for row in rows]


@pytest.fixture
def piped(monkeypatch):
    def read(content, kind):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return stripped(texts(read_files(["-"], MessageReader(), kind)))

    return read


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "json"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("late", ["It costs £5.", "A naïve plan.", "The café", TEXT])
def test_a_first_accent_may_come_late(records, kind, pack, late):
    rows = [*PLAIN, late, *PLAIN]
    read = records(f"a.{kind}", pack(saved(kind, rows, "cp1252")))
    assert stripped(texts(read)) == stripped(rows)


def test_a_tables_copy_is_marked_as_utf8_from_its_first_row(records):
    first = next(records("a.csv", saved("csv", [*PLAIN, TEXT], "cp1252")))
    assert first.source.header.line == "id,text\n".encode("utf-8-sig")


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1252", [f"The ferry costs £{n} today." for n in range(3000)]),
        ("cp1251", ["Паром отправляется из гавани дважды в день."] * 9000),
        ("shift_jis", ["フェリーは一日に二回、港から出ています。"] * 9000),
        ("cp1252", ["<meta charset=koi8-r>", TEXT]),
        ("utf-8", ["<meta charset=koi8-r>", TEXT]),
    ],
    ids=["prices", "russian", "japanese", "meta", "meta in utf-8"],
)
def test_a_tables_encoding_is_found(records, encoding, rows):
    assert texts(records("a.csv", saved("csv", rows, encoding))) == rows


@pytest.mark.parametrize(("kind", "reason"), [("csv", "no_text"), ("jsonl", "invalid_json")])
def test_a_stray_byte_garbles_no_accent_however_far_away(records, piped, kind, reason):
    content = saved(kind, ["caf\udce9 au lait", *PLAIN, TEXT])
    expected = stripped([reason, *PLAIN, TEXT])
    assert stripped(texts(records(f"a.{kind}", content))) == piped(content, kind) == expected


@pytest.mark.parametrize("settings", [{}, {"format": "text"}])
def test_a_stray_byte_costs_a_text_file_one_character(records, settings):
    content = TEXT.encode() + b" \xa9 Acme"
    assert texts(records("a.txt", content, **settings)) == [f"{TEXT} \ufffd Acme"]


@pytest.mark.parametrize(("kind", "reason"), [("csv", "no_text"), ("jsonl", "invalid_json")])
def test_a_pipe_that_cannot_be_judged_names_the_option(piped, caplog, kind, reason):
    content = saved(kind, [*PLAIN, "The café", *PLAIN], "cp1252")
    assert piped(content, kind) == stripped([*PLAIN, reason, *PLAIN])
    assert "give --encoding" in caplog.text


@pytest.mark.parametrize("rows", [["The café"], [*[TEXT] * 5, *PLAIN]], ids=["short", "accented"])
def test_a_pipe_that_shows_enough_needs_no_option(piped, rows):
    assert piped(saved("csv", rows, "cp1252"), "csv") == stripped(rows)


def test_json_lines_in_utf8_are_read_once(records, monkeypatch):
    monkeypatch.delattr(recoding, "opened")
    rows = [*PLAIN, "😀" * 70_000, TEXT]
    assert texts(records("a.jsonl", saved("jsonl", rows))) == rows


def test_a_character_that_a_long_line_is_cut_in_is_no_stray(records):
    rows = ["x" + "😀" * 200_000]
    assert texts(records("a.csv", saved("csv", rows))) == rows


def test_judging_a_large_archive_takes_little_memory(records):
    plain, accented = (gzip.compress(saved("jsonl", rows, "cp1252")) for rows in (PLAIN, [TEXT]))
    read = records("a.jsonl.gz", accented + plain * 100 + accented)
    tracemalloc.start()
    try:
        assert next(read).document.text == TEXT
        assert tracemalloc.get_traced_memory()[1] < 16 * 2**20
    finally:
        tracemalloc.stop()


def test_a_stray_byte_in_a_file_names_the_option_too(records, caplog):
    assert texts(records("a.jsonl", saved("jsonl", [TEXT, "caf\udce9"]))) == [TEXT, "invalid_json"]
    assert "give --encoding" in caplog.text


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_pipe_that_is_cut_off_gives_what_came_before(monkeypatch, kind):
    content = gzip.compress(saved(kind, [TEXT] * 300, "cp1252"))[:-8]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    records = read_files(["-"], MessageReader(), kind)
    assert texts(islice(records, 200)) == [TEXT] * 200
    with pytest.raises(FileError, match="cut off"):
        list(records)
