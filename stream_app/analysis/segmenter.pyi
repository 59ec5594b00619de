from collections.abc import Iterable
from enum import IntFlag

from numpy.typing import ArrayLike
from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis

LAST_CODE: int
LONGEST_TOKEN: int
UNSPACED_WEIGHT: int
LONGEST_ABBREVIATION: int
FEWEST_UNSPACED_TOKENS: int

class Kind(IntFlag):
    LETTER = 0
    CAPITAL = 1
    DIGIT = 2
    SPACE = 3
    NEWLINE = 4
    STOP = 5
    PAUSE = 6
    BRACKET = 7
    SYMBOL = 8
    BROKEN = 9
    INVISIBLE = 10

class Trait(IntFlag):
    CASED = 1
    UNSPACED = 2
    LATIN_1 = 4
    LEAD = 8
    TRAIL = 16
    VOWEL = 32
    CONSONANT = 64

@disjoint_base
class CharacterTable:
    def __init__(self, rows: ArrayLike) -> None: ...

@disjoint_base
class Segmenter(CharacterTable):
    def analyse(
        self, texts: Iterable[str], most_tokens: int = ..., most_sentences: int = ...
    ) -> Analysis: ...
