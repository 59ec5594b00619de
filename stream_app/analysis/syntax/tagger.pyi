import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis

TABLES: tuple[tuple[int, ...], ...]

@disjoint_base
class Tagger:
    def __init__(self, arrays: Arrays, vocabulary: int) -> None: ...
    def annotate(self, analysis: Analysis) -> None: ...
    def features(self, analysis: Analysis) -> NDArray[np.uint32]: ...
