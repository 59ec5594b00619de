import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Ranges

WINDOW_TOKENS: int

def windows(analysis: Analysis, documents: Ranges | None = None) -> Ranges: ...
def token_counts(analysis: Analysis, ranges: Ranges) -> NDArray[np.int32]: ...
def sums(values: NDArray[np.int32], ranges: Ranges) -> NDArray[np.int64]: ...
