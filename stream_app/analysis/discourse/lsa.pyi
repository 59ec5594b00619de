import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis

DIMENSIONS: int
UNIT_LENGTH: int
WORD_IDS: int

@disjoint_base
class LsaSpace:
    def __init__(self, arrays: Arrays) -> None: ...
    def embed(self, analysis: Analysis) -> NDArray[np.int16]: ...

def similarities(
    analysis: Analysis, vectors: NDArray[np.int16], reach: int
) -> NDArray[np.float32]: ...
