"""Documents to their main text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from stream_app.documents import Document
from stream_app.documents.blocks.builder import MAX_BLOCKS
from stream_app.documents.blocks.reading import MAX_MARKS, read_blocks
from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import Bundle

from .model import STRICT, USUAL, BlockModel

TOO_LARGE = f"over the limit of {MAX_BLOCKS:,} blocks or {MAX_MARKS:,} Markdown marks"

_BETWEEN_PAGES = "\n\n"  # as in `Document.text`
_GROUP_CHARACTERS = 1 << 21
_SCRAP = re.compile(r"[^.!?。]{0,60}")  # a few words and no sentence

Offsets = tuple[int, int, int, int]


@dataclass(slots=True)
class PageText:
    text: str
    offsets: list[Offsets]
    source_length: int
    has_content: bool = True  # If not, `text` is all of the visible text.


@dataclass(slots=True)
class MainText:
    """Of one document. Its pages without content count only if no page has any."""

    pages: list[PageText] = field(default_factory=list)
    load: float = 0

    @property
    def is_too_large(self) -> bool:
        return self.load > 1

    @property
    def has_content(self) -> bool:
        return any(page.has_content and page.text for page in self.pages)

    def joined(self) -> tuple[str, list[Offsets]]:
        """The text, and each block's start and end in it and in the document's own text."""
        if len(self.pages) == 1:
            return self.pages[0].text, self.pages[0].offsets
        texts, offsets, here, there = [], [], 0, 0
        takes_all = not self.has_content
        for page in self.pages:
            if page.text and (page.has_content or takes_all):
                texts.append(page.text)
                offsets += [
                    (a + here, b + here, c + there, d + there) for a, b, c, d in page.offsets
                ]
                here += len(page.text) + len(_BETWEEN_PAGES)
            there += page.source_length + len(_BETWEEN_PAGES)
        return _BETWEEN_PAGES.join(texts), offsets


class ContentFinder:
    """With `clean` it also cuts plain text, and gives offsets. Threads can share it."""

    def __init__(self, bundle: Bundle | None = None, clean: bool = False) -> None:
        self._bundle, self._clean = bundle, clean

    @cached_property
    def _model(self) -> BlockModel:
        return BlockModel(self._bundle)

    def wants(self, document: Document) -> bool:
        return self._clean or document.form != "text" or bool(document.pages)

    def find(self, documents: Sequence[Document]) -> list[MainText]:
        results = [MainText() for _ in documents]
        for group in _groups(documents, results):
            pages = [page for page, _ in group]
            for (_, result), (text, load) in zip(group, self._read(pages), strict=True):
                result.pages.append(text)
                result.load += load
        return results

    def _read(self, pages: list[Document]) -> Iterator[tuple[PageText, float]]:
        blocks = read_blocks(pages)
        # Plain text may never have been a page, so it gets the benefit of the doubt.
        thresholds = [STRICT if self._clean and page.form != "text" else USUAL for page in pages]
        kept, bounds = self._model.choose(blocks, thresholds), blocks.bounds
        for number, (page, load) in enumerate(zip(pages, blocks.loads, strict=True)):
            own, length = kept[bounds[number] : bounds[number + 1]], len(page.text)
            text, offsets = blocks.joined(number, kept.view("u1"), self._clean)
            # A lone block has nothing to be told apart from, so later steps judge it.
            has_content = len(own) < 2 or bool(own.all()) or not _SCRAP.fullmatch(text)
            is_plain = page.form == "text"
            if len(own) < 2 or not has_content or (is_plain and not self._clean):
                own[:] = True
                text, offsets = blocks.joined(number, kept.view("u1"), self._clean)
            if is_plain and load > 1:
                yield PageText(page.text, [(0, length, 0, length)], length), 0
            elif is_plain and own.all():
                offsets = [(start, end, start, end) for _, _, start, end in offsets]
                yield PageText(page.text, offsets, length, has_content or not self._clean), load
            else:
                yield PageText(text, offsets, length, has_content), load


def _groups(
    documents: Sequence[Document], results: Sequence[MainText]
) -> Iterator[list[tuple[Document, MainText]]]:
    """Pages, a few at a time. Once a document proves too large, its other pages are left out."""
    group, size = [], 0
    for document, result in zip(documents, results, strict=True):
        for page in _pages(document):
            if result.is_too_large:
                break
            group.append((page, result))
            size += len(page.text) + 100
            if size >= _GROUP_CHARACTERS:
                yield group
                group, size = [], 0
    if group:
        yield group


def _pages(document: Document) -> list[Document]:
    return [page for each in document.pages for page in _pages(each)] or [document]


@cache
def _shipped() -> ContentFinder:
    return ContentFinder()


def main_text(document: Document) -> str:
    """What scoring without `--clean` would score, by the shipped block model."""
    if not _shipped().wants(document):
        return document.text
    (found,) = _shipped().find([document])
    if found.is_too_large:
        raise ReadgateError(f"a page is {TOO_LARGE}")
    return found.joined()[0]
