"""The loader of the extra ratings, and the shipped table."""

import csv

import orjson
import pytest
from xopen import xopen

from model_export.data.labelled import Passage
from model_export.data.ratings import extra_passages
from model_export.data.ratings.passages import RATINGS
from stream_app.errors import ReadgateError

HEADER = "document\tstart\tend\treadability\tcoherence\tdefects\n"
TEXT = "Menü 😀\r\nThe bridge is closed.\nLog in"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "mixed").mkdir()
    (tmp_path / "mixed" / "free-ids.txt").write_text("raw-1\nocr-1\ngone-1\n")
    (tmp_path / "crawl").mkdir()
    for name in ("asr", "forum", "ocr", "pdf", "raw", "spam", "web"):
        with xopen(tmp_path / "crawl" / f"{name}.jsonl.zst", "wb", threads=0) as file:
            file.write(orjson.dumps({"id": f"{name}-1", "source": "sample", "text": TEXT}) + b"\n")
    return tmp_path


def load(data, *rows):
    ratings = data / "ratings.tsv"
    ratings.write_text(HEADER + "".join(row.replace(" ", "\t") + "\n" for row in rows))
    return extra_passages(data, ratings)


def test_passages_are_cut_by_character_offsets(data):
    sentence, page = load(data, "ocr-1 8 29 5 3 -", "raw-1 0 36 2.5 1 boilerplate,layout")
    assert sentence == Passage("ocr-1:8", "The bridge is closed.", "ocr-1", "ocr", "sample", 5, 3)
    assert (page.text, page.genre, page.defects) == (TEXT, "whole_page", ("boilerplate", "layout"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("web-1 0 5 5 3 -", "web-1 may not be trained on"),
        ("gone-1 0 5 5 3 -", "gone-1 is rated, but is in no file"),
        ("raw-1 0 37 5 3 -", "0 to 37 of raw-1 are rated, but it has 36"),
    ],
)
def test_a_rating_that_does_not_fit_the_data_is_refused(data, row, message):
    with pytest.raises(ReadgateError, match=message):
        load(data, row)


def test_markup_counts_towards_the_offsets(data):
    page = {"id": "raw-1", "source": "sample", "text": "<!doctype html><html><p>Hello</p></html>"}
    with xopen(data / "crawl" / "raw.jsonl.zst", "wb", threads=0) as file:
        file.write(orjson.dumps(page))
    assert load(data, "raw-1 21 33 2 1 layout")[0].text == "<p>Hello</p>"


def test_a_wrong_data_folder_is_named(tmp_path):
    with pytest.raises(ReadgateError, match=r"free-ids\.txt is missing"):
        extra_passages(tmp_path)


def test_the_shipped_table_follows_the_rubric():
    tags = "boilerplate garbled grammar translation salad speech layout repetition disjointed"
    rows = list(csv.DictReader(RATINGS.read_text().splitlines(), delimiter="\t"))
    assert len({row["document"] for row in rows}) == len(rows) >= 400
    assert {float(row["readability"]) * 2 for row in rows} == set(range(2, 11))
    assert {row["coherence"] for row in rows} == {"1", "2", "3"}
    used = {tag for row in rows for tag in row["defects"].split(",")}
    assert used == {*tags.split(), "foreign", "-"}
    assert all(row["defects"] != "-" for row in rows if float(row["readability"]) < 4)
