"""Checks trained arrays before compiled code indexes them, and lays them out for it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stream_app.errors import BundleError

Arrays = Mapping[str, NDArray[Any]]

_CACHE_LINE = 64
_HUGE_PAGE = 2**21


def checked(
    arrays: Arrays,
    name: str,
    dtype: DTypeLike,
    shape: tuple[int | None, ...],
    lowest: float = -1e6,
    highest: float = 1e6,
) -> NDArray[Any]:
    """Gives the named array if it has this type, range and shape, where None is any length."""
    if name not in arrays:
        raise BundleError(f"the bundle has no array {name!r}; train it again")
    array = arrays[name]
    if (
        array.dtype != dtype
        or array.ndim != len(shape)
        or any(size not in (None, stored) for size, stored in zip(shape, array.shape, strict=True))
    ):
        fault = f"is {array.dtype} {array.shape}, expected {np.dtype(dtype)} {shape}"
    elif array.size and not lowest <= float(array.min()) <= float(array.max()) <= highest:
        fault = f"holds {array.min()} to {array.max()}, expected {lowest} to {highest}"
    else:
        return np.ascontiguousarray(array)
    raise BundleError(f"the bundle's array {name!r} {fault}; train it again")


def aligned_rows(weights: NDArray[np.int8], width: int) -> NDArray[np.int8]:
    """Pads the rows to `width` with the lowest weight, and starts them on a cache line."""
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
