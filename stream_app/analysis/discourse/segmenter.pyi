import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis

SLOT_BITS: int

@disjoint_base
class Segmenter:
    def __init__(self, arrays: Arrays) -> None: ...
    def segment(self, analysis: Analysis) -> NDArray[np.void]: ...

def units_from(analysis: Analysis, firsts: NDArray[np.intp]) -> NDArray[np.void]: ...
def cut_examples(
    analysis: Analysis, units: NDArray[np.void]
) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]: ...
