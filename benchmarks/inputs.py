"""The documents that are timed: what crawlers send, less all that any model may have learnt from.

The other languages are the exception: the data folder has no unseen text for some of them.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from pydoc_data.topics import topics

import click
import orjson
from readgate import Scorer

import stream_app
from model_export.data.folder import free_ids, mixed_file
from model_export.data.json_lines import read_json_lines
from stream_app.documents import read_rows
from stream_app.pages.choosing import visible_text

EXTRACTED, LONG, WHOLE, HTML = "Extracted text", "Long extracted text", "Whole-page text", "HTML"
PACKS = sorted(pack.name for pack in Path(stream_app.__file__).with_name("packs").glob("*/"))
_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 500, 2000
# Some pages are in two files under different ids, and cut to different lengths.
_OPENING = 200
_SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL | re.IGNORECASE)

Inputs = dict[str, list[str]]


def load(data: Path | None, files: Sequence[str] = ()) -> tuple[Inputs, list[str]]:
    """The documents come by their kind or language, and with the gold text of each HTML page."""
    if files and data:
        raise click.UsageError("Give either --data or FILES.")
    if files:
        values = (row.get("text") for row in read_rows(files, visible_text))
        if not (texts := [value for value in values if value and isinstance(value, str)]):
            raise click.UsageError("No document has text.")
        return {EXTRACTED: texts}, []
    if data is None:
        paragraphs = dict.fromkeys(p for topic in topics.values() for p in topic.split("\n\n"))
        return {EXTRACTED: _sample(" ".join(paragraph.split()) for paragraph in paragraphs)}, []
    web, raw, news = unseen(data, "web", "raw", "pages")
    mixed = list(read_json_lines(data / "pages/googletrends.evalonly.jsonl.zst"))[: len(news)]
    # A text in another language is set aside unscored, which would flatter the rate.
    verdicts = Scorer.load().score_batch([row["text"] for row in raw])
    inputs = {
        EXTRACTED: [row["text"] for row in web if row["source"].startswith("c4-")],
        LONG: [row["text"] for row in web if not row["source"].startswith("c4-")],
        WHOLE: [row["text"] for row, verdict in zip(raw, verdicts, strict=True) if verdict.score],
        # Some crawlers send a page without its scripts.
        HTML: [row["html"] for row in news] + [_SCRIPT.sub("", row["html"]) for row in mixed],
    }
    inputs["en"] = _sample(inputs[EXTRACTED])
    for code in PACKS:
        if (path := data / f"languages/{code}.jsonl.zst").exists():
            inputs[code] = _sample(row["text"] for row in read_json_lines(path))
    return inputs, [row["text"] for row in news] + [row["main_text"] for row in mixed]


def trainable_ids(data: Path) -> set[str]:
    return free_ids(data) | {row["group"] for row in read_json_lines(mixed_file(data))}


def unseen(data: Path, *names: str) -> list[list[dict]]:
    """Each file of the crawl gives its rows that open like no document that was learnt from."""
    trainable = trainable_ids(data)
    seen = {
        row["text"][:_OPENING]
        for path in (*data.glob("crawl/*.jsonl.zst"), *data.glob("web/*.jsonl.zst"))
        if ".evalonly." not in path.name
        for row in read_json_lines(path, with_reserved=True)
        # The block model learns from WCXB.
        if path.parent.name == "web" or row["id"] in trainable or row["source"].startswith("wcxb")
    }
    files = (
        read_json_lines(data / f"crawl/{name}.jsonl.zst", with_reserved=True) for name in names
    )
    return [[row for row in rows if row["text"][:_OPENING] not in seen] for rows in files]


def cut(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(0, len(text) - size + 1, size)]


def write(path: Path, kind: str, texts: Iterable[str]) -> Path:
    field = "html" if kind.startswith(HTML) else "text"
    with path.open("wb") as file:
        file.writelines(
            orjson.dumps({"id": n, field: text}) + b"\n" for n, text in enumerate(texts)
        )
    return path


def _sample(texts: Iterable[str]) -> list[str]:
    """The documents have one size, and come from all through the texts."""
    pieces = cut("\n".join(texts), _SAMPLE_CHARACTERS)
    return pieces[:: max(len(pieces) // _SAMPLE_DOCUMENTS, 1)][:_SAMPLE_DOCUMENTS]
