import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis

REASONS: tuple[str, ...]
MIN_WORDS: int

def screen(analysis: Analysis) -> NDArray[np.uint8]: ...
