import gzip
import json
from dataclasses import replace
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
    assert list(page) == ["id", "url", "title", "author", "published", "text", "fields", "verdict"]
    assert (page["id"], page["url"], page["text"], page["fields"]) == (1, URL, PROSE, {})
    assert page["verdict"] == verdicts("in.jsonl")[0]
    assert (junk["id"], junk["url"], junk["text"]) == ("in.jsonl:2", None, JUNK)
    assert (dead["text"], dead["verdict"]["route"]) == (None, "dead_letter")


def test_a_record_of_several_pages_gives_one_for_each():
    write_lines(Path("in.jsonl"), [{"data": [{"text": FIRST}, {"text": SECOND, "id": "b"}]}])
    printed = verdicts("in.jsonl", "--emit", "text")
    assert [(page["id"], page["text"]) for page in printed] == [
        ("in.jsonl:1#1", FIRST),
        ("b", SECOND),
    ]


def test_a_page_without_text_is_a_dead_letter_beside_the_others():
    failed = {"url": URL, "error": "timed out"}
    write_lines(Path("in.jsonl"), [{"type": "crawl", "data": [failed, {"text": FIRST}]}])
    printed = verdicts("in.jsonl", "--emit", "text", "--dead-letters", "dead.jsonl")
    assert [(page["id"], page["verdict"]["reasons"] == ["no_text"]) for page in printed] == [
        ("in.jsonl:1#1", True),
        ("in.jsonl:1#2", False),
    ]
    letter = {"type": "crawl", "data": [failed], "part": [1, 2]}
    assert json.loads(Path("dead.jsonl").read_text()) == letter


def test_clean_implies_text_and_the_outputs_hold_it():
    outputs = ["--readable", "good.jsonl", "--unreadable", "bad.json", "--dead-letters", "dead"]
    page, junk, _ = verdicts("in.jsonl", "--clean", *outputs)
    assert page["text"] == Scorer.load(clean=True).score_record(HTML).text == PROSE
    assert (lines("good.jsonl"), json.loads(Path("bad.json").read_bytes())) == ([page], [junk])
    assert Path("dead").read_text() == "[]\n"


def test_a_text_file_holds_the_titles_and_texts_alone():
    readgate("score", "in.jsonl", "in.jsonl", "--emit", "text", "--readable", "good.txt")
    assert Path("good.txt").read_text("utf-8") == f"Ferry\n\n{PROSE}\n\nFerry\n\n{PROSE}\n"


def test_a_folder_gets_text_for_pages_and_lines_for_the_rest():
    Path("in").mkdir()
    Path("in/a.html").write_text(HTML, "utf-8")
    Path("in/b.csv.gz").write_bytes(gzip.compress(f"text\n{FIRST}".encode()))
    readgate("score", "in", "--emit", "text", "--readable", "good/")
    assert Path("good/a.html.txt").read_text("utf-8") == f"Ferry\n\n{PROSE}\n"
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


def set_on_each_verdict(monkeypatch, **values):
    score = Scorer.score_documents

    def score_and_set(*arguments):
        return [replace(verdict, **values) for verdict in score(*arguments)]

    monkeypatch.setattr(Scorer, "score_documents", score_and_set)


@pytest.mark.parametrize(
    ("text", "flag", "added"),
    [
        ("It leaves twice a day.", "--clean", True),
        ("The ferry leaves twice a day.", "--clean", True),
        ("The ferryman\nIt leaves.", "--clean", True),
        ("THE\nFERRY\n\nIt leaves.", "--clean", False),
        ("The ferry It leaves.", "--clean", False),
        ("# The ferry\n\nIt leaves.", "--markdown", False),
    ],
)
def test_a_text_file_opens_with_the_title_once(monkeypatch, text, flag, added):
    write_lines(Path("in.jsonl"), [{"text": PROSE}])
    set_on_each_verdict(monkeypatch, title="The ferry", text=text)
    readgate("score", "in.jsonl", flag, "--readable", "good.txt")
    assert Path("good.txt").read_text("utf-8") == "The ferry\n\n" * added + f"{text}\n"


def test_markdown_implies_text_and_is_written_as_md():
    Path("a.html").write_text(HTML, "utf-8")
    (page,) = verdicts("a.html", "--markdown", "--readable", "good/")
    readgate("score", "a.html", "--markdown", "--readable", "all.md")
    written = {Path(name).read_text("utf-8") for name in ("good/a.html.md", "all.md")}
    assert written == {page["text"] + "\n"}
    refusal = readgate("score", "a.html", "--clean", "--readable", "all.md", status=1)
    assert "--markdown" in refusal.stderr


def test_missed_site_rules_are_counted_in_a_warning(monkeypatch):
    assert "keep" not in readgate("score", "in.jsonl").stderr
    set_on_each_verdict(monkeypatch, site_rule_missed=True)
    assert "on 3 page(s) a `keep` rule" in readgate("score", "in.jsonl").stderr
