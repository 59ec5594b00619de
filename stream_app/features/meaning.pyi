import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.features.compiled import CompiledGroup

DIMENSIONS: int
UNIT: int
REGISTERS: int
STRANGER: int
KIN: int

@disjoint_base
class MeaningFeatures(CompiledGroup):
    def __init__(self, vectors: NDArray[np.int8]) -> None: ...
