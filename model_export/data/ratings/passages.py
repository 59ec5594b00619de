"""Joins a table of ratings to the documents in the data folder. See docs/research/data.md."""

import csv
from pathlib import Path
from typing import Any

from model_export.data.folder import free_ids
from model_export.data.json_lines import read_json_lines, reserved_ids
from model_export.data.labelled import Passage
from stream_app.errors import ReadgateError

MIXED_TABLE = Path(__file__).with_name("mixed.tsv")
EXTRA_TABLE = Path(__file__).with_name("extra.tsv")
WEB_TABLE = Path(__file__).with_name("web.tsv")

_NO_DEFECTS = "-"
_COLUMNS = ("document", "start", "end", "readability", "coherence", "defects")
# The files that hold rated documents, with the mixed set's name for their genre.
_GENRE_OF_FILE = {
    "crawl/asr": "asr",
    "crawl/forum": "forum",
    "crawl/ocr": "ocr",
    "crawl/pdf": "pdf",
    "crawl/raw": "whole_page",
    "crawl/spam": "spam",
    "crawl/web": "web",
    "crawl/pages": "web",
    "web/whole-pages": "whole_page",
    "web/en": "web",
}


def extra_passages(data: Path) -> list[Passage]:
    return read_ratings(data, EXTRA_TABLE)


def read_ratings(data: Path, table: Path) -> list[Passage]:
    """The passages of the rows that have offsets, each in its document's group.

    `traits` holds the document's `url` and the table's further columns. Of data/crawl, only the
    mixed set may rate a document that is not among the free ids.
    """
    reserved = reserved_ids(data)
    rows = [row for row in _read_table(table) if row["start"] and row["document"] not in reserved]
    free = None if table == MIXED_TABLE else free_ids(data)
    wanted, documents = {row["document"] for row in rows}, {}
    for name, genre in _GENRE_OF_FILE.items():
        if not wanted:
            break
        rated = [row for row in read_json_lines(data / f"{name}.jsonl.zst") if row["id"] in wanted]
        for document in rated:
            if free is not None and name.startswith("crawl/") and document["id"] not in free:
                raise ReadgateError(f"{document['id']} may not be trained on: it is not a free id")
            documents[document["id"]] = document, genre
        wanted -= documents.keys()
    if wanted:
        raise ReadgateError(f"{min(wanted)} is rated, but is in no file of {data}")
    return [_passage(row, *documents[row["document"]]) for row in rows]


def _read_table(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        if missing := [name for name in _COLUMNS if name not in (rows.fieldnames or ())]:
            raise ReadgateError(f"{table} lacks the column {missing[0]!r}")
        return list(rows)


def _passage(row: dict[str, str], document: dict[str, Any], genre: str) -> Passage:
    start, end, text = int(row["start"]), int(row["end"]), document["text"]
    if not 0 <= start < end <= len(text):
        raise ReadgateError(
            f"characters {start} to {end} of {document['id']} are rated, but it has {len(text)}; "
            "the data folder is not the one that was rated"
        )
    further = {name: value for name, value in row.items() if name not in _COLUMNS}
    return Passage(
        id=f"{document['id']}:{start}",
        text=text[start:end],
        group=document["id"],
        genre=genre,
        source=document["source"],
        readability=float(row["readability"]),
        coherence=float(row["coherence"]),
        defects=() if row["defects"] == _NO_DEFECTS else tuple(row["defects"].split(",")),
        traits={"url": document.get("url"), **further},
    )
