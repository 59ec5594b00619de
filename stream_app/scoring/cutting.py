"""Takes stretches out of a text, and keeps track of where the rest came from."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

Block = tuple[int, int, int, int]  # start and end in the text, then in its source

# A paragraph break, so that no extractor reads two sentences as neighbours that never were.
_GAP = "\n\n"


def cut_out(
    ranges: Sequence[tuple[int, int]], text: str, blocks: Sequence[Block], source: str
) -> tuple[str, list[Block]]:
    """The text without `ranges`, which are in order, and its blocks.

    Part of a block points to the same part of the source if the source holds the block word for
    word, and otherwise to the whole block.
    """
    ends = [block[1] for block in blocks]
    verbatim = [text[start:end] == source[first:last] for start, end, first, last in blocks]
    pieces: list[str] = []
    kept: list[Block] = []
    length = 0
    for start, end in _remainder(ranges, text):
        shift = length - start
        for at in range(bisect_right(ends, start), len(blocks)):
            block_start, block_end, first, last = blocks[at]
            if block_start >= end:
                break
            low, high = max(block_start, start), min(block_end, end)
            if verbatim[at]:
                first, last = first + low - block_start, first + high - block_start
            kept.append((low + shift, high + shift, first, last))
        pieces.append(text[start:end])
        length += end - start + len(_GAP)
    return _GAP.join(pieces), kept


def _remainder(ranges: Sequence[tuple[int, int]], text: str) -> Iterator[tuple[int, int]]:
    """What lies around the ranges, without white space at its ends. Bare marks are left out."""
    edges = [0, *(edge for each in ranges for edge in each), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = text[start:end]
        if any(map(str.isalnum, piece)):
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
