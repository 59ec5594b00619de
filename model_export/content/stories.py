"""Made-up pages: real articles with the parts that the gold sets have too few of."""

import html
import random
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from model_export.content.example import Example, made_up
from model_export.content.real_pages import RECIPES
from model_export.content.whole_texts import NOTICE, notices_of
from stream_app.documents import Document
from stream_app.pages.choosing import visible_blocks, visible_text

_FORMS = tomllib.loads(Path(__file__).with_name("stories.toml").read_text(encoding="utf-8"))
_BLANK = re.compile(r"\{(\w+)(?: (\d+) (\d+))?\}")
_ARTICLE = re.compile(r"<article\b[^<>]*>")
_SUBHEADING = re.compile(r"(</?)h[23]\b")
_ENGLISH = re.compile(r"\bthe\b.*\b(?:of|and|to)\b")
_SENTENCE_END = re.compile(r"""(?<=[.!?”"]) (?=[A-Z“"])""")
_SHORT_SENTENCE = re.compile(r"""[“"]?[A-Z][a-z ,’']{3,28}[.?!][”"]?""")

Fillers = dict[str, Callable[[], str]]


class Part(NamedTuple):
    markup: str
    is_content: bool


def stories(pages: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    articles = [
        page
        for page in pages
        if page.kind == "article" and page.set != RECIPES and len(_prose(page)) > 3
    ]
    fillers = _from_any_page(pages, articles, rng)
    for page in articles:
        story = _Story(page, fillers, rng)
        for make, share in (
            (story.retold, 1),
            (story.retold, 1),
            (story.added_to, 0.5),
            (story.swamped, 0.35),
            (story.followed, 0.15),
            (story.flattened, 0.2),
            (story.brief, 0.15),
            (story.thread, 0.15),
            (story.closed, 0.2),
        ):
            if rng.random() < share:
                yield make()


def _from_any_page(
    pages: Sequence[Example], articles: Sequence[Example], rng: random.Random
) -> Fillers:
    texts = [_prose(page) for page in articles]
    prose = [text for each in texts for text in each]
    on_notices = [text for text in prose if NOTICE.search(text)] or prose
    notices = [text for page in pages for text in notices_of(page)]
    posts = [text for page in pages if page.kind == "forum" for text in _prose(page)] or prose
    short = [
        sentence
        for text in prose
        for sentence in _SENTENCE_END.split(text)
        if _SHORT_SENTENCE.fullmatch(sentence)
    ]
    kept = [
        block
        for page in pages
        for block, share in zip(visible_blocks(page.document), page.shares, strict=True)
        if share > 0.8 and block.kind in ("code", "heading") and len(block.text) < 300
    ]
    code = [html.escape(block.text) for block in kept if block.kind == "code"]
    headings = [
        html.escape(block.text) for block in kept if block.level > 1 and block.text.isascii()
    ]
    return {
        "code": lambda: rng.choice(code or ["make"]),
        "real_heading": lambda: rng.choice(headings or ["Background"]),
        "short_sentence": lambda: rng.choice(short or ["No."]),
        "prose_about_notices": lambda: rng.choice(on_notices),
        "post": lambda: rng.choice(posts),
        "short_post": lambda: rng.choice(posts)[:240],
        "other_headline": lambda: _words(prose, 5, 13, rng),
        "other_sentence": lambda: _sentence(prose, rng),
        "other_story": lambda: "<p>".join(["", *rng.choice(texts)[: rng.randint(1, 3)]]),
        "other_article": lambda: "<p>".join(["", *rng.choice(texts)[:20]]),
        "any_notice": lambda: html.escape(rng.choice(notices or ["We use cookies."])),
        "name": lambda: _words(prose, 2, 2, rng).title(),
        "number": lambda: str(rng.randint(1, 999)),
        "day": lambda: str(rng.randint(2, 28)),
    }


class _Story:
    """The pages that can be made of one article."""

    def __init__(self, page: Example, fillers: Fillers, rng: random.Random) -> None:
        self._page, self._rng = page, rng
        self._prose = prose = _prose(page)
        menus, notices = page.menus() or ["Home"], notices_of(page) or [""]
        self._fillers = fillers | {
            "sentence": lambda: _sentence(prose, rng),
            "clause": lambda: _sentence(prose, rng).rstrip("."),
            "linked_sentence": lambda: re.sub(
                r"(\S+) ((?:\S+ ?){1,4})", r"\1 <a href=/>\2</a>", _sentence(prose, rng)
            ),
            "term": lambda: _words(prose, 1, 3, rng),
            "heading": lambda: _words(prose, 1, 7, rng),
            "headline": lambda: _words(prose, 4, 9, rng),
            "menu": lambda: html.escape(rng.choice(menus)),
            "notice": lambda: html.escape(rng.choice(notices)),
            "host": lambda: page.host,
        }

    def retold(self) -> Example:
        """A few of its paragraphs on a plain page, with some parts in them and after them."""
        rng, headline = self._rng, self._fill("{headline}")
        count = rng.choice([2, 3, 3, 4, 4, 5, 8, 14])
        body = [Part(f"<p>{text}</p>", True) for text in self._prose[:count]]
        while rng.random() < 0.45:  # A section may begin anywhere, and most often near the end.
            at = max(len(body) - rng.choice([1, 1, 2, 2, 3, 5, 9]), 1)
            body.insert(at, Part(self._fill("{subheading}"), True))
        for _ in range(rng.randint(0, 3)):
            at = rng.choice([len(body), rng.randint(1, len(body)), rng.randint(0, len(body))])
            body.insert(at, self._insertion())
        article = [
            Part(f"<h1>{headline}</h1>", True),
            *self._perhaps(0.3, "lead", is_content=True),
            *self._perhaps(0.25, "byline", "dateline", "sharing"),
            Part(self._fill("<div class='{body}'>"), False),
            *body,
            *self._perhaps(0.12, "appeal"),
            Part("</div>", False),
            *self._perhaps(0.05, "paywalled", "questions", is_content=True),
            *self._perhaps(0.12, "sequel"),
        ]
        if rng.random() < 0.2:
            article = [Part(_SUBHEADING.sub(r"\1h1", markup), kept) for markup, kept in article]
        after = self._perhaps(0.12, "next_article") or self._perhaps(0.35, "sequel")
        return self._framed(headline, article, after)

    def brief(self) -> Example:
        """A page may say only a line or two."""
        return self._framed("", self._perhaps(1, "brief", is_content=True), [])

    def thread(self) -> Example:
        """Its paragraphs as the posts of a thread."""
        headline, texts = self._fill("{question}"), cycle(self._prose)
        said = [headline]

        def say() -> str:
            text = next(texts)
            said.append(text if self._rng.random() < 0.5 else _SENTENCE_END.split(text)[0])
            return f"<p>{said[-1]}</p>"

        self._fillers["said"] = say
        page = Part(self._fill(f"<h1>{headline}</h1>{{posting 3 9}}"), False)
        return self._framed(headline, [page], [], html.unescape("\n".join(said)))

    def added_to(self) -> Example:
        """The real page, with parts between the paragraphs of its article."""
        page, source = self._page, self._page.document.text
        pieces, gold, position = [], [], 0
        for block, share in zip(visible_blocks(page.document), page.shares, strict=True):
            gold += [block.text] * int(share > 0.5)
            end = block.source_end + len("</p>")
            ends_paragraph = share > 0.8 and source[block.source_end : end] == "</p>"
            if ends_paragraph and end > position and self._rng.random() < 3 / len(self._prose):
                part = self._insertion()
                pieces += [source[position:end], part.markup]
                gold.append(_gold([part]))
                position = end
        return made_up("story", page, "".join(pieces) + source[position:], "html", "\n".join(gold))

    def swamped(self) -> Example:
        """The real page with far more words of teasers, comments or dialogs than of content."""
        source = self._page.document.text
        ends = [at for tag in ("</article>", "</main>", "<footer") if (at := source.rfind(tag)) > 0]
        at = self._rng.choice(ends or [len(source)])
        source = source[:at] + self._fill("{crowd}") + source[at:]
        return made_up("swamped", self._page, source, "html", "\n".join(self._page.content()))

    def followed(self) -> Example:
        """The real page after a scroll has loaded whole articles, marked up like its first."""
        source, opening = self._page.document.text, "<article>"
        if (at := source.rfind("</article>")) > 0 and (first := _ARTICLE.search(source)):
            at, opening = at + len("</article>"), first[0]
        elif (at := source.rfind("<footer")) < 0:
            at = len(source)
        self._fillers["opening"] = lambda: opening
        source = source[:at] + self._fill("{loaded_article 1 3}") + source[at:]
        return made_up("followed", self._page, source, "html", "\n".join(self._page.content()))

    def flattened(self) -> Example:
        """The real page as it would be on a site whose every heading is of the first rank."""
        source = _SUBHEADING.sub(r"\1h1", self._page.document.text)
        return made_up("flattened", self._page, source, "html", "\n".join(self._page.content()))

    def closed(self) -> Example:
        """Its paragraphs as a letter or minutes in plain text, which end in short lines."""
        parts = [*self._prose[: self._rng.randint(2, 6)], self._fill("{closing}")]
        text = html.unescape("\n\n".join(parts))
        return made_up("whole", self._page, text, "text", text)

    def _framed(
        self, title: str, article: list[Part], after: list[Part], gold: str = ""
    ) -> Example:
        self._fillers["article"] = lambda: "".join(part.markup for part in article)
        self._fillers["after"] = lambda: "".join(part.markup for part in after)
        source = f"<title>{title} - {self._page.host}</title>{self._fill('{page}')}"
        return made_up("story", self._page, source, "html", gold or _gold(article))

    def _insertion(self) -> Part:
        is_content = self._rng.random() < 0.8
        return Part(self._fill("{content}" if is_content else "{interruption}"), is_content)

    def _perhaps(self, chance: float, *names: str, is_content: bool = False) -> list[Part]:
        chosen = [name for name in names if self._rng.random() < chance]
        return [Part(self._fill(f"{{{name}}}"), is_content) for name in chosen]

    def _fill(self, form: str) -> str:
        def filling(blank: re.Match[str]) -> str:
            if blank[1] in self._fillers:
                return self._fillers[blank[1]]()
            chosen = self._rng.choice(_FORMS[blank[1]])
            count = self._rng.randint(int(blank[2] or 1), int(blank[3] or 1))
            return "".join(self._fill(chosen) for _ in range(count))

        return _BLANK.sub(filling, form)


def _prose(page: Example) -> list[str]:
    """The English paragraphs of its content, as markup."""
    paragraphs = [text for text in page.content() if 100 < len(text) < 900]
    return [html.escape(text, False) for text in paragraphs if _ENGLISH.search(text)]


def _sentence(paragraphs: Sequence[str], rng: random.Random) -> str:
    return max(_SENTENCE_END.split(rng.choice(paragraphs))[-2:], key=len)


def _words(paragraphs: Sequence[str], fewest: int, most: int, rng: random.Random) -> str:
    words = re.findall(r"(?<![&#])\b[A-Za-z]+\b", rng.choice(paragraphs))
    count = rng.randint(fewest, most)
    start = rng.randint(0, max(len(words) - count, 0))
    text = " ".join(words[start : start + count])
    return text[:1].upper() + text[1:]


def _gold(parts: Sequence[Part]) -> str:
    markup = "".join(part.markup for part in parts if part.is_content)
    return visible_text(Document(None, markup, form="html"))
