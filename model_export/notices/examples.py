"""Notices, and the texts that must not be taken for them. docs/data.md describes the labels."""

import csv
import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

from model_export.data.folder import free_ids
from model_export.data.json_lines import read_json_lines
from stream_app.errors import ReadgateError
from stream_app.features.notice_words import FULL_SENTENCE, LONGEST_TEXT

LABELS = Path(__file__).with_name("labels.tsv")
# A language model wrote these, to cover kinds and languages of which the data has few examples.
# They are learnt from, and no figure counts them.
WRITTEN = Path(__file__).with_name("written.tsv")

FILES = (
    *("web/en", "web/other", "web/whole-pages", "crawl/raw", "crawl/web"),
    *("languages/turku", "pages/wcxb"),
)
LANGUAGES = ("de", "es", "fr", "it", "nl", "pl", "pt", "ru")
_RECORDS_A_LANGUAGE = 600
_TAG = re.compile(r"<[^>]*>")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SHORT_SENTENCE = re.compile(r"\. (\w[\w ,']{12,45}\.)(?= )")
# Beside a notice, this much of a text is worth an extractor's time.
_WORDS_OF_CONTENT = 30


class Example(NamedTuple):
    text: str
    is_notice: bool
    kind: str  # document, block (a part of a page), written, unlabelled or composed
    host: str
    is_translated: bool = False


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
            Example(record["text"], False, "unlabelled", record["group"])
            for record in records[:: len(records) // _RECORDS_A_LANGUAGE + 1]
        ]
    examples += written_examples()
    # Some pages are in the data twice.
    return list({each.text: each for each in examples}.values())


def written_examples() -> Iterator[Example]:
    for row in _rows(WRITTEN):
        text = row["text"].replace(" ¶ ", "\n")
        yield Example(text, row["notice"] == "y", "written", text, row["language"] != "en")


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
            yield Example(text, label["notice"] == "y", "document" if is_whole else "block", host)
    if not is_labelled:
        text = document.get("main_text") or document.get("text") or ""
        yield Example(text[: LONGEST_TEXT + 1], False, "unlabelled", host)


def excerpt(text: str, words: int, rng: Random) -> str:
    """Whole sentences of at least so many words, from a paragraph; empty if there are none."""
    paragraphs = [line for line in text.split("\n") if len(line) > 200]
    sentences = _SENTENCE_END.split(rng.choice(paragraphs)) if paragraphs else []
    first = rng.randrange(len(sentences) // 2 + 1)
    for end in range(first + 1, len(sentences) + 1):
        if len((found := " ".join(sentences[first:end])).split()) >= words:
            return found
    return ""


def composed(examples: Sequence[Example], rng: Random) -> Iterator[Example]:
    """Notices as pages hold them, among menus or beside a text, and very short ordinary texts."""
    notices = [each.text for each in examples if each.is_notice]
    ordinary = [each.text for each in examples if each.kind == "unlabelled"]
    near = [each.text for each in examples if not each.is_notice and each.kind != "unlabelled"]
    lines = [line for text in ordinary for line in text.split("\n")[:10]]
    menu = [line for line in lines if 0 < len(line.split()) < FULL_SENTENCE] or [""]

    def page(*parts: str) -> str:
        above, below = (rng.choices(menu, k=rng.choice((0, 0, 1, 2, 6))) for _ in range(2))
        return "\n".join([*above, *rng.sample(parts, len(parts)), *below])

    for notice in notices * 3:
        more = rng.choices(notices, k=rng.choice((0, 0, 1, 2)))
        yield Example(page(notice, *more), True, "composed", "")
        words = rng.randint(_WORDS_OF_CONTENT, 3 * _WORDS_OF_CONTENT)
        if content := excerpt(rng.choice(ordinary), words, rng):
            yield Example(page(notice, content), False, "composed", "")
    for text in near * 3:
        yield Example(page(text, *rng.choices(near, k=rng.randrange(2))), False, "composed", "")
    for text in ordinary:
        if short := excerpt(text, rng.randint(FULL_SENTENCE, _WORDS_OF_CONTENT), rng):
            yield Example(short, False, "composed", "")
        for sentence in _SHORT_SENTENCE.findall(text)[:2]:
            yield Example(sentence, False, "composed", "")
