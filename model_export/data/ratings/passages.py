"""Join the ratings, which hold no text, to the documents in the data folder."""

import csv
from pathlib import Path
from typing import Any

from model_export.data.json_lines import read_json_lines
from model_export.data.labelled import Passage
from stream_app.errors import ReadgateError

RATINGS = Path(__file__).with_name("ratings.tsv")
_NO_DEFECTS = "-"
_GENRE_OF_FILE = {
    "asr.jsonl.zst": "asr",
    "forum.jsonl.zst": "forum",
    "ocr.jsonl.zst": "ocr",
    "pdf.jsonl.zst": "pdf",
    "raw.jsonl.zst": "whole_page",
    "spam.jsonl.zst": "spam",
    "web.jsonl.zst": "web",
}


def extra_passages(data: Path, ratings: Path = RATINGS) -> list[Passage]:
    """The rated passages, each in its document's group and with the mixed set's genre names."""
    with ratings.open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    wanted = {row["document"] for row in rows}
    free_ids = data / "mixed" / "free-ids.txt"
    if not free_ids.is_file():
        raise ReadgateError(f"{free_ids} is missing; is {data} the data folder?")
    if held_back := wanted - set(free_ids.read_text(encoding="utf-8").split()):
        raise ReadgateError(f"{min(held_back)} may not be trained on: it is not in {free_ids}")
    documents = {
        document["id"]: (document, genre)
        for name, genre in _GENRE_OF_FILE.items()
        for document in read_json_lines(data / "crawl" / name)
        if document["id"] in wanted
    }
    if missing := wanted - documents.keys():
        raise ReadgateError(f"{min(missing)} is rated, but is in no file of {data / 'crawl'}")
    return [_passage(row, *documents[row["document"]]) for row in rows]


def _passage(row: dict[str, str], document: dict[str, Any], genre: str) -> Passage:
    start, end, text = int(row["start"]), int(row["end"]), document["text"]
    if not 0 <= start < end <= len(text):
        raise ReadgateError(
            f"characters {start} to {end} of {document['id']} are rated, but it has {len(text)}; "
            "the data folder is not the one that was rated"
        )
    return Passage(
        id=f"{document['id']}:{start}",
        text=text[start:end],
        group=document["id"],
        genre=genre,
        source=document["source"],
        readability=float(row["readability"]),
        coherence=float(row["coherence"]),
        defects=() if row["defects"] == _NO_DEFECTS else tuple(row["defects"].split(",")),
    )
