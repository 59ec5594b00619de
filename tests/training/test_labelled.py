import json

import pytest

from model_export.data.labelled import Passage, read_passages
from stream_app.errors import ReadgateError


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_reads_every_field(tmp_path):
    row = {
        "id": 7,
        "text": "Some words.",
        "group": 0,
        "genre": "news",
        "source": "wire",
        "readability": 4,
        "coherence": 2.5,
        "defects": ["grammar"],
        "raters": {"fluency": {"expert": [4, 5]}},
        "traits": {"system": "A"},
    }
    expected = Passage(**row | {"id": "7", "group": "0", "defects": ("grammar",)})
    assert read_passages([write(tmp_path / "set.jsonl", row)]) == [expected]


def test_rows_without_a_group_stand_alone_even_across_files(tmp_path):
    row = {"id": 1, "text": "Some words.", "readability": 3}
    paths = [write(tmp_path / name, row, row) for name in ("a.evalonly.jsonl", "b.jsonl")]
    passages = read_passages(paths)
    assert len({passage.group for passage in passages}) == 4
    assert [passage.source for passage in passages] == ["a", "a", "b", "b"]


def test_fields_can_be_named(tmp_path):
    row = {"Page": {"Body": "Some words.", "site": "x"}, "Marks": {"Clarity": "2.5"}}
    (passage,) = read_passages(
        [write(tmp_path / "set.jsonl", row)],
        text_field="Page.Body",
        label_field="Marks.Clarity",
        group_field="Page.site",
    )
    assert (passage.text, passage.readability, passage.group) == ("Some words.", 2.5, "x")


def test_reads_a_spreadsheet_with_an_empty_label(tmp_path):
    path = tmp_path / "set.csv"
    path.write_text('Text,Stars,Defects\nOne text.,4.5,"grammar, salad"\n1984,,\n')
    first, second = read_passages([path], label_field="Stars", require_label=False)
    assert (first.readability, first.defects) == (4.5, ("grammar", "salad"))
    assert (second.text, second.readability) == ("1984", None)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"readability": None}, "no label in 'readability'"),
        *(
            ({"readability": label}, "'readability' is .*, expected a number from 1 to 5")
            for label in (0, 5.5, "good", "nan", True, [3])
        ),
        ({"defects": 3}, "'defects' is 3"),
        ({"raters": {"fluency": [3]}}, "'raters' is .* expected ratings by trait"),
    ],
)
def test_a_bad_row_is_named(tmp_path, fault, message):
    good = {"text": "Some words.", "readability": 3}
    with pytest.raises(ReadgateError, match=rf"set\.jsonl, row 2: {message}"):
        read_passages([write(tmp_path / "set.jsonl", good, good | fault)])


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(ReadgateError, match="holds no rows"):
        read_passages([write(tmp_path / "set.jsonl")])


def test_a_named_encoding_is_used(tmp_path):
    (tmp_path / "rated.csv").write_text("text,readability\nЖил старик.,4\n", encoding="koi8-r")
    assert read_passages([tmp_path / "rated.csv"], encoding="koi8-r")[0].text == "Жил старик."
