"""Checks a trained table before compiled code indexes it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stream_app.errors import BundleError

Arrays = Mapping[str, NDArray[Any]]


def stored(
    arrays: Arrays,
    name: str,
    dtype: DTypeLike,
    shape: tuple[int | None, ...],
    low: float = -1e6,
    high: float = 1e6,
) -> NDArray[Any]:
    """The array `name`, if it has this type, shape (None is any length) and range of values."""
    if name not in arrays:
        raise BundleError(f"a discourse model lacks its table {name!r}")
    array = arrays[name]
    if (
        array.dtype != dtype
        or array.ndim != len(shape)
        or any(size not in (None, found) for size, found in zip(shape, array.shape, strict=True))
    ):
        raise BundleError(
            f"the discourse table {name!r} is {array.dtype} {array.shape}, "
            f"expected {np.dtype(dtype)} {shape}"
        )
    if array.size and not (low <= float(array.min()) and float(array.max()) <= high):
        raise BundleError(f"the discourse table {name!r} has values outside {low} to {high}")
    return np.ascontiguousarray(array)
