"""What the parts of the coherence regressor learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stream_app.features.group import Matrix

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Evidence:
    rows: Matrix
    ratings: Floats
    # Above 0 for the rows to train on that are rated from 1 to 3.
    weights: Floats
    # Of those rows, from 1 to 5.
    readability: Floats
    # The rows of each set whose ratings only rank them, and the set's weight.
    sets: list[tuple[Indices, float]]
    # Rows of a passage and of its shuffled sentences.
    pairs: Indices
