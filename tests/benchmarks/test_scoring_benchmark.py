"""The benchmark reaches inside the scorer, so a change there must not break it unseen."""

from benchmarks.scoring import corpus, scaling
from benchmarks.scoring.command import Bench
from benchmarks.scoring.stages import stages
from tests.files_cli.running import write_lines


def test_rows_are_selected_by_a_pattern(tmp_path):
    rows = [{"text": source, "source": source} for source in ("c4-a", "other", "c4-b")]
    assert corpus.load([write_lines(tmp_path / "a.jsonl", rows)], "source=c4-*") == ["c4-a", "c4-b"]


def test_stages_and_memory_are_reported_for_the_default_corpus(tmp_path):
    bench = Bench(corpus.load([], None)[:20], repeats=1, passes=1, folder=tmp_path)
    table = stages(bench)
    named = "Tokenise", "n-grams", "Quick features", "windows: parse", "windows: regressor"
    assert all(stage in table for stage in named)
    assert "\n| 50 |" in scaling.memory(bench, 50)
