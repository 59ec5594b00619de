import pytest
from datasets import Dataset

from stream_app import Scorer
from stream_app.integrations.datasets import AddVerdicts
from tests.documents.samples import JUNK, PROSE


@pytest.mark.slow
def test_the_recipe_in_two_processes():
    # The first batch has no score, and the last no reason: neither shows its column's type.
    dataset = Dataset.from_dict({"text": [None, "", JUNK, PROSE, PROSE, PROSE]})
    add = AddVerdicts(explain=True)
    scored = dataset.map(
        add, batched=True, features=add.features(dataset), batch_size=2, num_proc=2
    )
    readable = scored.filter(lambda route: route == "readable", input_columns="readgate_route")
    assert list(readable["text"]) == [PROSE] * 3
    assert readable[0]["readgate_score"] == Scorer.load().score(PROSE).score
    assert (scored[0]["readgate_score"], scored[0]["readgate_reasons"]) == (None, ["empty"])
    assert scored[2]["readgate_spans"] == Scorer.load(explain=True).score(JUNK).to_dict()["spans"]


def test_another_threshold_is_not_served_from_the_cache(tmp_path):
    Dataset.from_dict({"words": [PROSE]}).save_to_disk(tmp_path)
    dataset = Dataset.load_from_disk(tmp_path)
    routes = [
        dataset.map(AddVerdicts("words", threshold=threshold), batched=True)[0]["readgate_route"]
        for threshold in (1, 5)
    ]
    assert routes == ["readable", "unreadable"]


def test_a_streaming_dataset_that_was_mapped_before():
    rows = Dataset.from_dict({"words": [None, PROSE]}).to_iterable_dataset()
    dataset = rows.map(lambda row: {"text": row["words"]})
    add = AddVerdicts(min_coherence=1)
    scored = dataset.map(add, batched=True, batch_size=1, features=add.features(dataset))
    readable = scored.filter(lambda route: route == "readable", input_columns="readgate_route")
    assert [row["readgate_coherent"] for row in readable] == [True]


@pytest.mark.parametrize("form", ["arrow", "pandas", "numpy"])
def test_a_dataset_in_another_format(form):
    dataset = Dataset.from_dict({"text": [None, PROSE]}).with_format(form)
    add = AddVerdicts()
    scored = dataset.map(add, batched=True, features=add.features(dataset)).with_format(None)
    assert [(row["text"], row["readgate_reasons"]) for row in scored] == [
        (None, ["empty"]),
        (PROSE, []),
    ]


@pytest.mark.parametrize("form", [None, "arrow", "pandas", "numpy"])
def test_a_rows_status_is_read_in_every_format(form):
    dataset = Dataset.from_dict({"text": [PROSE] * 2, "status": [200, 404]}).with_format(form)
    add = AddVerdicts()
    scored = dataset.map(add, batched=True, features=add.features(dataset)).with_format(None)
    assert list(scored["readgate_reasons"]) == [[], ["http_error"]]
