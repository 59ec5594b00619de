"""The documents to measure on, each with the text that holds its true names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resiliparse.extract.html2text import extract_plain_text

from benchmarks.inputs import trainable_ids
from model_export.data.json_lines import read_json_lines
from stream_app.analysis.identification import identify

# spaCy's labels of names, as against dates and amounts.
NAMES = (
    *("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"),
    *("PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"),
)
_PLACES = ("GPE", "LOC", "FAC")
_HIPE_LABELS = {"hipe2020": ("PERSON", "ORG", *_PLACES), "topres19th": _PLACES}
_RUN_WORDS = 6
_EVERY_NTH_PASSAGE = 4


@dataclass(frozen=True)
class Case:
    source: str  # HTML for a page, else the text
    gold: str
    labels: tuple[str, ...] = NAMES


def unseen_sets(data: Path) -> dict[str, list[Case]]:
    """They lack every document that was, or may be, trained on."""
    trainable = trainable_ids(data)
    crawl = {
        name: list(read_json_lines(data / "crawl" / f"{name}.jsonl.zst"))
        for name in ("pages", "ocr", "asr")
    }
    trained = [row for name in ("ocr", "asr") for row in crawl[name] if row["id"] in trainable]
    seen = {run for row in trained for run in _runs(row["text"])}
    unseen = [row for row in crawl["pages"] + crawl["ocr"] if row["id"] not in trainable]
    return {
        "Mixed web pages": [
            Case(row["html"], row["main_text"])
            for row in read_json_lines(data / "pages" / "googletrends.evalonly.jsonl.zst")
        ],
        "News pages": [
            Case(row["html"], row["text"])
            for row in unseen
            if row["source"] == "aeb-page" and identify(row["text"]).code == "en"
        ],
        "OCR, BLN600": [
            Case(row["text"], row["corrected"]) for row in unseen if row["source"] == "bln600"
        ],
        "OCR, HIPE": list(_hipe(_entities(data, "hipe"), seen)),
        "Speech": list(_speech(list(_entities(data, "earnings21")), seen)),
    }


def whole_text(page: str) -> str:
    return extract_plain_text(page, list_bullets=False, alt_texts=False)


def _entities(data: Path, name: str) -> Iterator[dict[str, Any]]:
    return read_json_lines(data / "entities" / f"{name}.evalonly.jsonl.zst")


def _hipe(rows: Iterable[dict[str, Any]], seen: set[str]) -> Iterator[Case]:
    """Its gold is the tagged names as the scanner read them, so a misread one counts as true."""
    for row in rows:
        if row["source"] in _HIPE_LABELS and not _was_seen(row["text"], seen):
            names = [row["text"][start:end] for start, end, _ in row["entities"]]
            yield Case(row["text"], " | ".join(names), _HIPE_LABELS[row["source"]])


def _speech(rows: list[dict[str, Any]], seen: set[str]) -> Iterator[Case]:
    """Four recognisers heard these passages, and people's transcripts are the gold."""
    used = {row["passage"] for row in rows if _was_seen(row["text"], seen)}
    spoken = [row for row in rows if row["system"] == "reference" and row["passage"] not in used]
    gold = {row["passage"]: row["text"] for row in spoken[::_EVERY_NTH_PASSAGE]}
    for row in rows:
        if row["system"] != "reference" and row["passage"] in gold:
            yield Case(row["text"], gold[row["passage"]])


def _runs(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {" ".join(words[at : at + _RUN_WORDS]) for at in range(len(words) - _RUN_WORDS + 1)}


def _was_seen(text: str, seen: set[str]) -> bool:
    """A few shared runs of words are stock phrases; a twentieth of them is the same passage."""
    runs = _runs(text)
    return 20 * len(runs & seen) > len(runs)
