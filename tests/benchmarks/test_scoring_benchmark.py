"""The benchmark reaches inside the scorer, so a change there must not break it unseen."""

import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from xopen import xopen

from benchmarks import inputs, peers
from benchmarks.scoring import __main__ as command
from benchmarks.scoring import ratings, results
from benchmarks.scoring.footprint import watched
from benchmarks.scoring.turns import Entry, Filter, Rate, race, times_as_fast
from benchmarks.tables import DOCS
from benchmarks.words import word_f
from model_export.evaluation.pages import marked
from stream_app.documents.message import DEFAULT_MAX_BYTES
from tests.fuzz.limits import largest_record


def test_pages_that_were_trained_on_are_not_timed(tmp_path):
    files = {
        "crawl/web": [
            {"id": name, "text": name, "source": name}
            for name in ("free", "rated", "copy", "wcxb", "unseen")
        ],
        "web/en": [{"id": "other", "text": "copy"}],
        "mixed/mixed": [{"group": "rated"}],
    }
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir()
        with xopen(tmp_path / f"{name}.jsonl.zst", "wt", threads=0) as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    (tmp_path / "mixed/free-ids.txt").write_text("free\n")
    assert [row["id"] for row in inputs.unseen(tmp_path, "web")[0]] == ["unseen"]


def test_the_peer_learns_from_all_but_the_fold_that_it_is_measured_on(tmp_path):
    learnt = []

    def ask(task, first, second):
        if task == "train_fasttext":
            learnt.append("".join(row["text"] for row in first))
        return task == "apply" and [learnt[-1] for _ in second]

    # A capital is a damaged copy, and x has no fold.
    folds = {"b": 1, "B": 1, "a": 0, "A": 0, "x": None}
    rows = [{"text": text, "fold": fold, "measured": text in "ab"} for text, fold in folds.items()]
    assert ratings.cross_validated(SimpleNamespace(ask=ask), rows, tmp_path) == ["aAx", "bBx"]


def test_filters_take_turns_and_a_slow_one_reads_another_part_each_round(tmp_path):
    calls = []

    def timed(name, seconds, *turn):
        return Filter(
            lambda path: calls.append((name, path.read_text().count("\n"))) or seconds, *turn
        )

    filters = {"fast": timed("fast", 1, 2), "slow": timed("slow", 4, 1, 2)}
    entries = [Entry("text", name) for name in filters]
    rates = race(entries, {"text": ["aa", "bb", "cc"]}, filters, 2, tmp_path / "a.jsonl")
    assert calls[2:] == [("slow", 1), ("fast", 6), ("fast", 6), ("slow", 2)]
    assert times_as_fast(*rates.values()) == pytest.approx([24, 12])


def test_a_billion_a_day_is_sized_from_the_rate():
    rates = {Entry("HTML", name): [Rate(1000, 0, 2)] for name in ("readgate --clean", "fastText")}
    rows = results.sizing_table(rates).splitlines()[2:]
    assert rows == ["| HTML | readgate --clean | 2.00 | 1,000 | 17 |"]


def test_word_f_counts_repeats_and_ignores_case():
    assert word_f("The dog, the menu", "the dog") == pytest.approx(2 / 3)
    assert word_f("", "lost") == 0


def test_the_largest_record_just_fits():
    assert 0 <= DEFAULT_MAX_BYTES - len(largest_record("é\n", "😀")) < 4


@pytest.mark.slow
def test_the_docs_have_a_mark_for_every_table(tmp_path, monkeypatch):
    texts = inputs.load(None)[0][inputs.EXTRACTED][:3]
    documents = dict.fromkeys([inputs.EXTRACTED, inputs.LONG, inputs.WHOLE, "en", "de"], texts)
    documents[inputs.HTML] = [f"<html><body><p>{text}</p>" for text in texts]
    stand_in = SimpleNamespace(ask=lambda *_: 1.0, apply=lambda *_: texts)
    correlations = dict.fromkeys(["datatrove", "fastText", "KenLM"], 0.5)
    tables = {}
    monkeypatch.setattr(inputs, "load", lambda *_: (documents, texts))
    monkeypatch.setattr(peers, "filters", lambda: stand_in)
    monkeypatch.setattr(ratings, "correlations", lambda *_: correlations)
    monkeypatch.setattr(command, "show", lambda shown, _: tables.update(shown))
    (page := tmp_path / "page.md").touch()
    arguments = ["--data", str(tmp_path), "--rounds", "1", "--page", str(page)]
    CliRunner().invoke(command.main, arguments, catch_exceptions=False)
    pages = (DOCS / "performance.md", DOCS / "research/benchmark.md")
    marks = marked("".join(each.read_text("utf-8") for each in pages))
    assert {*tables, "kafka", "backlogs"} == marks
    assert "| HTML | readgate --clean | trafilatura |" in tables["peers"]
    assert len(list(tmp_path.glob("images/*.png"))) == 2


@pytest.mark.slow
def test_memory_is_reported_for_the_default_corpus(tmp_path):
    texts = inputs.load(None)[0][inputs.EXTRACTED][:20]
    _, peak, verdict = watched(inputs.write(tmp_path / "a.jsonl", inputs.EXTRACTED, texts))
    assert verdict["score"]
    assert 100 < peak < 400
