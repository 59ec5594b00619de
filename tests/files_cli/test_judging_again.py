"""An emitted record, fed back, gives what its first input would have given."""

import json
from pathlib import Path

import pyarrow.parquet
import pytest

from stream_app import Scorer
from tests.documents.samples import (
    FIRST,
    HTML,
    JUNK,
    MARKDOWN,
    PROSE,
    SECOND,
    URL,
    pdf,
    warc_response,
)
from tests.files_cli.running import readgate, verdicts, write_lines

ROW = {"url": URL, "html": HTML, "Depth": 2, "hash": 2**70}
PAGES = {"id": "job", "data": [{"markdown": MARKDOWN}, {"id": "b", "html": HTML, "status": 404}]}
INPUTS = {
    "a.jsonl": (json.dumps(ROW).encode(), []),
    "a.json": (json.dumps([ROW, PAGES]).encode(), []),
    "named.jsonl": (
        json.dumps({"p": {"x": MARKDOWN, "k": 7}}).encode(),
        ["--text-field", "p.x", "--id-field", "p.k", "--format", "markdown"],
    ),
    "a.csv": (f'Text,n\n"{FIRST}",007\n'.encode(), []),
    "a.html": (HTML.encode("cp1252"), []),
    "bare.html": (HTML.encode(), ["--format", "html"]),
    "a.md": (MARKDOWN.encode(), []),
    "a.txt": (PROSE.encode(), []),
    "a.pdf": (pdf(FIRST), []),
    "a.warc": (warc_response(HTML.encode()).replace(b"200 OK", b"404 NO"), []),
}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", INPUTS)
def test_a_rejected_document_is_judged_again(name):
    content, reading = INPUTS[name]
    Path(name).write_bytes(content)
    strict, mild = ["--clean", "--threshold", 5], ["--emit", "text", "--keep-notices"]
    first = verdicts(name, *reading, *strict, "--unreadable", "bad.jsonl")
    assert {record["verdict"]["route"] for record in first} == {"unreadable"}
    assert verdicts("bad.jsonl", *strict) == first
    again = verdicts("-", *reading, *mild, input=Path("bad.jsonl").read_bytes())
    assert again == verdicts(name, *reading, *mild)
    assert {("original" in record, record["verdict"]["route"]) for record in again} == {
        (False, "readable")
    }
    library = Scorer.load(keep_notices=True).score_records(first)
    assert [verdict.with_text() for verdict in library] == again


def test_without_emit_the_first_record_is_copied_and_not_its_old_verdict():
    write_lines(Path("in.jsonl"), [ROW])
    readgate("score", "in.jsonl", "--clean", "--threshold", 5, "--unreadable", "bad.jsonl")
    assert verdicts("bad.jsonl", "--readable", "good.jsonl") == verdicts("in.jsonl")
    assert json.loads(Path("good.jsonl").read_bytes()) == ROW


def test_rows_and_responses_keep_their_other_fields():
    row = {"text": PROSE, "N": 2**62, "tags": [{"a": 1.5}]}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), "a.parquet")
    Path("a.csv").write_bytes(INPUTS["a.csv"][0])
    dated = b"WARC-Date: 2026-04-12T09:30:00Z\r\nWARC-Type"
    Path("a.warc").write_bytes(warc_response(HTML.encode()).replace(b"WARC-Type", dated))
    printed = verdicts("a.parquet", "a.csv", "a.warc", "--emit", "text")
    assert [record["fields"] for record in printed] == [
        {"N": 2**62, "tags": [{"a": 1.5}]},
        {"n": "007"},
        {"status": 200, "warc_date": "2026-04-12T09:30:00Z"},
    ]


@pytest.mark.parametrize("markdown", [False, True])
@pytest.mark.parametrize(
    "middle",
    [
        "<p>The fare is 5*3 pence, or [x] for a file_name, as the clerk said on the pier.</p>",
        "<ol><li>Buy a ticket at the café.<li>Wait for the bell on the pier.</ol>",
        "<h2>What it costs</h2><table><tr><th>Day<th>Fare<tr><td>Monday<td>40</table>",
        "<blockquote>Nobody can reach us there, said the captain.</blockquote>",
    ],
)
def test_an_untitled_record_is_the_same_when_judged_again(middle, markdown):
    scorer = Scorer.load(clean=True, markdown=markdown)
    first = scorer.score_record({"html": f"<article><p>{FIRST}</p>{middle}<p>{SECOND}</article>"})
    again = scorer.score_record(first.with_text())
    assert (first.title, len(first.kept_blocks) > 2) == (None, True)
    assert (again.text, again.fingerprint) == (first.text, first.fingerprint)


@pytest.mark.parametrize(
    "line", ["1. Buy a ticket.", r"Copy C:\*.txt to [a] and *b.", r"Match a\.b on \\server\share."]
)
def test_plain_text_is_not_taken_for_markdown_when_judged_again(line):
    for scorer in Scorer.load(), Scorer.load(clean=True):
        first = scorer.score(f"{FIRST}\n\n{line}\n\n{SECOND}")
        assert scorer.score_record(first.with_text()).text == first.text


def test_a_record_states_that_it_is_markdown():
    scorer = Scorer.load(markdown=True)
    first = scorer.score_record({"html": f"<p>{FIRST}<h2>The bridge</h2><p>{SECOND}"}).with_text()
    assert (first["title"], first["format"]) == (None, "markdown")
    assert scorer.score_record(first).with_text() == first
    assert "## " not in Scorer.load().score_record(first).text


def test_a_readable_record_keeps_its_title_and_author():
    title, name = "Review | The ferry to the island", "García Márquez, Gabriel José"
    html = f'<meta name="citation_author" content="{name}"><h1>{title}</h1><p>{FIRST}</p>'
    for scorer in Scorer.load(), Scorer.load(markdown=True):
        again = scorer.score_record(scorer.score_record({"html": html}).with_text())
        assert (again.title, again.author) == (title, name)


def test_a_plain_text_in_the_library_comes_back_as_plain_text():
    scorer = Scorer.load(threshold=5)
    verdict = scorer.score(f"<p>{JUNK}</p>", "a")
    assert (verdict.fields, verdict.route) == ({}, "unreadable")
    assert scorer.score_record(verdict.with_text()).with_text() == verdict.with_text()
    assert Scorer.load().score(PROSE).original is None
