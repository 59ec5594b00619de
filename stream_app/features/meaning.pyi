import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

DIMENSIONS: int
UNIT: int
REGISTERS: int
STRANGER: int
KIN: int

@disjoint_base
class MeaningFeatures:
    names: tuple[str, ...]
    def __init__(self, vectors: NDArray[np.int8]) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
