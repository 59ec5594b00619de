import json
import math

import pyarrow.parquet
import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter

from stream_app import Scorer
from stream_app.integrations.datatrove import ReadgateFilter, parquet_adapter
from tests.documents.samples import HTML, JUNK, PROSE
from tests.files_cli.running import write_lines


def run_pipeline(folder, workers, **settings):
    (folder / "in").mkdir()
    for shard in "ab":
        rows = [
            {"id": f"{shard}{n}", "text": text} for n, text in enumerate([PROSE, JUNK, "Hello"])
        ]
        write_lines(folder / "in" / f"{shard}.jsonl", rows)
    dropped, kept = (
        JsonlWriter(str(folder / name), compression=None) for name in ("dropped", "kept")
    )
    steps = [
        JsonlReader(str(folder / "in")),
        ReadgateFilter(exclusion_writer=dropped, **settings),
        kept,
    ]
    LocalPipelineExecutor(steps, tasks=2, workers=workers, logging_dir=str(folder / "logs")).run()


def written(folder):
    lines = [
        line for path in folder.glob("*.jsonl") for line in path.read_text("utf-8").splitlines()
    ]
    return {row["id"]: row["metadata"] for row in map(json.loads, lines)}


@pytest.mark.slow
def test_a_pipeline_of_two_processes_keeps_the_readable(tmp_path):
    run_pipeline(tmp_path, workers=2)
    kept, dropped = written(tmp_path / "kept"), written(tmp_path / "dropped")
    assert (sorted(kept), sorted(dropped)) == (["a0", "b0"], ["a1", "a2", "b1", "b2"])
    assert kept["a0"]["readgate_score"] == Scorer.load().score(PROSE).score
    assert dropped["b2"]["filter_reason"] == "too_short"
    assert "dropped_too_short" in (tmp_path / "logs" / "stats.json").read_text()


def test_annotating_drops_nothing_and_settings_reach_the_scorer(tmp_path):
    run_pipeline(tmp_path, workers=1, annotate_only=True, threshold=5)
    assert [row["readgate_route"] for row in written(tmp_path / "kept").values()] == [
        "unreadable"
    ] * 6


def stored(folder, step, **settings):
    """The metadata in memory and in Parquet. NaN is unequal to itself, hence JSON."""
    documents = [Document(text, str(n)) for n, text in enumerate(["Hello", PROSE, JUNK, "Hi"])]
    writer = ParquetWriter(str(folder), batch_size=1, **settings)
    assert list(writer.run(step.run(documents))) == documents
    assert math.isnan(documents[0].metadata["readgate_score"])
    rows = pyarrow.parquet.read_table(folder).to_pylist()
    return json.dumps([doc.metadata for doc in documents]), json.dumps(
        [
            {name: row.get("metadata", row)[name] for name in doc.metadata}
            for row, doc in zip(rows, documents, strict=True)
        ]
    )


@pytest.mark.parametrize("expand", [False, True])
def test_parquet_takes_a_first_document_without_a_score(tmp_path, expand):
    step = ReadgateFilter(annotate_only=True, features=True, coherence=True)
    in_memory, in_file = stored(tmp_path, step, expand_metadata=expand)
    assert in_memory == in_file


@pytest.mark.parametrize("expand", [False, True])
def test_the_adapter_gives_parquet_the_types_of_empty_lists(tmp_path, expand):
    step = ReadgateFilter(annotate_only=True, explain=True, features=True, clean=True)
    in_memory, in_file = stored(tmp_path, step, expand_metadata=expand, adapter=parquet_adapter)
    assert in_memory == in_file


def test_json_lines_have_null_for_a_missing_score(tmp_path):
    run_pipeline(tmp_path, workers=1)
    assert written(tmp_path / "dropped")["a2"]["readgate_score"] is None


def test_a_kept_page_becomes_its_text_and_a_dropped_one_stays_whole():
    page, menu = Document(HTML, "page"), Document("<nav>Home</nav>", "menu")
    assert list(ReadgateFilter(clean=True).run([page, menu])) == [page]
    assert (page.text, menu.text) == (PROSE, "<nav>Home</nav>")


def test_a_documents_metadata_is_read_as_its_record_is():
    pages = [Document(HTML, str(n), metadata={"status_code": n, "title": "T"}) for n in (200, 404)]
    assert list(ReadgateFilter(markdown=True).run(pages)) == pages[:1]
    expected = Scorer.load(markdown=True).score_record({"text": HTML, "title": "T"})
    assert (pages[0].text, pages[0].metadata["readgate_title"]) == (expected.text, expected.title)
