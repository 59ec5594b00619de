from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

KIND_BITS: int
FITS: int
PRIOR: int
CUES: int
MODELS: int

def cues(analysis: Analysis, words: int) -> NDArray[np.uint32]: ...

@disjoint_base
class WordingFeatures:
    names: tuple[str, ...]
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
