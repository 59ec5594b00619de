"""A parsed batch of clean text, and the labelled edits that are made to a copy of it."""

import numpy as np
from numpy.typing import NDArray

from model_export.learning.arrays import Flags, Integers
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.syntax.codes import Mistake, Tag

_OPENING = np.uint16(Shape.CAPITALISED | Shape.LINE_START)


class Draft:
    """Each edit takes a mask of the tokens it suits, and the chance that it happens to each."""

    def __init__(self, clean: Analysis, blanks: NDArray[np.void], rng: np.random.Generator) -> None:
        self.rng = rng
        self._clean, self._blanks = clean, blanks
        self._tokens = clean.tokens.copy()
        count = len(self._tokens)
        self.first = np.zeros(count, bool)
        self.first[clean.sentences["first"]] = True
        self._starts = self.first.copy()
        self._free = np.ones(count, bool)
        self._free[:2] = self._free[-2:] = False
        self._copies = np.ones(count, np.intp)
        self._inserted = np.zeros(count, np.intp)
        self._labels = np.zeros(count, np.uint8)

    def _choose(self, suits: Flags, chance: float) -> Integers:
        candidates = np.flatnonzero(suits & self._free)
        chosen = candidates[self.rng.random(len(candidates)) < chance]
        for near in (-1, 0, 1):
            self._free[chosen + near] = False
        return chosen

    def replace(
        self,
        kind: Mistake,
        suits: Flags,
        chance: float,
        words: Integers | int,
        blame: Integers | None = None,
    ) -> Integers:
        every = np.broadcast_to(words, suits.shape)
        at = self._choose(suits & (every != 0) & (every != self._tokens["word"]), chance)
        opening = self._tokens["shape"][at] & _OPENING
        self._tokens[at] = self._blanks[every[at]]
        self._tokens["shape"][at] |= opening
        self._labels[at if blame is None else blame[at]] = kind
        return at

    def contract(self, kind: Mistake, suits: Flags, chance: float, word: int) -> None:
        """Replace a token and the one after it by one word."""
        self._copies[self.replace(kind, suits, chance, word) + 1] = 0

    def delete(
        self, kind: Mistake, suits: Flags, chance: float, blame: Integers | None = None
    ) -> None:
        """The mistake is the next token's, unless `blame` names another."""
        at = self._choose(suits & ~np.roll(self.first, -1), chance)
        self._copies[at] = 0
        opening = at[self.first[at]]
        self._starts[opening + 1] = True
        self._tokens["shape"][opening + 1] |= self._tokens["shape"][opening] & _OPENING
        self._labels[at + 1 if blame is None else blame[at]] = kind

    def insert(
        self, kind: Mistake, suits: Flags, chance: float, word: int, blame: Integers | None = None
    ) -> None:
        """Put a word before the token, which takes the mistake unless `blame` names another."""
        if word:
            at = self._choose(suits & ~self.first, chance)
            self._copies[at], self._inserted[at] = 2, word
            self._labels[at if blame is None else blame[at]] = kind

    def run_on(self, suits: Flags, chance: float, comma: int) -> None:
        """Join a sentence to the one before, by `comma` or, if that is 0, by nothing."""
        at = self._choose(suits & self.first, chance)
        if comma:
            self._tokens[at - 1] = self._blanks[comma]
        else:
            self._copies[at - 1] = 0
        self._starts[at] = False
        lowered = ~np.isin(self._tokens["tag"][at], (Tag.NNP, Tag.NNPS))
        lowered &= self._tokens["suffix"][at] != ord("i")
        self._tokens["shape"][at[lowered]] &= ~_OPENING
        self._labels[at] = Mistake.RUN_ON

    def finish(self) -> tuple[Analysis, Integers]:
        """The edited tokens as one unparsed document without a text, and each one's mistake."""
        source = np.repeat(np.arange(len(self._tokens)), self._copies)
        tokens, labels, starts = self._tokens[source], self._labels[source], self._starts[source]
        added = np.flatnonzero(source[:-1] == source[1:])
        tokens[added] = self._blanks[self._inserted[source[added]]]
        labels[added] = Mistake.NO_MISTAKE
        firsts = np.flatnonzero(starts)
        sentences = np.zeros(len(firsts), self._clean.sentences.dtype)
        sentences["first"], sentences["end"] = firsts, [*firsts[1:], len(tokens)]
        documents = np.array([[0, len(sentences)]], np.int32)
        return Analysis([""], tokens, sentences, documents), labels
