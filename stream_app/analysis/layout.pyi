from collections.abc import Sequence
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

TOKEN: np.dtype[np.void]
SENTENCE: np.dtype[np.void]
MAX_SENTENCE_TOKENS: int
STEPS_PER_DECADE: int

class Shape(IntFlag):
    WORD = 1
    NUMBER = 2
    PUNCTUATION = 4
    SYMBOL = 8
    CAPITALISED = 16
    UPPER = 32
    MIXED_CASE = 64
    HAS_DIGIT = 128
    NON_LATIN = 256
    ACCENTED = 512
    CLITIC = 1024
    ADDRESS = 2048
    JOINED = 4096
    LINE_START = 8192
    UNSPACED = 16384
    AFTER_SPACE = 32768

class Listed(IntFlag):
    DICTIONARY = 1
    COMMON = 2
    RARE = 4
    NAME = 8
    PROPER = 16
    FUNCTION = 32
    STOP = 64
    ABBREVIATION = 128
    CONNECTOR = 256
    FOREIGN = 512

class Reserved(IntFlag):
    SENTENCE_START = 0
    SENTENCE_END = 1
    UNKNOWN_WORD = 2
    RARE_WORD = 3
    RARE_NAME = 4
    ANY_NUMBER = 5
    ANY_SYMBOL = 6
    ANY_ADDRESS = 7
    FIRST_WORD = 8

class Ending(IntFlag):
    TERMINATED = 1
    LINE_END = 2
    OVERLONG = 4

@disjoint_base
class Analysis:
    texts: Sequence[str]
    tokens: NDArray[np.void]
    sentences: NDArray[np.void]
    documents: NDArray[np.int32]
    genre_surprisal: NDArray[np.int32]
    def __init__(
        self,
        texts: Sequence[str],
        tokens: NDArray[Any],
        sentences: NDArray[Any],
        documents: NDArray[np.int32],
    ) -> None: ...
