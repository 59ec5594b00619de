"""Learns from clean text what the error rules need to know of each word."""

from collections.abc import Iterable

import numpy as np

from model_export.learning.arrays import Flags, Integers
from stream_app.analysis.layout import Analysis, Listed, Reserved, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.codes import TAG_COUNT, Tag
from stream_app.analysis.syntax.mechanics import Trait

_OFTEN_MEANT = 20_000
# Too short, or too like other words, to be found by their nearness to a common word.
_USUAL_MISSPELLINGS = (
    *("im", "ive", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "cant", "wont"),
    *("couldnt", "wouldnt", "shouldnt", "havent", "hasnt", "thats", "theres", "whats", "youre"),
    *("theyre", "alot", "teh", "thier", "recieve", "seperate", "definately", "occured", "untill"),
    *("wich", "becuase", "beleive", "accomodate", "goverment", "enviroment", "truely", "realy"),
)


class WordUse:
    """Counts of how each vocabulary word is used in parsed text."""

    def __init__(self, parsed: Iterable[Analysis], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        size = len(lexicon.words)
        self._tags = np.zeros((size, TAG_COUNT), np.int64)
        self._listed = np.zeros(size, np.uint16)
        self._counts = np.zeros((5, size), np.int64)
        for analysis in parsed:
            tokens = analysis.tokens
            word = tokens["word"].astype(np.intp)
            before = np.roll(word, 1)
            before[analysis.sentences["first"]] = Reserved.SENTENCE_START
            inner = before != Reserved.SENTENCE_START
            small = tokens["shape"] & Shape.CAPITALISED == 0
            after = [before == lexicon.ids.get(article) for article in ("a", "an")]
            uses = (inner, inner & small, before == word, *after)
            self._counts += [np.bincount(word[use], minlength=size) for use in uses]
            pairs = np.bincount(word * TAG_COUNT + tokens["tag"], minlength=self._tags.size)
            self._tags += pairs.reshape(self._tags.shape)
            self._listed[word] = tokens["listed"]

    def stems(self) -> dict[Tag, list[str]]:
        """The words that are often a singular noun, a bare verb or an adjective."""
        often = self._tags > np.maximum(2, 0.03 * self._tags.sum(axis=1, keepdims=True))
        often[: Reserved.FIRST_WORD] = False
        words = self._lexicon.words
        return {
            tag: [words[at] for at in np.flatnonzero(often[:, tag]) if words[at].isalpha()]
            for tag in (Tag.NN, Tag.VB, Tag.JJ)
        }

    def traits(self) -> Integers:
        inner, small, doubled, after_a, after_an = self._counts
        words = np.array(self._lexicon.words)
        lettered = np.char.isalpha(words)
        lettered[: Reserved.FIRST_WORD] = False
        spelt = self._listed & Listed.DICTIONARY > 0
        # Spelling suggests an article, worth two sightings; "hour" and "unit" outvote it.
        vowel = np.isin(words.astype("U1"), list("aeiou"))
        after_a = after_a + 2 * (spelt & ~vowel)
        after_an = after_an + 2 * (spelt & vowel)
        article_matters = (np.char.str_len(words) > 1) & (self._listed & Listed.STOP == 0)
        named = (self._listed & Listed.PROPER > 0) | (words == "i")
        traits: dict[Trait, Flags] = {
            Trait.TAKES_A: article_matters & (after_a > 4 * after_an + 1),
            Trait.TAKES_AN: article_matters & (after_an > 4 * after_a + 1),
            Trait.MISSPELT: np.isin(words, _USUAL_MISSPELLINGS),
            Trait.NEEDS_CAPITAL: named & (small + 1 < 0.05 * inner),
            Trait.MAY_REPEAT: (doubled > 2) & (doubled > 0.002 * inner)
            | np.isin(words, ("had", "that")),
            Trait.OFTEN_MEANT: spelt
            & (small > 0.5 * inner)
            & (np.arange(len(words)) < _OFTEN_MEANT),
        }
        return np.dot(list(traits), np.array([*traits.values()]) & lettered).astype(np.uint8)
