"""The benchmark reaches inside the scorer, so a change there must not break it unseen."""

import json
from pathlib import Path

import pytest
from xopen import xopen

from benchmarks.scoring import comparison, corpus, footprint, peer_filters, training, turns
from benchmarks.scoring.__main__ import TABLES
from benchmarks.scoring.accuracy import word_f
from benchmarks.scoring.command import Bench, watched
from benchmarks.scoring.inputs import Inputs
from benchmarks.scoring.stages import stages
from model_export.evaluation.pages import marked
from stream_app.documents.message import DEFAULT_MAX_BYTES
from tests.files_cli.running import write_lines


def test_rows_are_selected_by_a_pattern(tmp_path):
    rows = [{"text": source, "source": source} for source in ("c4-a", "other", "c4-b")]
    assert corpus.load([write_lines(tmp_path / "a.jsonl", rows)], "source=c4-*") == ["c4-a", "c4-b"]


def test_pages_that_were_trained_on_are_not_timed(tmp_path):
    files = {
        "crawl/web": [{"id": name, "text": name} for name in ("free", "rated", "unseen")],
        "web/en": [{"id": "other", "text": "copy"}],
        "mixed/mixed": [{"group": "rated"}],
    }
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir()
        with xopen(tmp_path / f"{name}.jsonl.zst", "wt", threads=0) as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    (tmp_path / "mixed/free-ids.txt").write_text("free\n")
    assert training.unseen(["free", "rated", "copy", "unseen"], tmp_path) == ["unseen"]


def test_the_peer_learns_from_all_but_the_fold_that_it_is_measured_on(tmp_path, monkeypatch):
    def classifier(rows, folder):
        return lambda text: "".join(row["text"] for row in rows)

    monkeypatch.setattr(peer_filters, "fasttext_classifier", classifier)
    # A capital is a damaged copy, and x has no fold.
    folds = {"a": 0, "A": 0, "b": 1, "B": 1, "x": None}
    rows = [{"text": text, "fold": fold, "measured": text in "ab"} for text, fold in folds.items()]
    assert peer_filters.cross_validated(rows, tmp_path) == ["bBx", "aAx"]


def test_filters_take_turns_and_a_slow_one_reads_another_part_each_round(tmp_path):
    calls = []

    def entry(name, seconds, **shape):
        def run(path):
            calls.append((name, path.read_text().count("\n")))
            return seconds

        return turns.Entry(run, turns.loads(tmp_path / name, ["aa", "bb", "cc"], **shape))

    results = turns.race({"fast": entry("fast", 1, passes=2), "slow": entry("slow", 4, parts=2)}, 2)
    assert calls[2:] == [("slow", 1), ("fast", 6), ("fast", 6), ("slow", 2)]
    assert turns.times_as_fast(results["fast"], results["slow"]) == pytest.approx([24, 12])


def test_a_billion_a_day_is_sized_from_the_rate():
    work = turns.Work(turns.Load(Path(), documents=1000, megabytes=2), seconds=1)
    table = comparison.sizing_table({("HTML", "readgate"): [work], ("HTML", "fastText"): [work]})
    assert table.splitlines()[2:] == ["| HTML | readgate | 17 | 23.1 |"]


def test_word_f_counts_repeats_and_ignores_case():
    assert word_f(["The dog, the menu", ""], ["the dog", "lost"]) == pytest.approx((2 / 3 + 0) / 2)


def test_the_largest_record_just_fits():
    assert 0 <= DEFAULT_MAX_BYTES - len(footprint.largest_record("é\n", "😀")) < 4


@pytest.mark.slow
def test_the_page_has_a_place_for_every_table(tmp_path):
    texts = corpus.load([], None)[:3]
    html = [f"<html><body><p>{text}</p>" for text in texts]
    bench = Bench(Inputs(texts, texts, texts, html, texts), rounds=1, folder=tmp_path)
    peers = dict.fromkeys(["datatrove", "fastText", "trafilatura", "Resiliparse"], 0.5)
    peers["One KenLM perplexity"] = 0.5
    tables = comparison.compare(bench, lambda *request: 1.0, peers, tmp_path)
    page = Path(__file__).parents[2] / "docs" / "performance.md"
    assert {*tables, *TABLES} <= marked(page.read_text(encoding="utf-8"))
    assert "| HTML | readgate | trafilatura |" in tables["ratios"]
    assert len(list(tmp_path.glob("*.png"))) == 2


@pytest.mark.slow
def test_stages_and_memory_are_reported_for_the_default_corpus(tmp_path):
    bench = Bench(Inputs(corpus.load([], None)[:20]), rounds=1, folder=tmp_path)
    table = stages(bench)
    named = "Tokenise", "n-grams", "Quick features", "windows: parse", "windows: regressor"
    assert all(stage in table for stage in named)
    run = watched(corpus.write(tmp_path / "a.jsonl", bench.inputs.extracted))
    assert run.first_verdict["score"]
    assert 100 < run.peak_megabytes < 400
