"""What every feature group offers."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stream_app.analysis.layout import Analysis

Matrix = NDArray[np.float32]
Ranges = NDArray[np.int32]


class FeatureGroup(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        """Writes one finite row of `out` for each (first, end) range of sentences.

        A range is not empty and lies in one document, but may hold no word. `out` is a slice of
        columns of a wider matrix. A group keeps no state between calls, so threads share it.
        """


def check_fill(analysis: Analysis, ranges: ArrayLike, out: ArrayLike, width: int) -> None:
    """Refuses ranges or an output that a compiled group would run past."""
    (first, end), out, sentences = np.asarray(ranges).T, np.asarray(out), len(analysis.sentences)
    fits = out.shape == (len(first), width) and out[:1].flags.c_contiguous
    if not (fits and np.all((first >= 0) & (first < end) & (end <= sentences))):
        raise ValueError(f"expected ranges within {sentences} sentences, and {width} columns each")
