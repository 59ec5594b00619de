"""A page as typed blocks, which readers make, choosing and trimming cut, and writers join."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from stream_app.pages.block import PARAGRAPH_BREAK, Block, Text, size_of
from stream_app.pages.prose import unscored

__all__ = ["KINDS", "STRUCTURED", "Block", "Metadata", "Page"]

KINDS = ("paragraph", "heading", "item", "quote", "code", "row", "caption")
# These are not prose, so they are not scored, and they stay or go whole.
STRUCTURED = ("code", "row")


class Metadata(NamedTuple):
    title: str | None = None
    author: str | None = None
    published: str | None = None  # YYYY-MM-DD


@dataclass(slots=True)
class Page:
    """What is kept of a document so far, and what has been cut."""

    source: str
    blocks: list[Block]
    cuts: list[Block] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    visible_words: int = 0
    kept_share: float = 1  # of those
    has_content: bool = True  # If not, `blocks` is all that is visible, so that it can be judged.
    is_markup: bool = False  # HTML or Markdown
    is_whole: bool = False  # plain text that has lost nothing
    is_as_ruled: bool = False  # The user's rule for the site chose the blocks.
    rule_missed: bool = False  # That rule matched nothing.

    def as_text(self) -> Text:
        return Text.whole(self.source, self.blocks) if self.is_whole else Text.join(self.blocks)

    def prose(self) -> Text:
        """What is scored. Tables, code and listings count only where no prose is beside them."""
        left_out = unscored(self.blocks, self.is_markup)
        return Text.join(self.blocks, left_out) if left_out else self.as_text()

    def without(self, prose: Text, passages: Sequence[tuple[int, int, str]]) -> "Page":
        """The page less some ranges of its prose, which are in order and each have a reason."""
        ends, pieces = [end for _, end, _ in passages], {}
        for low, high, reason in passages:
            for at in range(bisect_right(prose.ends, low), bisect_left(prose.starts, high)):
                block, start = prose.blocks[at], prose.starts[at]
                if low <= start and prose.ends[at] <= high:
                    pieces[block] = [block.with_cut(reason)]
                elif block not in pieces:
                    pieces[block] = [
                        *self._split(block, start, passages, bisect_right(ends, start))
                    ]
        kept, cuts, follows_cut = [], list(self.cuts), False
        for block in self.blocks:
            for piece in pieces.get(block, (block,)):
                if piece.cut:
                    cuts.append(piece)
                elif follows_cut:
                    kept.append(piece.with_cut(None))
                    kept[-1].gap = PARAGRAPH_BREAK
                else:
                    kept.append(piece)
                follows_cut = piece.cut is not None
        share = self.kept_share * size_of(kept) / size_of(self.blocks)
        return replace(self, blocks=kept, cuts=cuts, kept_share=share, is_whole=False)

    def _split(
        self, block: Block, start: int, passages: Sequence[tuple[int, int, str]], first: int
    ) -> Iterator[Block]:
        """A part points to the same part of the source, if that holds the block word for word."""
        size, edges = len(block.text), []
        while first < len(passages) and passages[first][0] < start + size:
            low, high, reason = passages[first]
            edges += [(max(low - start, 0), None), (min(high - start, size), reason)]
            first += 1
        is_verbatim = self.source[block.source_start : block.source_end] == block.text
        low = 0
        for high, cut in [*edges, (size, None)]:
            part = block.text[low:high]
            if cut or any(map(str.isalnum, part)):  # Bare marks beside a cut go with it.
                piece = block.with_cut(cut)
                piece.text = part.strip()
                if is_verbatim:
                    piece.source_start += high - len(part.lstrip())
                    piece.source_end = piece.source_start + len(piece.text)
                yield piece
            low = high
