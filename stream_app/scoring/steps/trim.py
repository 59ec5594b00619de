"""Cuts unreadable passages out of a page's prose."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Ending, Listed, Shape
from stream_app.pages.block import Text, has_structure, size_of
from stream_app.pages.page import Page
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.sentence_scores import SentenceScores, characters, runs
from stream_app.scoring.stretches import poor_stretches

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
# One bad passage in a sound window shows only as a small chance of its defect.
_POSSIBLE = 0.05
_SHORTEST_LISTING = 8  # blocks
_GARBLED = "garbled"
# Garbled text further than this under the threshold is past marking.
_MARKED_MARGIN = 1.05
# What is left is cut into other windows, which moves its score a little.
_SAFETY = 0.03
# Names are what an extractor reads for, so cutting a sound one costs as much as so many tokens.
_NAME_COST = 15
_KNOWN = int(Listed.DICTIONARY | Listed.NAME | Listed.PROPER)
_OVERLONG = int(Ending.OVERLONG)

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
        suspect = self._suspect_windows(batch)
        if not suspect.any():
            return {}
        # A window inside one very long sentence has nowhere to be cut, so its score is enough.
        ranges = windows.ranges[suspect]
        stops = np.append(0, np.cumsum(batch.analysis.sentences["ending"] != _OVERLONG))
        ranges = ranges[stops[ranges[:, 0]] < stops[ranges[:, 1] - 1]]
        sentences = SentenceScores(batch.analysis, self._cascade, ranges, sinks_loops=True)
        alone = sentences.scores.copy()
        sentences.level_with(windows.ranges, scores)
        indices = dict.fromkeys(windows.documents[windows.owners[suspect]].tolist())
        texts = {index: _Text(sentences, index, batch.thresholds[index]) for index in indices}
        # Single sentences score noisily, so a passage goes only if it also fails as a whole.
        # Under --clean, one of form stays or goes by its page's score alone.
        poor = [each for text in texts.values() for each in text.poor]
        judged = iter(sentences.judge(poor, unscored=_OF_FORM if batch.is_cleaned else ()))
        passages = {}
        for index, text in texts.items():
            spared = _OF_FORM if _is_chosen(batch, index) else ()
            if cuts := text.cuts([*islice(judged, len(text.poor))], spared):
                passages[index] = cuts
        return passages | _around_sound_parts(batch, sentences, alone, passages)

    def _suspect_windows(self, batch: Batch) -> NDArray[np.bool_]:
        """Only these windows can hold a passage to cut, so only their sentences are scored."""
        windows, scored = batch.windows, batch.window_scores
        thresholds = batch.scored_thresholds
        suspect = scored.scores[:, 0] < thresholds[windows.owners] + _SUSPECT_MARGIN
        if not suspect.any():
            return suspect
        indices = windows.documents.tolist()
        suspect &= np.array([_may_be_trimmed(batch, index) for index in indices])[windows.owners]
        # A page that passes keeps its lists and tables, so only other defects are sought in it.
        passes = windows.mean(scored.scores)[:, 0] >= thresholds
        spares_form = passes & [_is_chosen(batch, index) for index in indices]
        if (tried := suspect & spares_form[windows.owners]).any():
            cascade, ranges = batch.cascade, windows.ranges[tried]
            chances = cascade.defect_chances(batch.analysis, ranges, scored.select(tried))
            is_damage = [defect not in _OF_FORM for defect in cascade.model.defects]
            suspect[tried] = (chances * is_damage).sum(axis=1) >= _POSSIBLE
        return suspect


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
    """One document's sentences. The pieces of a very long one stay or go together."""

    def __init__(self, sentences: SentenceScores, document: int, threshold: float) -> None:
        self._analysis, self._threshold = sentences.analysis, float(threshold)
        self._is_marked = sentences.marks_words
        first, end = self._analysis.documents[document].tolist()
        self._first, self._sentences = first, self._analysis.sentences[first:end]
        self._runs_on = self._sentences["ending"] == _OVERLONG
        self._tokens = sentences.tokens[first:end]
        self._gains = (sentences.scores[first:end] - self._threshold) * self._tokens
        poor = poor_stretches(self._gains, self._runs_on, _SWITCH_COST)
        self.poor = [(first + start, first + stop) for start, stop in poor]

    def cuts(self, judged: Sequence[tuple[float, str]], spared: Sequence[str] = _OF_FORM) -> Cuts:
        """`judged` has a score and defect for each of `poor`. A passing text keeps the `spared`."""
        passes, dropped, misread = self._gains.sum() >= 0, [], []
        for (first, end), (score, defect) in zip(self.poor, judged, strict=True):
            if self._is_marked and defect == _GARBLED and score >= self._threshold - _MARKED_MARGIN:
                misread.append((first, end, defect))
            elif not passes or (score < self._threshold and defect not in spared):
                dropped.append((first, end, defect))
        return sorted(dropped + self._worst(misread, dropped)) if misread else dropped

    def _worst(self, misread: Cuts, dropped: Cuts) -> Cuts:
        """Misread words are marked, so of such text only the worst goes, until the rest passes."""
        spare = self._gains - _SAFETY * self._tokens
        total = spare[~self._covered(dropped)].sum()
        starts = np.flatnonzero(np.concatenate([[True], ~self._runs_on[:-1]]))
        spare, costs = np.add.reduceat(spare, starts), np.add.reduceat(self._tokens, starts)
        order = np.argsort(spare / (costs + _NAME_COST * self._names(starts)), kind="stable")
        goes = np.zeros(len(starts), dtype=bool)
        for at in order[self._covered(misread)[starts[order]]].tolist():
            if total < 0:
                goes[at], total = True, total - spare[at]
        bounds = [*(self._first + starts).tolist(), self._first + len(self._gains)]
        return [(bounds[start], bounds[stop], _GARBLED) for start, stop in runs(goes)]

    def _covered(self, cuts: Cuts) -> NDArray[np.bool_]:
        covered = np.zeros(len(self._gains), dtype=bool)
        for first, end, _ in cuts:
            covered[first - self._first : end - self._first] = True
        return covered

    def _names(self, starts: NDArray[np.intp]) -> NDArray[np.int32]:
        """Counts the listed, capitalised words from each of these sentences on, but the first."""
        firsts = self._sentences["first"][starts]
        tokens = self._analysis.tokens[firsts[0] : self._sentences["end"][-1]]
        is_name = (tokens["shape"] & int(Shape.CAPITALISED) != 0) & (tokens["listed"] & _KNOWN != 0)
        is_name[firsts - firsts[0]] = False
        return np.add.reduceat(is_name, firsts - firsts[0], dtype=np.int32)
