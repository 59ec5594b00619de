"""Checks trained arrays and lays them out for the compiled stages."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stream_app.errors import BundleError

Arrays = Mapping[str, NDArray[Any]]

_CACHE_LINE = 64
_HUGE_PAGE = 2**21


def checked(
    arrays: Arrays, name: str, dtype: DTypeLike, shape: tuple[int, ...], below: int | None = None
) -> NDArray[Any]:
    """The named array, refused unless it is safe to index as `shape` and, if `below`, with."""
    if name not in arrays:
        raise BundleError(f"the syntax model has no array {name!r}; train the bundle again")
    array = np.ascontiguousarray(arrays[name])
    if array.dtype != dtype or array.shape != shape:
        raise BundleError(
            f"the syntax model's {name!r} is {array.dtype} {array.shape}, "
            f"expected {np.dtype(dtype)} {shape}; train the bundle again"
        )
    if below is not None and array.max() >= below:
        raise BundleError(
            f"the syntax model's {name!r} holds {array.max()}, expected less than {below}; "
            "train the bundle again"
        )
    return array


def aligned_rows(weights: NDArray[np.int8], width: int) -> NDArray[np.int8]:
    """The rows made `width` wide, starting on a cache line. Added lanes get the lowest weight."""
    size = len(weights) * width
    # NumPy asks for huge pages under its large arrays, which spares a big table's address misses.
    unit = _HUGE_PAGE if size >= _HUGE_PAGE // 4 else _CACHE_LINE
    memory = np.empty(size + 2 * unit, np.int8)
    start = -memory.ctypes.data % unit
    rows = memory[start : start + size].reshape(-1, width)
    rows[:] = -128
    rows[:, : weights.shape[1]] = weights
    return rows


def longest_sentence(sentences: NDArray[np.void]) -> int:
    return int((sentences["end"] - sentences["first"]).max(initial=0))
