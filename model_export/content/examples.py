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
# Of those, the ones that surely are notices, to put inside other texts.
_SURE_NOTICE = re.compile(
    r"^(?=.*\b(we|our|your?|this (web)?site)\b).*(cookies|newsletter|subscribe\b"
    r"|your (inbox|browser)|ad ?block|privacy policy|(log|sign) ?in to)",
    re.IGNORECASE,
)
# WCXB has few pages behind a paywall. A language model wrote these.
_PAYWALLS = (
    "To continue reading, please subscribe or log in with your existing account.",
    "You have read all of your free articles this month. Subscribe now for full digital access.",
    "This story is available to subscribers only. Choose a plan, and cancel whenever you like.",
    "Support independent journalism by becoming a member for as little as $1 a week.",
    "Create a free account or sign in to unlock the rest of this article.",
    "It looks like you are using an ad blocker. Please turn it off or buy a subscription.",
    "Enjoying this post? Enter your email address below to receive our weekly newsletter.",
)
MADE_UP = ("whole", "framed", "spliced", "menus", "crowded")
_TEASERS = (
    "<li><a href=/><img><span><strong>{}</strong> {}</span></a></li>",
    "<li><a href=/>{} {}</a></li>",
    "<div><h3><a href=/>{}</a></h3><p>{}</p></div>",
    "<div class=article><h3><a href=/><img>{}</a></h3><p>{}</p><a href=/>3 comments</a></div>",
    "<article class=post><h2><a href=/>{}</a></h2><div><p>{}</p></div></article>",
    "<div><a href=/><img></a><p><a href=/>{} {}</a></p></div>",
)
_RECIPE = re.compile(r"\d (tbsp|tsp|cups?|teaspoons?|tablespoons?)\b")
_BOOKS = {"fiction": 100, "legal": 25, "technical": 25, "broadcast_conversation": 25}
_TEXTS_OF_A_KIND = 50
_GENRES = ("broadcast_conversation", "fiction", "legal", "newsgroup", "newswire", "technical")
_WRAPPERS = (
    *("div", "main", "article", "section", "aside", "nav", "header", "noscript", "form", "td"),
    *('div class="header"', 'div aria-hidden="true"', 'div class="sidebar"', 'div id="content"'),
)


@dataclass
class Example:
    kind: str  # a page's type, or else one of `MADE_UP`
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
            block
            for block in self.left_out()
            if 50 < len(block) < 700 and _SURE_NOTICE.search(block)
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
        if rng.random() < 0.25:
            examples.append(_only_menus(page, rng))
        if rng.random() < 0.4:
            examples.append(_alone(_section(page.gold, rng), page, rng))
    for text in _whole_texts(data, rng):
        if rng.random() < 0.15:
            examples.append(_alone(_as_verse(text, rng), rng.choice(pages), rng))
        examples += _made_from(text, rng.choice(pages), rng)
    examples += _crowded(pages, random.Random(seed))
    examples += _books(data, pages, random.Random(seed))
    return [example for example in examples if example.blocks]


def _books(data: Path, pages: list[Example], rng: random.Random) -> Iterator[Example]:
    """Texts far longer than any training page, alone and between menus."""
    for genre, count in _BOOKS.items():
        rows = read_json_lines(data / "corpora" / f"{genre}.jsonl.zst")
        lines = [line for row in rows for line in row["text"].split("\n") if line.strip()]
        for _ in range(min(count, len(lines) // 100)):
            size, donor = int(40 * 100 ** rng.random()), rng.choice(pages)
            start = rng.randrange(max(len(lines) - size, 1))
            parts = lines[start : start + size]
            menus = [block for block in donor.left_out() if len(block) < 40]
            kind, menus = ("framed", menus) if rng.random() < 0.25 else ("whole", [])
            document = _laid_out(parts, menus[:10], menus[-6:], rng)
            yield Example(kind, donor.host, document, "\n".join(parts))


def _crowded(pages: list[Example], rng: random.Random) -> Iterator[Example]:
    """Articles beside far more words of teasers, as news sites have and WCXB's blogs do not."""
    articles = [page for page in pages if page.kind == "article"]
    golds = html.escape("\n".join(page.gold for page in articles))
    lines = [line.split() for line in golds.split("\n") if len(line) > 100]
    for page in rng.sample(articles, len(articles) // 4 if lines else 0):
        source, teaser, size = page.document.text, rng.choice(_TEASERS), rng.randint(6, 24)
        teasers = "".join(
            teaser.format(" ".join(rng.choice(lines)[:size]), " ".join(rng.choice(lines)[:40]))
            for _ in range(rng.choice([10, 30, 100, 400]))
        )
        ends = [at for tag in ("</article>", "</main>", "<footer") if (at := source.rfind(tag)) > 0]
        at = rng.choice(ends or [len(source)])
        source = f"{source[:at]}<div><ul>{teasers}</ul></div>{source[at:]}"
        yield Example("crowded", page.host, _document(source, "html"), page.gold)
        if rng.random() < 0.3:
            markdown = _document(_as_markdown(source, rng), "markdown")
            yield Example("crowded", page.host, markdown, page.gold)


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
        yield from _some([row["text"] for row in read_json_lines(path)], count, rng)
    for name, count in (("ocr", 3), ("asr", 1), ("pdf", 1), ("forum", 2)):
        rows = read_json_lines(data / "crawl" / f"{name}.jsonl.zst")
        texts = [row["text"] for row in rows if row["id"] in free]
        yield from _some(texts, count * _TEXTS_OF_A_KIND, rng)
    rows = read_json_lines(data / "web" / "en.jsonl.zst")
    extracted = [row["text"] for row in rows if row["source"].startswith("fineweb")]
    extracted = [text for text in extracted if not NOTICE.search(text)]
    yield from _some(extracted, 3 * _TEXTS_OF_A_KIND, rng)
    yield from _some(list(filter(_RECIPE.search, extracted)), _TEXTS_OF_A_KIND, rng)


def _some(texts: list[str], count: int, rng: random.Random) -> list[str]:
    return [text[:8000] for text in rng.sample(texts, min(count, len(texts)))]


def _section(gold: str, rng: random.Random) -> str:
    """Some lines of a main text from a heading on, with its lists and code."""
    lines = gold.split("\n")
    start = rng.choice([at for at, line in enumerate(lines) if 0 < len(line) < 40] or [0])
    return "\n".join(lines[start : start + rng.randint(10, 40)])


def _as_verse(text: str, rng: random.Random) -> str:
    """The shape of a poem: a title, and stanzas of short lines that open with capitals."""
    lines = textwrap.wrap(text[:2000], rng.randint(25, 50))[: rng.randint(8, 32)]
    lines, size = [line[0].upper() + line[1:] for line in lines], rng.choice([4, 4, 6, 32])
    stanzas = ["\n".join(lines[at : at + size]) for at in range(0, len(lines), size)]
    return "\n\n".join([" ".join(text.split()[3:6]).title(), *stanzas])


def _alone(text: str, donor: Example, rng: random.Random) -> Example:
    form: Literal["text", "markdown"] = "text" if rng.random() < 0.8 else "markdown"
    return Example("whole", donor.host, _document(text, form), text)


def _only_menus(donor: Example, rng: random.Random) -> Example:
    menus = [block for block in donor.left_out() if len(block) < 40]
    head, foot = menus[: rng.randint(5, 40)], menus[-rng.randint(3, 20) :]
    return Example("menus", donor.host, _laid_out([], head, foot, rng), "")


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
    notices = list(_PAYWALLS) if rng.random() < 0.1 else donor.notices()
    if notices and rng.random() < 0.8:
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
