"""Training pages in each form that crawlers send, and texts that are content throughout."""

import html
import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import numpy as np
import turbohtml
from numpy.typing import NDArray
from resiliparse.extract.html2text import extract_plain_text

from model_export.content.gold import gold_shares
from model_export.data.json_lines import read_json_lines
from stream_app.documents import Document
from stream_app.documents.blocks.reading import read_blocks

# Picks notices from what the gold leaves out. The model then learns their other words.
NOTICE = re.compile(
    r"cookie|newsletter|subscri|\bsign (up|in)\b|\blog ?in\b|javascript|your browser|ad ?block"
    r"|privacy policy|all rights reserved|your inbox|your consent",
    re.IGNORECASE,
)
_TEXTS_OF_A_KIND = 50
_GENRES = ("broadcast_conversation", "fiction", "legal", "newsgroup", "newswire", "technical")
_WRAPPERS = (
    *("div", "main", "article", "section", "aside", "nav", "header", "noscript", "form", "td"),
    *('div class="header"', 'div aria-hidden="true"', 'div class="sidebar"', 'div id="content"'),
)


@dataclass
class Example:
    kind: str  # a page's type, or else "whole", "framed" or "spliced"
    host: str
    document: Document
    gold: str
    blocks: list[str] = field(init=False)
    shares: NDArray[np.float32] = field(init=False)  # of each block's words, in the gold

    def __post_init__(self) -> None:
        self.blocks = read_blocks([self.document]).texts()
        self.shares = gold_shares(self.blocks, self.gold)

    def left_out(self) -> list[str]:
        return [block for block, share in zip(self.blocks, self.shares, strict=True) if not share]

    def notices(self) -> list[str]:
        return [
            block for block in self.left_out() if NOTICE.search(block) and 50 < len(block) < 700
        ]


def read_examples(data: Path, seed: int = 0) -> list[Example]:
    rng = random.Random(seed)
    pages = [
        Example(row["page_type"], _host(row), _document(row["html"], "html"), row["main_text"])
        for row in read_json_lines(data / "pages" / "wcxb.jsonl.zst")
    ]
    examples = list(pages)
    for page in pages:
        source = page.document.text
        examples += [
            Example(
                page.kind, page.host, _document(_as_markdown(source, rng), "markdown"), page.gold
            ),
            Example(page.kind, page.host, _document(_as_text(page, rng), "text"), page.gold),
        ]
        if page.kind in ("article", "documentation", "service", "forum") and rng.random() < 0.4:
            examples += _made_from(page.gold, page, rng)
    for text in _whole_texts(data, rng):
        examples += _made_from(text, rng.choice(pages), rng)
    return [example for example in examples if example.blocks]


def _host(row: dict[str, Any]) -> str:
    return (urlsplit(row["url"] or "").hostname or row["id"]).removeprefix("www.")


def _document(text: str, form: Literal["text", "html", "markdown"]) -> Document:
    return Document(None, text, form=form)


def _as_markdown(page: str, rng: random.Random) -> str:
    markdown = turbohtml.parse(page).to_markdown()
    # Crawl4AI leaves no blank line between paragraphs.
    return re.sub(r"\n\n+", "\n", markdown) if rng.random() < 0.3 else markdown


def _as_text(page: Example, rng: random.Random) -> str:
    """As a WET file has it, or with the bullets and blank lines of other converters."""
    if rng.random() < 0.35:
        return rng.choice(["\n", "\n", "\n\n"]).join(page.blocks)
    text = extract_plain_text(
        page.document.text, list_bullets=rng.random() < 0.3, alt_texts=rng.random() < 0.2
    )
    return re.sub(r"\n\s+", "\n", text) if rng.random() < 0.3 else text


def _whole_texts(data: Path, rng: random.Random) -> Iterator[str]:
    """Poor as some of them are, none is a web page: later steps judge them."""
    free = set((data / "mixed" / "free-ids.txt").read_text().split())
    files = [data / "corpora" / f"{genre}.jsonl.zst" for genre in _GENRES]
    for path in files + sorted(data.glob("languages/??.jsonl.zst")):
        count = _TEXTS_OF_A_KIND if path in files else _TEXTS_OF_A_KIND // 4
        yield from rng.sample([row["text"][:8000] for row in read_json_lines(path)], count)
    for name, count in (("ocr", 3), ("asr", 1), ("pdf", 1), ("forum", 2)):
        rows = read_json_lines(data / "crawl" / f"{name}.jsonl.zst")
        texts = [row["text"][:8000] for row in rows if row["id"] in free]
        yield from rng.sample(texts, min(count * _TEXTS_OF_A_KIND, len(texts)))


def _made_from(text: str, donor: Example, rng: random.Random) -> Iterator[Example]:
    """The text alone, and again with a page's notices in it or a few of its menus around it."""
    parts = re.split(r"\n\s*\n", text) if "\n\n" in text else text.split("\n")
    if rng.random() < 0.3:
        parts = parts[: rng.randint(2, 6)]
    gold = "\n\n".join(parts)
    if rng.random() < 0.15:
        parts = [textwrap.fill(part, 72) for part in parts]
    yield Example("whole", donor.host, _laid_out(parts, [], [], rng), gold)

    menus = [block for block in donor.left_out() if len(block) < 40]
    head, foot = menus[: rng.randint(1, 12)], menus[-rng.randint(1, 8) :]
    if (notices := donor.notices()) and rng.random() < 0.7:
        for notice in rng.sample(notices, min(len(notices), rng.randint(1, 2))):
            parts.insert(rng.randint(0, len(parts)), notice)
        head, foot = rng.choice([(head, foot), ([], [])])
        yield Example("spliced", donor.host, _laid_out(parts, head, foot, rng), gold)
    else:
        yield Example("framed", donor.host, _laid_out(parts, head, foot, rng), gold)


def _laid_out(parts: list[str], head: list[str], foot: list[str], rng: random.Random) -> Document:
    form = rng.choice(["text", "text", "text", "markdown", "html"])
    if form == "text":
        return _document(rng.choice(["\n", "\n\n"]).join(head + parts + foot), "text")
    if form == "markdown":
        head, foot = ([f"* [{item}](/)" for item in menu] for menu in (head, foot))
        return _document("\n\n".join(head + parts + foot), "markdown")
    item = rng.choice(["<a href=/>{}</a> ", "<li><a href=/>{}</a></li>"])
    top, bottom = (
        "".join(item.format(html.escape(each)) for each in menu) for menu in (head, foot)
    )
    line = rng.choice(["<p>{}</p>", "<p>{}</p>", "<div>{}</div>", "{}<br><br>"])
    wrapper, body = rng.choice(_WRAPPERS), "".join(line.format(html.escape(part)) for part in parts)
    body = f"<{wrapper}>{body}</{wrapper.split()[0]}>"
    return _document(f"<nav>{top}</nav>{body}<footer>{bottom}</footer>", "html")
