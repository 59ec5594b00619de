import orjson
import pandas
import pyarrow
import pytest

from stream_app import Scorer
from stream_app.errors import ReadgateError
from stream_app.integrations.arrow import VerdictColumns
from tests.documents.samples import HTML, JUNK, MARKDOWN, PROSE, URL


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"min_coherence": 2},
        {"features": True, "coherence": True},
        {"explain": True, "salvage": True},
        {"clean": True},
    ],
    ids=str,
)
def test_the_columns_hold_whatever_the_verdict_does(settings):
    texts = ["", JUNK, PROSE]
    rows = VerdictColumns(**settings)(pyarrow.table({"text": texts})).to_pylist()
    for row, verdict in zip(rows, Scorer.load(**settings).score_batch(texts), strict=True):
        expected = {f"readgate_{name}": value for name, value in verdict.to_dict().items()}
        del expected["readgate_id"]
        assert expected.items() <= row.items()


@pytest.mark.parametrize(
    ("page", "settings"),
    [(HTML, {"clean": True}), (HTML, {"format": "auto"}), (MARKDOWN, {"format": "markdown"})],
    ids=["clean", "html", "markdown"],
)
def test_a_page_is_read_when_asked_for(page, settings):
    (row,) = VerdictColumns(**settings)(pyarrow.table({"text": [page]})).to_pylist()
    assert (row["text"], row["readgate_text"]) == (page, PROSE)


def test_by_default_a_page_is_recognised_and_gives_no_text():
    (row,) = VerdictColumns().for_texts([HTML]).to_pylist()
    assert row["readgate_score"] == Scorer.load().score(PROSE).score
    assert "readgate_text" not in row


def test_the_recognition_of_markup_can_be_turned_off():
    (row,) = VerdictColumns(format="text").for_texts([HTML]).to_pylist()
    assert row["readgate_score"] == Scorer.load().score(HTML).score


def test_a_column_of_messages_is_read_as_messages():
    message = {"html": HTML}
    values = [message, orjson.dumps(message), b"\0\0\0\0\7" + orjson.dumps(message)]
    added = VerdictColumns("value", clean=True).for_texts(values)
    assert added["readgate_text"].to_pylist() == [PROSE] * 3


def test_a_column_of_numbers_is_refused():
    with pytest.raises(TypeError, match="expected str, got int"):
        VerdictColumns().for_texts([7])


def test_missing_values_of_pandas_are_empty_texts():
    added = VerdictColumns().for_texts(pandas.Series([None, float("nan"), pandas.NA], dtype=object))
    assert added["readgate_reasons"].to_pylist() == [["empty"]] * 3


def test_a_second_pass_replaces_the_verdicts():
    first = VerdictColumns(threshold=1)(pyarrow.record_batch({"text": [PROSE]}))
    second = VerdictColumns(threshold=5)(first)
    assert second.schema == first.schema
    assert second["readgate_route"].to_pylist() == ["unreadable"]


def test_an_unknown_format_is_refused_at_once():
    with pytest.raises(ReadgateError, match="format 'pdf'"):
        VerdictColumns(format="pdf")


@pytest.mark.parametrize(
    "settings", [{"markdown": True}, {"clean": True, "explain": True}], ids=str
)
def test_a_row_gives_the_values_of_its_emitted_record(settings):
    rows = [
        {"text": HTML, "url": URL, "title": "Ferry", "metadata": {"author": "Ann Lee"}, "status": n}
        for n in (200, 404)
    ]
    added = VerdictColumns(**settings)(pyarrow.Table.from_pylist(rows))
    for name in ("title", "author", "published", "text", "reasons"):
        expected = [getattr(each, name) for each in Scorer.load(**settings).score_records(rows)]
        assert added[f"readgate_{name}"].to_pylist() == expected
    assert added.schema.field("readgate_published").type == pyarrow.string()
    assert added["readgate_reasons"].to_pylist() == [[], ["http_error"]]
