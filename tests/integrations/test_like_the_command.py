"""Each adapter, and the library, gives the values that the command prints for the same rows."""

import base64
import json

import pyarrow.parquet
import pytest
from click.testing import CliRunner
from datasets import Dataset
from datatrove.pipeline.readers import ParquetReader

from stream_app import Scorer
from stream_app.cli.main import main
from stream_app.integrations.arrow import VerdictColumns
from stream_app.integrations.datasets import AddVerdicts
from stream_app.integrations.datatrove import ReadgateFilter
from tests.documents.samples import HTML, JUNK, MARKDOWN, PROSE, URL, pdf

BODIES = [HTML.encode("cp1252"), pdf(PROSE), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"]
COLUMNS = {
    "text": [HTML, MARKDOWN, PROSE, JUNK],
    "article": [HTML, MARKDOWN],
    "markdown": [f"# Ferry\n\n**Note:** {PROSE}"],
    "html": [f"<b>Note:</b> {PROSE}"],
    "body": [base64.b64encode(body).decode() for body in BODIES],
    "content": BODIES,
}


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize("column", COLUMNS)
def test_a_row_gets_the_commands_verdict(tmp_path, column, clean):
    rows = [
        {column: value, "url": URL, "title": "Ferry", "status": status}
        for value in COLUMNS[column]
        for status in (200, 404)
    ]
    table = pyarrow.Table.from_pylist(rows)
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet")
    arguments = ["score", str(path), "--json", "--text-field", column, *["--clean"] * clean]
    printed = map(json.loads, CliRunner().invoke(main, arguments).stdout.splitlines())
    expected = [each.get("verdict", each) for each in printed]
    assert expected[0]["route"] == "readable"

    verdicts = Scorer.load(clean=clean).score_records(rows, text_field=column)
    add, dataset = AddVerdicts(column, clean=clean), Dataset(table)
    results = [
        [
            {f"readgate_{name}": value for name, value in each.to_dict().items()}
            for each in verdicts
        ],
        VerdictColumns(column, clean=clean)(table).to_pylist(),
        dataset.map(add, batched=True, features=add.features(dataset)).to_list(),
    ]
    if column == "text":
        step = ReadgateFilter(annotate_only=True, clean=clean)
        documents = list(step.run(ParquetReader(str(tmp_path)).run()))
        assert [each.text for each in documents] == table["text"].to_pylist()
        # Here NaN and an empty string stand for null.
        items = (each.metadata.items() for each in documents)
        results.append([{k: v for k, v in row if v == v and v != ""} for row in items])
    for result in results:
        for name in ("route", "score", "language"):
            assert [row.get(f"readgate_{name}") for row in result] == [
                each.get(name) for each in expected
            ]
