"""Notices, and the texts that must not be taken for them. See docs/research/data.md."""

import csv
import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from model_export.data.folder import free_ids
from model_export.data.json_lines import read_json_lines
from stream_app.analysis.identification import identify
from stream_app.errors import ReadgateError
from stream_app.features.notice_words import LONGEST_TEXT

LABELS = Path(__file__).with_name("labels.tsv")
# A language model wrote these, to cover kinds and languages of which the data has few examples.
WRITTEN = Path(__file__).with_name("written.tsv")

FILES = (
    *("web/en", "web/other", "web/whole-pages", "crawl/raw", "crawl/web"),
    *("languages/turku", "languages/cjk-web"),
    *("pages/wcxb", "pages/more", "pages/recipes", "pages/unlabelled"),
)
LANGUAGES = ("de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh")
_RECORDS_A_LANGUAGE = 600
_TAG = re.compile(r"<[^>]*>")
_PARAGRAPH = re.compile(r"<p\b[^>]*>([^<]{100,})</p>")


class Example(NamedTuple):
    text: str
    is_notice: bool
    kind: str  # document (a whole notice), block (any other label), written or unlabelled
    host: str
    language: str | None


def read_examples(data: Path) -> list[Example]:
    """Documents without a label count as ordinary: the likely notices among them were read."""
    labels: dict[str, list[dict[str, str]]] = {}
    for row in _rows(LABELS):
        labels.setdefault(row["document"], []).append(row)
    free = free_ids(data)
    examples: list[Example] = []
    for name in FILES:
        for document in read_json_lines(data / f"{name}.jsonl.zst"):
            if not name.startswith("crawl/") or document["id"] in free:
                examples += _of_document(document, labels.pop(document["id"], []))
    if labels:
        raise ReadgateError(f"{min(labels)} is labelled, but is no free document of {data}")
    for language in LANGUAGES:
        records = list(read_json_lines(data / "languages" / f"{language}.jsonl.zst"))
        examples += [
            Example(record["text"], False, "unlabelled", record["group"], language)
            for record in records[:: len(records) // _RECORDS_A_LANGUAGE + 1]
        ]
    examples += written_examples()
    # Some pages are in the data twice.
    return list({each.text: each for each in examples if each.text}.values())


def written_examples() -> Iterator[Example]:
    for row in _rows(WRITTEN):
        text = row["text"].replace(" ¶ ", "\n")
        yield Example(text, row["notice"] == "y", "written", text, row["language"])


def _rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _of_document(document: dict[str, str], labels: list[dict[str, str]]) -> Iterator[Example]:
    host = (urlsplit(document.get("url") or "").hostname or document["id"]).removeprefix("www.")
    source = document.get("html") or document["text"]
    is_labelled = False
    for label in labels:
        start, end = int(label["start"]), int(label["end"])
        text, is_whole = source[start:end], end - start == len(source)
        is_labelled |= is_whole
        if "html" in document:
            text = " ".join(html.unescape(_TAG.sub(" ", text)).split())
        if label["notice"] != "?":
            is_notice = label["notice"] == "y"
            kind = "document" if is_whole and is_notice else "block"
            yield Example(text, is_notice, kind, host, identify(text).code)
    if not is_labelled:
        text = document.get("main_text") or document.get("text") or ""
        # A page without gold is known by its plain paragraphs.
        text = (text or html.unescape("\n".join(_PARAGRAPH.findall(source))))[: LONGEST_TEXT + 1]
        yield Example(text, False, "unlabelled", host, identify(text).code)
