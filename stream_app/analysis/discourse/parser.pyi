import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.discourse.rhetoric import Forest
from stream_app.analysis.layout import Analysis

COLUMNS: int
SLOTS: int

@disjoint_base
class Parser:
    def __init__(self, arrays: Arrays) -> None: ...
    def parse(self, analysis: Analysis, units: NDArray[np.void], ranges: ArrayLike) -> Forest: ...

def state_examples(
    analysis: Analysis, units: NDArray[np.void], nodes: NDArray[np.void]
) -> tuple[NDArray[np.uint32], NDArray[np.intp], NDArray[np.bool_]]: ...
