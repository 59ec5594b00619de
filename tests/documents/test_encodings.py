import json

import pytest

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
