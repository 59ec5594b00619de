import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis
from stream_app.features.compiled import CompiledGroup

KIND_BITS: int
FITS: int
PRIOR: int
CUES: int
MODELS: int

def cues(analysis: Analysis, words: int) -> NDArray[np.uint32]: ...

@disjoint_base
class BagOfWordsFeatures(CompiledGroup):
    def __init__(self, arrays: Arrays) -> None: ...
