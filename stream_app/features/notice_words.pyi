import numpy as np
from numpy.typing import NDArray

from stream_app.features.group import Matrix

SLOTS: int
STEPS: int
LONGEST_TEXT: int
MOST_WORDS: int
FULL_SENTENCE: int
SHORT_SENTENCE: int
STEM: int
SLOTS_A_WORD: int
PLAIN_WORDS: int
NAMES: tuple[str, ...]

def sentence_slots(text: str) -> list[bytes]: ...
def tally(
    texts: list[str | None] | list[str], weights: NDArray[np.int8], bias: float
) -> tuple[NDArray[np.int32], Matrix]: ...
