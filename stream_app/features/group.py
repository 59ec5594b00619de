"""What every feature group offers."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis

Matrix = NDArray[np.float32]
Ranges = NDArray[np.int32]


class FeatureGroup(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        """Write one finite row of `out` for each (first, end) range of sentences.

        A range is not empty and lies in one document, but may hold no word. `out` is a slice of
        columns of a wider matrix. A group keeps no state between calls, so threads share it.
        """
