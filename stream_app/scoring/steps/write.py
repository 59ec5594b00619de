"""Writes out what is kept of each page, and moves the verdict's spans into that text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter

from stream_app.pages.block import Text
from stream_app.pages.fingerprint import fingerprint
from stream_app.pages.metadata import stated_metadata
from stream_app.pages.page import Page
from stream_app.pages.writing import Markdown
from stream_app.scoring.options import Options
from stream_app.scoring.verdict import CutBlock, KeptBlock, Span, Verdict

from .step import Batch, Step

_DECIMALS = 3


class Write(Step):
    def __init__(self, options: Options) -> None:
        self._options = options
        self.fields = ["kept_blocks", "fingerprint", "kept_share"] * options.clean
        self.fields += ["cut_blocks"] * (options.clean and options.explain)

    def run(self, batch: Batch) -> None:
        batch.release()
        for index, spans in batch.doubts.items():
            batch.verdicts[index].doubtful_spans = spans.tolist()
        for index, document in enumerate(batch.documents):
            # Only a reader that keeps the fields has a record to fill.
            if document.fields is not None and index not in batch.pages:
                verdict = batch.verdicts[index]
                verdict.title, verdict.author, verdict.published = stated_metadata(document)
        for index, (page, prose) in batch.pages.items():
            if not batch.unfinished[index]:
                self._write(batch.verdicts[index], page, prose)

    def _write(self, verdict: Verdict, page: Page, prose: Text) -> None:
        verdict.title, verdict.author, verdict.published = page.metadata
        verdict.site_rule_missed = page.rule_missed
        if not page.has_content:
            cuts = page.cuts + [block.with_cut(verdict.reasons[0]) for block in page.blocks]
            page = Page(page.source, [], cuts, kept_share=0)
        if self._options.markdown and page.blocks:
            markdown = Markdown(verdict.title, page.blocks)
            text = markdown.written
            _move_spans(verdict, page, prose, markdown.offset)
        elif len(prose.blocks) == len(page.blocks) and page.blocks:
            text = prose
        else:
            text = page.as_text()
            _move_spans(verdict, page, prose, lambda number, offset: text.starts[number] + offset)
        verdict.text = text.text
        if verdict.readable_spans and text is not prose:
            verdict.readable_spans = _with_structure(verdict.readable_spans, text, prose)
        if self._options.clean:
            self._trace(verdict, page, text)
            verdict.prose = prose.text if self._options.explain else None

    def _trace(self, verdict: Verdict, page: Page, text: Text) -> None:
        verdict.kept_blocks = text.entries(KeptBlock)
        verdict.kept_share = round(float(page.kept_share), _DECIMALS)
        verdict.fingerprint = fingerprint(page.blocks)
        if self._options.explain:
            verdict.cut_blocks = [
                CutBlock(block.source_start, block.source_end, block.text, block.cut or "")
                for block in sorted(page.cuts, key=attrgetter("source_start"))
            ]


def _move_spans(
    verdict: Verdict, page: Page, prose: Text, offset_in: Callable[[int, int], int]
) -> None:
    """`offset_in` takes a block's number on the page, and an offset in that block's text."""
    if not page.blocks or not (verdict.spans or verdict.readable_spans or verdict.doubtful_spans):
        return
    numbers = {block: number for number, block in enumerate(page.blocks)}

    def moved_to(at: int, offset: int) -> int:
        block = prose.blocks[at]
        return offset_in(numbers[block], min(max(offset - prose.starts[at], 0), len(block.text)))

    def moved(start: int, end: int) -> tuple[int, int]:
        first = min(bisect_right(prose.ends, start), len(prose.blocks) - 1)
        last = max(bisect_left(prose.starts, end) - 1, first)
        return moved_to(first, start), moved_to(last, end)

    verdict.spans = verdict.spans and [
        Span(*moved(*span[:2]), span.reason) for span in verdict.spans
    ]
    verdict.readable_spans = verdict.readable_spans and [
        moved(*span) for span in verdict.readable_spans
    ]
    verdict.doubtful_spans = verdict.doubtful_spans and [
        moved(*span) for span in verdict.doubtful_spans
    ]


def _with_structure(spans: list[tuple[int, int]], text: Text, prose: Text) -> list[tuple[int, int]]:
    """Readable spans take in the unscored blocks beside them, and Markdown's title and markers."""
    scored = set(prose.blocks)
    blocks, starts, ends, widened = text.blocks, text.starts, text.ends, []
    for start, end in spans:
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if start <= starts[first]:
            while first and blocks[first - 1] not in scored:
                first -= 1
            start = text.text.rfind("\n", 0, starts[first]) + 1 if first else 0
        if end >= ends[last]:
            while last + 1 < len(blocks) and blocks[last + 1] not in scored:
                last += 1
            end = ends[last]
        widened.append((start, end))
    title_end = text.text.find("\n", 0, starts[0])
    has_title = text.text.startswith("# ") and title_end > 0
    return [(0, title_end)] * (has_title and widened[0][0] > 0) + widened
