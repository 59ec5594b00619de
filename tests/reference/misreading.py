"""The plain version of `features.misreading`."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis, Listed, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.features.word_doubt import KNOWN, bounds, owners_of, spelt

# These were chosen on scanned newspapers, damaged web text and the gold text of web pages.
_SPLIT_WORD = 4.0  # consid erable
_LIKE_COMMONEST = 3.0  # tbe
_LOOK_ALIKE = 2.5  # Kingstovvn
_ONE_LETTER_OFF = 2.0  # rojoice; half as much with a capital, which a name may have
_REPEATED = -0.25
_REACH, _NEAR = 300, 150  # tokens on each side of a sentence
_LEAST_POINTS, _BASE_POINTS, _POINTS_A_TOKEN = 4.5, 2.0, 0.01

_COMMONEST_WORDS, _COMMON_WORDS = 1500, 6000
_SPLIT_LETTERS = (("rn", "m"), ("vv", "w"), ("li", "h"), ("ii", "n"), ("cl", "d"))
_LOOK_ALIKES = (*_SPLIT_LETTERS, *zip("cb1iu05f8", "ehllnosth", strict=True))


class Misreading:
    def __init__(self, lexicon: Lexicon, is_word: NDArray[np.bool_]) -> None:
        self._lexicon, words = lexicon, lexicon.words
        self._is_word, self._words = is_word, frozenset(words)
        outlines = _outlines(words)
        self._outlines = frozenset(outlines)
        self._commonest = frozenset(outlines[:_COMMONEST_WORDS])
        common = (word for word in words[:_COMMON_WORDS] if len(word) > 4)
        self._shortened = frozenset(chain.from_iterable(map(_less_a_letter, common)))

    def sentences(self, analysis: Analysis, documents: NDArray[np.int32]) -> NDArray[np.bool_]:
        """For each sentence, whether it is in one of `documents`, with misread text around it."""
        tokens, sentences = analysis.tokens, analysis.sentences
        places = np.flatnonzero(tokens["listed"] & (KNOWN | int(Listed.RARE)) == 0)
        places = places[tokens["shape"][places] & int(Shape.WORD | Shape.UPPER) == int(Shape.WORD)]
        places = places[~self._is_word[tokens["word"][places]]]
        owners = owners_of(analysis, places)
        is_wanted = np.isin(owners, documents, kind="table")
        places, owners = places[is_wanted], owners[is_wanted]

        points = np.full(len(places), _REPEATED)
        keys = list(zip(owners.tolist(), tokens["form"][places].tolist(), strict=True))
        counts = Counter(keys)
        is_single = np.array([counts[key] == 1 for key in keys], bool)
        singles, owners = places[is_single], owners[is_single]
        first, end = bounds(analysis, owners)
        beside = np.maximum(singles - 1, first), singles, np.minimum(singles + 1, end - 1)
        before, words, after = (spelt(analysis, tokens[each], owners) for each in beside)
        points[is_single] = list(map(self._points, before, words, after, _outlines(words)))

        running = np.concatenate([[0], np.cumsum(points)])
        first, end = bounds(analysis, sentences["document"])
        reach = np.array([[_REACH], [_NEAR]])
        low = np.maximum(sentences["first"] - reach, first)
        high = np.minimum(sentences["end"] + reach, end)
        far, near = running[np.searchsorted(places, high)] - running[np.searchsorted(places, low)]
        needed = np.maximum(_LEAST_POINTS, _BASE_POINTS + _POINTS_A_TOKEN * (high[0] - low[0]))
        return (far >= needed) & (near > 0)

    def _points(self, before: str, word: str, after: str, outline: str) -> float:
        if not 2 < len(word) < 25:
            return 0
        small = word.lower()
        if outline in self._commonest:
            return _LIKE_COMMONEST
        if word[0].isdigit() or word[-1].isdigit():
            return 0  # A measure or a model, such as 250mg or sda1.
        if outline in self._outlines:
            return _LOOK_ALIKE
        mended = [small.replace(two, one) for two, one in _SPLIT_LETTERS if two in small]
        if len(word) > 6 and any(self._lexicon.flags_of(mended) & (KNOWN | int(Listed.RARE))):
            return _LOOK_ALIKE
        if before.lower() + small in self._words or small + after.lower() in self._words:
            return _SPLIT_WORD
        shorter = _less_a_letter(small)
        # A letter more at either end is how terms are coined, as in "jsonb".
        has_more = len(word) > 4 and not self._words.isdisjoint(shorter[1:-1])
        if has_more or (len(word) > 3 and not self._shortened.isdisjoint([small, *shorter])):
            return _ONE_LETTER_OFF if word[0].islower() else _ONE_LETTER_OFF / 2
        return 0


def _outlines(words: Sequence[str]) -> list[str]:
    """Words that a scanner confuses have one outline, as "the", "tbe" and "tlie" do."""
    text = "\n".join(words).lower()
    for letters, look_alike in _LOOK_ALIKES:
        text = text.replace(letters, look_alike)
    return text.split("\n")


def _less_a_letter(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]
