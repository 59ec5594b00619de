import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis

ENDING_KEYS: int
ENDINGS: int
WORD_CLASSES: int
WORD_KINDS: int

def entry_count(vocabulary: int) -> int: ...
def checked_endings(arrays: Arrays) -> NDArray[np.uint8]: ...
def ending_keys(analysis: Analysis) -> NDArray[np.intc]: ...
def entries(analysis: Analysis, arrays: Arrays, vocabulary: int) -> NDArray[np.intc]: ...
