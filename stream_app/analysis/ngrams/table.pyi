import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis

BIAS: int
BUCKET_SLOTS: int
VECTOR_BYTES: int

def extend_hashes(
    prefixes: NDArray[np.uint64], words: NDArray[np.uint16]
) -> NDArray[np.uint64]: ...
def insert(keys: NDArray[np.uint32], hashes: NDArray[np.uint64]) -> NDArray[np.int64]: ...

@disjoint_base
class Table:
    models: int
    words: int
    def __init__(self, keys: NDArray[np.uint32], rows: NDArray[np.uint8], models: int) -> None: ...
    def annotate(self, analysis: Analysis) -> None: ...
