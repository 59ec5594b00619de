"""The hosts with the most unreadable documents at each threshold, and those that keep least."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from stream_app.report.outcomes import Outcomes
from stream_app.report.survey import Finding

# Counters over all hosts. Past this, the smallest hosts are forgotten.
MAX_ENTRIES = 100_000
_WORST_ROWS, _KEPT_ROWS, _MISSED_ROWS = 8, 50, 100
_MAX_HOST_CHARACTERS = 253
_Z_95 = 1.96


@dataclass(slots=True)
class _Host:
    outcomes: Outcomes = field(default_factory=Outcomes)
    pages: int = 0  # those that were cleaned and had any text
    kept: float = 0  # the sum of their kept shares
    emptied: int = 0
    rule_missed: int = 0


class Hosts:
    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}
        self._entries = 0
        self.forgot_some = False

    def __bool__(self) -> bool:
        return bool(self._hosts)

    def add(self, finding: Finding) -> None:
        verdict = finding.verdict
        if not (name := host_of(verdict.url)):
            return
        host = self._hosts.get(name) or self._hosts.setdefault(name, _Host())
        self._entries -= host.outcomes.entries
        host.outcomes.add(finding)
        self._entries += host.outcomes.entries
        host.rule_missed += verdict.site_rule_missed
        if verdict.kept_share is not None and (verdict.text or verdict.cut_blocks):
            host.pages += 1
            host.kept += verdict.kept_share
            host.emptied += not verdict.text
        if self._entries > MAX_ENTRIES:
            self._forget_smallest()

    def worst(self, thresholds: int) -> list[list[tuple[str, int, int, list[tuple[str, int]]]]]:
        """A row has a host, its unreadable and all its documents, and their reasons."""
        names, hosts = list(self._hosts), [host.outcomes for host in self._hosts.values()]
        totals = np.array([host.documents.total() for host in hosts])
        unreadable, tables = np.zeros_like(totals), []
        for index in range(thresholds):
            unreadable += [host.documents.get(index, 0) for host in hosts]
            worst = [at for at in _ranked(unreadable, totals)[:_WORST_ROWS] if unreadable[at]]
            counts = [(at, int(unreadable[at]), int(totals[at])) for at in worst]
            tables.append([(names[at], n, of, hosts[at].reasons(index)) for at, n, of in counts])
        return tables

    def least_kept(self) -> list[dict[str, Any]]:
        cleaned = [(name, host) for name, host in self._hosts.items() if host.pages]
        pages = np.array([host.pages for _, host in cleaned])
        lost = pages - np.array([host.kept for _, host in cleaned])
        return [
            {
                "name": name,
                "pages": host.pages,
                "keptShare": host.kept / host.pages,
                "emptied": host.emptied,
                "ruleMissed": host.rule_missed,
            }
            for name, host in (cleaned[at] for at in _ranked(lost, pages)[:_KEPT_ROWS])
        ]

    def rules_missed(self) -> list[tuple[str, int]]:
        missed = {name: host.rule_missed for name, host in self._hosts.items() if host.rule_missed}
        return Counter(missed).most_common(_MISSED_ROWS)

    def _forget_smallest(self) -> None:
        sizes = {name: host.outcomes.documents.total() for name, host in self._hosts.items()}
        for name in sorted(sizes, key=sizes.__getitem__):
            if self._entries > MAX_ENTRIES // 2:
                self._entries -= self._hosts.pop(name).outcomes.entries
        self.forgot_some = True


def host_of(url: str | None) -> str | None:
    if not url:
        return None
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")[:_MAX_HOST_CHARACTERS]


def _ranked(count: NDArray[Any], total: NDArray[np.intp]) -> NDArray[np.intp]:
    """The highest lower Wilson bound of a share comes first: 90 of 100 before 1 of 1."""
    half = _Z_95 * np.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    return np.argsort(-(count + _Z_95**2 / 2 - half) / (total + _Z_95**2), kind="stable")
