import json
import math
from functools import partial

import pyarrow.parquet
import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter

from stream_app import Scorer
from stream_app.documents.decoding import PACKED
from stream_app.integrations.datatrove import ReadgateFilter
from tests.documents.samples import HTML, JUNK, PROSE
from tests.files_cli.running import write_lines


def run_pipeline(folder, workers, writer=JsonlWriter, **settings):
    (folder / "in").mkdir()
    for shard in "ab":
        rows = [
            {"id": f"{shard}{n}", "text": text} for n, text in enumerate([PROSE, JUNK, "Hello"])
        ]
        write_lines(folder / "in" / f"{shard}.jsonl", rows)
    dropped, kept = (writer(str(folder / name), compression=None) for name in ("dropped", "kept"))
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


def stored(folder, documents):
    """This gives the metadata in memory and in Parquet. NaN is unequal to itself, hence JSON."""
    rows = pyarrow.parquet.read_table(folder).to_pylist()
    in_file = [
        {name: row.get("metadata", row)[name] for name in doc.metadata}
        for row, doc in zip(rows, documents, strict=True)
    ]
    return json.dumps([doc.metadata for doc in documents]), json.dumps(in_file)


@pytest.mark.parametrize("expand", [False, True])
@pytest.mark.parametrize("annotate_only", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        (),
        ("clean",),
        ("salvage", "explain"),
        ("markdown", "clean", "explain", "features", "coherence"),
    ],
    ids=str,
)
def test_plain_parquet_writers_take_any_documents(tmp_path, expand, annotate_only, options):
    titled = f"<html><title>Ferry</title><p>{PROSE}<h2>The bridge</h2><p>{PROSE}<nav>Home</nav>"
    texts = [
        "Hello",
        PROSE,
        JUNK,
        titled,
        " ",
        f"{PROSE}\n\n{PROSE}\n\n{JUNK}",
        PACKED + "AAAA" * 9,
    ]
    documents = [Document(text, str(n)) for n, text in enumerate(texts)]
    kept, dropped = (
        ParquetWriter(str(tmp_path / name), batch_size=1, expand_metadata=expand) for name in "kd"
    )
    settings = dict.fromkeys(options, True) | {"annotate_only": annotate_only}
    passed = list(kept.run(ReadgateFilter(exclusion_writer=dropped, **settings).run(documents)))
    in_memory, in_file = stored(tmp_path / "k", passed)
    assert in_memory == in_file
    if annotate_only:
        assert passed == documents
        assert math.isnan(documents[0].metadata["readgate_score"])
    else:
        in_memory, in_file = stored(tmp_path / "d", [doc for doc in documents if doc not in passed])
        assert in_memory == in_file
        assert documents[0].metadata["readgate_score"] is None


def test_a_kept_document_without_spans_has_one_that_covers_nothing():
    (doc,) = ReadgateFilter(explain=True).run([Document(PROSE, "a")])
    assert not doc.metadata["readgate_spans"]
    assert doc.metadata["readgate_spans"] == [{"start": 0, "end": 0, "reason": ""}]
    assert type(doc.metadata["readgate_rating"]) is int


@pytest.mark.slow
def test_a_parquet_exclusion_writer_keeps_its_types_in_other_processes(tmp_path):
    run_pipeline(tmp_path, workers=2, writer=partial(ParquetWriter, batch_size=1), clean=True)
    rows = pyarrow.parquet.read_table(tmp_path / "dropped").to_pylist()
    assert {row["id"] for row in rows if row["metadata"]["readgate_score"] is None} >= {"a2", "b2"}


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
