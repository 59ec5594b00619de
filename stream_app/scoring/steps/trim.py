"""Cuts unreadable passages out of a page's prose."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Ending, Listed, Shape
from stream_app.pages.block import Text, has_structure, size_of
from stream_app.pages.page import Page
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.sentence_scores import SentenceScores, characters, runs
from stream_app.scoring.stretches import best_stretches

from .step import Batch

# What a change between keeping and dropping costs, in tokens times points of score. It keeps a
# heading inside an article, and drops one good line inside a menu.
_SWITCH_COST = 25.0
# A passage long enough to cut drags its window to within this of the threshold.
_SUSPECT_MARGIN = 0.5
# Part of a text that fails is plainly sound if it scores this far above the threshold.
_SOUND_MARGIN = 1.0
# Lists, tables and code that the block model kept are part of a page that passes with them.
_OF_FORM = ("layout", "boilerplate", "disjointed")
_SHORTEST_LISTING = 8  # blocks
_GARBLED = "garbled"
# Garbled text further than this under the threshold is past marking.
_MARKED_MARGIN = 1.05
# What is left is cut into other windows, which moves its score a little.
_SAFETY = 0.03
# Names are what an extractor reads for, so cutting a sound one costs as much as so many tokens.
_NAME_COST = 15
_KNOWN = int(Listed.DICTIONARY | Listed.NAME | Listed.PROPER)

Cuts = list[tuple[int, int, str]]  # ranges of sentences, each with its defect


class Trimmer:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade

    def trim(self, batch: Batch) -> dict[int, Page]:
        """Gives what is left of the pages that lose something, by index, to be judged afresh."""
        trimmed = {}
        for index, cuts in self.cuts(batch).items():
            passages = [(*characters(batch.analysis, first, end), why) for first, end, why in cuts]
            page, prose = batch.pages[index]
            rest = page.without(prose, passages)
            if _is_a_listing(page, prose, rest, passages):
                continue
            if rest.blocks:
                trimmed[index] = rest
            else:
                page.has_content = False
        return trimmed

    def cuts(self, batch: Batch) -> dict[int, Cuts]:
        """Finds each document's unreadable ranges of sentences, and their defects."""
        if not batch.scored:
            return {}
        windows, scores = batch.windows, batch.window_scores.scores[:, 0]
        owners = windows.documents[windows.owners]
        suspect = scores < batch.thresholds[owners] + _SUSPECT_MARGIN
        indices = [at for at in np.unique(owners[suspect]).tolist() if _may_be_trimmed(batch, at)]
        if not indices:
            return {}
        suspect &= np.isin(owners, indices)
        unparsed = suspect & ~batch.window_scores.unsettled
        self._cascade.pipeline.parse(batch.analysis, windows.ranges[unparsed])
        sentences = SentenceScores(
            batch.analysis, self._cascade, windows.ranges[suspect], sinks_loops=True
        )
        alone = sentences.scores.copy()
        sentences.level_with(windows.ranges, scores)
        texts = {
            index: text
            for index in indices
            if (text := _Text(sentences, index, float(batch.thresholds[index]))).poor
        }
        # Single sentences score noisily, so a passage goes only if it also fails as a whole.
        judged = iter(sentences.judge([each for text in texts.values() for each in text.poor]))
        passages = {}
        for index, text in texts.items():
            verdicts, starts = [*islice(judged, len(text.poor))], [start for start, _ in text.poor]
            if cuts := text.cuts(verdicts, _OF_FORM if _is_chosen(batch, index) else ()):
                passages[index] = [
                    (first, end, verdicts[bisect_right(starts, first) - 1][1])
                    for first, end in cuts
                ]
        return passages | _around_sound_parts(batch, sentences, alone, passages)


def _around_sound_parts(
    batch: Batch, sentences: SentenceScores, alone: NDArray[np.float32], passages: dict[int, Cuts]
) -> dict[int, Cuts]:
    """A line of mojibake can drag its whole window down. Most of such a text passes without it."""
    parts = {}
    for index, ((first, end, _), *_) in passages.items():
        if [first, end] == batch.analysis.documents[index].tolist():
            tokens = sentences.tokens[first:end]
            for start, stop in runs(alone[first:end] >= batch.thresholds[index]):
                if tokens.sum() / 2 < tokens[start:stop].sum() < tokens.sum():
                    parts[index] = first + start, first + stop
    narrower = {}
    for index, (score, _) in zip(parts, sentences.judge([*parts.values()]), strict=True):
        if score >= batch.thresholds[index] + _SOUND_MARGIN:
            (first, end, defect), (start, stop) = passages[index][0], parts[index]
            sides = (first, start, defect), (stop, end, defect)
            narrower[index] = [side for side in sides if side[0] < side[1]]
    return narrower


def _is_a_listing(
    page: Page, prose: Text, rest: Page, passages: Sequence[tuple[int, int, str]]
) -> bool:
    """Results or tracks, which markup shows to be a page's content, fail whole as a table does."""
    return (
        page.is_markup
        and len(page.blocks) >= _SHORTEST_LISTING
        and all(defect in _OF_FORM for _, _, defect in passages)
        and size_of(rest.blocks) + size_of(prose.blocks) <= size_of(page.blocks)
        and not has_structure(rest.blocks)
    )


def _is_chosen(batch: Batch, at: int) -> bool:
    """The block model chooses among the lines of plain text only under --clean."""
    return batch.is_cleaned or (at in batch.pages and batch.pages[at][0].is_markup)


def _may_be_trimmed(batch: Batch, at: int) -> bool:
    """A page that is all tables or code passes or fails whole."""
    if not _is_chosen(batch, at):
        return True
    page, prose = batch.pages[at]
    return page.has_content and not page.is_as_ruled and not has_structure(prose.blocks)


class _Text:
    """One document's sentences. The pieces of a very long one count as one, and stay together."""

    def __init__(self, sentences: SentenceScores, document: int, threshold: float) -> None:
        first, end = sentences.analysis.documents[document].tolist()
        is_piece = sentences.analysis.sentences["ending"][first : end - 1] & int(Ending.OVERLONG)
        starts = np.flatnonzero(np.concatenate([[True], is_piece == 0]))
        tokens = sentences.tokens[first:end]
        self._analysis, self._threshold = sentences.analysis, threshold
        self._is_marked = sentences.marks_words
        self._bounds = [*(first + starts).tolist(), end]
        self._tokens = np.add.reduceat(tokens, starts)
        self._gains = np.add.reduceat((sentences.scores[first:end] - threshold) * tokens, starts)
        self._poor = runs(~best_stretches(self._gains.tolist(), _SWITCH_COST))
        self.poor = self._in_batch(self._poor)

    def cuts(
        self, judged: Sequence[tuple[float, str]], spared: Sequence[str] = _OF_FORM
    ) -> list[tuple[int, int]]:
        """`judged` has a score and defect for each of `poor`. A passing text keeps the `spared`."""
        dropped = np.zeros(len(self._gains), dtype=bool)
        misread = dropped.copy()
        passes = self._gains.sum() >= 0
        for (start, stop), (score, defect) in zip(self._poor, judged, strict=True):
            if self._is_marked and defect == _GARBLED and score >= self._threshold - _MARKED_MARGIN:
                misread[start:stop] = True
            elif not passes or (score < self._threshold and defect not in spared):
                dropped[start:stop] = True
        # Misread words are marked, so of such text only the worst goes, until the rest passes.
        spare = self._gains - _SAFETY * self._tokens
        total = spare[~dropped].sum()
        if total < 0 and misread.any():
            order = np.argsort(spare / (self._tokens + _NAME_COST * self._names()), kind="stable")
            for at in order[misread[order]].tolist():
                if total < 0:
                    dropped[at], total = True, total - spare[at]
        return self._in_batch(runs(dropped))

    def _names(self) -> NDArray[np.int32]:
        """How many capitalised words that a list holds each sentence has, after its first."""
        sentences = self._analysis.sentences
        starts = sentences["first"][self._bounds[:-1]]
        tokens = self._analysis.tokens[starts[0] : sentences["end"][self._bounds[-1] - 1]]
        is_name = (tokens["shape"] & int(Shape.CAPITALISED) != 0) & (tokens["listed"] & _KNOWN != 0)
        is_name[starts - starts[0]] = False
        return np.add.reduceat(is_name, starts - starts[0], dtype=np.int32)

    def _in_batch(self, stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(self._bounds[start], self._bounds[stop]) for start, stop in stretches]
