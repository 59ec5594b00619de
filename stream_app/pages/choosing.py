"""Documents to pages that hold their content: read by rule, and chosen by the model or the user."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from stream_app.documents import Document
from stream_app.pages.block import PARAGRAPH_BREAK, Block, length_of, size_of
from stream_app.pages.blocks import MAX_BLOCKS
from stream_app.pages.boilerplate import Reason
from stream_app.pages.classifier import BlockModel, Choice
from stream_app.pages.copies import second_copies
from stream_app.pages.html.tree import MAX_NODES
from stream_app.pages.markdown import MAX_MARKS
from stream_app.pages.metadata import article_body, find_metadata
from stream_app.pages.page import Page
from stream_app.pages.reading import read_blocks
from stream_app.pages.sites import Sites
from stream_app.pages.source import Source, prepare
from stream_app.pages.words import count_words

TOO_LARGE = (
    f"over the limit of {MAX_BLOCKS:,} blocks, {MAX_NODES:,} elements, texts and attributes, "
    f"or {MAX_MARKS:,} Markdown marks"
)
# Why a block was cut. Trimming adds the names of the defects.
BOILERPLATE, SECOND_COPY = "boilerplate", "second_copy"
_REASONS = [reason.name.lower() for reason in Reason]

_GROUP_CHARACTERS = 1 << 21
_SHORTEST_ARTICLE = 300  # characters; a page that keeps fewer may hold its article in a script
_LONGEST_KICKER = 100  # characters before a headline
# These translate a page's reasons into a choice of its blocks.
_IS_SHOWN, _IS_RULED_OUT = (
    bytes(byte == reason for byte in range(256)) for reason in (Reason.SHOWN, Reason.SITE_RULE)
)

Typed = Callable[[bytes], list[Block]]  # from a choice of a page's blocks to those


@dataclass(frozen=True)
class Chooser:
    """Threads can share it. Plain text is cut only with `clean`."""

    model: BlockModel
    clean: bool = False
    lists_cuts: bool = False
    sites: Sites | None = None
    emits_text: bool = True  # even where the reader has kept no fields for a record

    def pages(self, documents: Sequence[Document]) -> list[Page | None]:
        """A page for each document, or None for one that is over a limit."""
        parts = [_single_pages(document) for document in documents]
        waiting = [self._as_read(page) for pages in parts for page in pages]
        read = (page for group in _groups(waiting) for page in self._read(waiting[group]))
        return [
            _joined(document, islice(read, len(pages))) if document.pages else _alone(next(read))
            for document, pages in zip(documents, parts, strict=True)
        ]

    def _as_read(self, page: Document) -> Document:
        """Selectors need the HTML that a crawler took its text from."""
        if self.sites and page.html and page.form != "html":
            rule = self.sites.rule_for(page.url)
            if rule and (rule.keep or rule.drop):
                return replace(page, text=page.html, form="html")
        return page

    def _read(self, documents: Sequence[Document]) -> Iterator[Page | None]:
        rules = [self.sites.rule_for(each.url) if self.sites else None for each in documents]
        sources = prepare(documents, without_furniture=self.clean)
        for source, rule in zip(sources, rules, strict=True):
            if rule and source.form == "html" and source.tree:
                rule.mark(source.tree)
        blocks = read_blocks(sources)
        choices = self.model.choose(blocks, self.clean)
        for number, (document, source) in enumerate(zip(documents, sources, strict=True)):
            if source.is_too_large or blocks.is_too_large(number):
                yield _uncut(document) if source.form == "text" else None
                continue
            rule, choice, typed = rules[number], choices[number], partial(blocks.typed, number)
            page = self._page(document.text, source, typed, choice)
            page.rule_missed = bool(rule and rule.keep) and not page.is_as_ruled
            content = page.blocks if page.has_content else []
            # The title bears on the score. The rest is of use only in a record that is emitted.
            title_only = document.fields is None and not self.emits_text
            page.metadata = find_metadata(document, source, content, title_only)
            if source.form == "html" and not page.is_as_ruled:
                dropped = typed(choice.reasons.translate(_IS_RULED_OUT)) if rule else []
                _use_article_body(page, source, dropped)
            yield page

    def _page(self, text: str, source: Source, typed: Typed, choice: Choice) -> Page:
        is_plain = source.form == "text"
        page = Page(text, source.traced(typed(choice.reasons.translate(_IS_SHOWN))))
        page.is_markup, words = not is_plain, choice.words
        page.has_content, page.is_as_ruled = choice.has_content, choice.is_as_ruled
        if self.lists_cuts:
            page.cuts = source.traced(typed(choice.reasons))
            for block, reason in zip(page.cuts, filter(None, choice.reasons), strict=True):
                block.cut = _REASONS[reason]
            page.cuts += source.furniture
        may_cut = not page.is_as_ruled and (self.clean or not is_plain)
        if may_cut and (copies := second_copies(page.blocks, is_plain)):
            words = [count for at, count in enumerate(words) if at not in copies]
            _cut_copies(page, copies)
        page.is_whole = is_plain and not source.pieces and len(page.blocks) == len(choice.reasons)
        visible = choice.visible_words + sum(count_words(each.text) for each in source.furniture)
        page.visible_words = visible
        page.kept_share = sum(words) / visible if visible else float(bool(choice.reasons))
        return page


def _groups(documents: Sequence[Document]) -> Iterator[slice]:
    """A few pages at a time, since their trees and inputs take more memory than they do."""
    first = size = 0
    for at, document in enumerate(documents, 1):
        size += len(document.text) + 100
        if size >= _GROUP_CHARACTERS or at == len(documents):
            yield slice(first, at)
            first, size = at, 0


def _uncut(document: Document) -> Page:
    text = document.text
    return Page(text, [Block("paragraph", text, 0, len(text))], is_whole=True)


def _cut_copies(page: Page, copies: set[int]) -> None:
    for at in copies:
        page.blocks[at].cut = SECOND_COPY
        if at + 1 < len(page.blocks):
            page.blocks[at + 1].gap = PARAGRAPH_BREAK
    page.cuts += [block for block in page.blocks if block.cut]
    page.blocks = [block for block in page.blocks if not block.cut]


def _alone(page: Page | None) -> Page | None:
    """An opening heading that equals the title is not repeated in the text."""
    if page is None:
        return None
    title, before = _squeezed(page.metadata.title or ""), 0
    for at, block in enumerate(page.blocks if title and len(page.blocks) > 1 else ()):
        if block.kind == "heading" and _squeezed(block.text) == title:
            del page.blocks[at]
            break
        before += length_of(block.text)
        if before > _LONGEST_KICKER or block.text.endswith((".", "!", "?", "。", "！", "？")):
            break
    return page


def _use_article_body(page: Page, source: Source, dropped: list[Block]) -> None:
    """Where a page shows no article, a script would write the one that its JSON-LD holds."""
    shown = size_of(page.blocks) if page.has_content else 0
    if shown >= _SHORTEST_ARTICLE or not (article := article_body(source)):
        return
    body, form = article
    blocks = visible_blocks(Document(None, body.text, form=form))
    # JSON-LD must not bring back what the user's rule took out.
    if dropped and _sentences(dropped) & _sentences(blocks):
        return
    if size_of(blocks) > max(2 * shown, _LONGEST_KICKER):
        page.cuts += [block.with_cut(BOILERPLATE) for block in page.blocks]
        for block in blocks:
            block.source_start, block.source_end = body.source_start, body.source_end
        page.blocks, page.has_content, page.kept_share = blocks, True, 0


def _sentences(blocks: list[Block]) -> set[str]:
    sentences = (each for block in blocks for each in re.split(r"[.!?。！？\n]", block.text))
    return {_squeezed(each) for each in sentences if count_words(each[:100]) > 3}


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def visible_blocks(document: Document) -> list[Block]:
    """All that a reader sees of a page, menus too."""
    (source,) = prepare([document])
    blocks = read_blocks([source])
    return source.traced(blocks.typed(0, b"\1" * len(blocks)))


def visible_text(document: Document) -> str:
    if document.pages:
        return PARAGRAPH_BREAK.join(map(visible_text, document.pages))
    if document.form == "text":
        return document.text
    return Page(document.text, visible_blocks(document)).as_text().text


def _single_pages(document: Document) -> list[Document]:
    return [page for each in document.pages for page in _single_pages(each)] or [document]


def _joined(document: Document, read: Iterable[Page | None]) -> Page | None:
    """The pages of one message as one. Those without content count only if none has any."""
    pages, blocks = [], 0
    for page in read:
        blocks += MAX_BLOCKS + 1 if page is None else len(page.blocks) + len(page.cuts)
        if page and blocks <= MAX_BLOCKS:
            pages.append(page)
    if blocks > MAX_BLOCKS:
        return None
    whole = Page(document.text, [], rule_missed=any(page.rule_missed for page in pages))
    whole.has_content = any(page.has_content and page.blocks for page in pages)
    whole.is_whole = all(page.is_whole for page in pages)
    kept = sum(page.kept_share * page.visible_words for page in pages if page.has_content)
    whole.kept_share = kept / max(sum(page.visible_words for page in pages), 1)
    shift = 0
    for page in pages:
        for block in page.blocks + page.cuts:
            block.source_start += shift
            block.source_end += shift
        if page.has_content or not whole.has_content:
            whole.blocks += page.blocks
        else:
            whole.cuts += [block.with_cut(BOILERPLATE) for block in page.blocks]
        whole.cuts += page.cuts
        shift += len(page.source) + len(PARAGRAPH_BREAK)
    return whole
