"""The array types of training, and the conversions that several models need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# The content of an .npz file.
Arrays = dict[str, NDArray[Any]]


def one_hot(columns: Integers, width: int) -> sparse.csr_array:
    """A row for each row of `columns`, with a one at each index that it lists."""
    count, each = columns.shape
    starts = np.arange(0, count * each + 1, each, dtype=np.int32)
    ones = np.ones(count * each, np.float32)
    return sparse.csr_array((ones, columns.ravel().astype(np.int32), starts), shape=(count, width))


def to_int8(values: Floats) -> NDArray[np.int8]:
    return np.rint(values).clip(-127, 127).astype(np.int8)
