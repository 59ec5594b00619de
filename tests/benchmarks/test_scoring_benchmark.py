"""The benchmark reaches inside the scorer, so a change there must not break it unseen."""

import json

from xopen import xopen

from benchmarks.scoring import corpus, peer_filters, scaling, training
from benchmarks.scoring.command import Bench
from benchmarks.scoring.stages import stages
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


def test_stages_and_memory_are_reported_for_the_default_corpus(tmp_path):
    bench = Bench(corpus.load([], None)[:20], repeats=1, passes=1, folder=tmp_path)
    table = stages(bench)
    named = "Tokenise", "n-grams", "Quick features", "windows: parse", "windows: regressor"
    assert all(stage in table for stage in named)
    assert "\n| 50 |" in scaling.memory(bench, 50)
