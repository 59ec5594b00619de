import gzip
import json
from pathlib import Path

import pytest

from stream_app import Scorer
from tests.documents.samples import FIRST, HTML, JUNK, PROSE, SECOND, URL
from tests.files_cli.running import readgate, verdicts, write_lines


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("in.jsonl"), [{"id": 1, "url": URL, "html": HTML}, {"text": JUNK}, []])


def lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def test_each_document_is_printed_with_its_main_text():
    page, junk, dead = verdicts("in.jsonl", "--emit", "text")
    assert page == {"id": 1, "url": URL, "text": PROSE, "verdict": verdicts("in.jsonl")[0]}
    assert (junk["id"], junk["url"], junk["text"]) == ("in.jsonl:2", None, JUNK)
    assert (dead["text"], dead["verdict"]["route"]) == (None, "dead_letter")


def test_a_record_of_several_pages_gives_one_for_each():
    write_lines(Path("in.jsonl"), [{"data": [{"text": FIRST}, {"text": SECOND, "id": "b"}]}])
    printed = verdicts("in.jsonl", "--emit", "text")
    assert [(page["id"], page["text"]) for page in printed] == [
        ("in.jsonl:1#1", FIRST),
        ("b", SECOND),
    ]


def test_clean_implies_text_and_the_outputs_hold_it():
    outputs = ["--readable", "good.jsonl", "--unreadable", "bad.json", "--dead-letters", "dead"]
    page, junk, _ = verdicts("in.jsonl", "--clean", *outputs)
    assert page["text"] == Scorer.load(clean=True).score_record(HTML).text == PROSE
    assert (lines("good.jsonl"), json.loads(Path("bad.json").read_bytes())) == ([page], [junk])
    assert Path("dead").read_text() == "[]\n"


def test_a_text_file_holds_the_texts_alone():
    readgate("score", "in.jsonl", "in.jsonl", "--emit", "text", "--readable", "good.txt")
    assert Path("good.txt").read_text("utf-8") == f"{PROSE}\n\n{PROSE}\n"


def test_a_folder_gets_text_for_pages_and_lines_for_the_rest():
    Path("in").mkdir()
    Path("in/a.html").write_text(HTML, "utf-8")
    Path("in/b.csv.gz").write_bytes(gzip.compress(f"text\n{FIRST}".encode()))
    readgate("score", "in", "--emit", "text", "--readable", "good/")
    assert Path("good/a.html.txt").read_text("utf-8") == f"{PROSE}\n"
    assert json.loads(gzip.decompress(Path("good/b.csv.jsonl.gz").read_bytes()))["text"] == FIRST


def test_a_table_cannot_hold_the_text():
    result = readgate("score", "in.jsonl", "--clean", "--readable", "good.csv", status=1)
    assert "cannot hold the scored text" in result.stderr


@pytest.mark.parametrize(
    ("settings", "variables", "has_text"),
    [
        ('emit = "text"', {}, False),
        ("", {"READGATE_EMIT": "text"}, False),
        ('[run]\nemit = "text"', {}, False),
        ('[score]\nemit = "text"', {}, True),
    ],
)
def test_emit_meant_for_run_does_not_reach_score(settings, variables, has_text):
    Path("a.toml").write_text(settings)
    assert ("text" in verdicts("in.jsonl", "--config", "a.toml", env=variables)[0]) == has_text
