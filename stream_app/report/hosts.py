"""The worst hosts at each threshold. Any host may be among them, so none is forgotten."""

from array import array
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

_ROWS = 8
_MAX_HOST_CHARACTERS = 253
_Z_95 = 1.96


class Hosts:
    """It keeps five bytes a document, and each host's name."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._owners, self._passes = array("I"), array("B")

    def __bool__(self) -> bool:
        return bool(self._numbers)

    def add(self, url: str | None, passes: int) -> None:
        """The document is readable at the first `passes` thresholds."""
        if host := _host(url):
            self._owners.append(self._numbers.setdefault(host, len(self._numbers)))
            self._passes.append(passes)

    def worst(self, thresholds: int) -> list[list[tuple[str, int, int]]]:
        """For each threshold, rows of a host, its unreadable documents and all of its documents."""
        names, owners, passes = list(self._numbers), np.array(self._owners), np.array(self._passes)
        totals = np.bincount(owners, minlength=len(names))
        unreadable = np.zeros_like(totals)
        tables = []
        for index in range(thresholds):
            unreadable += np.bincount(owners[passes == index], minlength=len(names))
            ranked = np.argsort(-_surely_at_least(unreadable, totals), kind="stable")[:_ROWS]
            tables.append(
                [(names[n], int(unreadable[n]), int(totals[n])) for n in ranked if unreadable[n]]
            )
        return tables


def _surely_at_least(count: NDArray[np.intp], total: NDArray[np.intp]) -> NDArray[np.float64]:
    """The lower Wilson bound of a share: 90 of 100 is worse than 1 of 1."""
    half = _Z_95 * np.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    return (count + _Z_95**2 / 2 - half) / (total + _Z_95**2)


def _host(url: str | None) -> str | None:
    if not url:
        return None
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")[:_MAX_HOST_CHARACTERS]
