"""What --clean cuts: the tokens that it saves, and the pages that show it best."""

import random
from bisect import insort
from collections import Counter
from typing import Any, NamedTuple

from stream_app.pages.words import count_tokens
from stream_app.report.cleaned_page import kept_and_cut
from stream_app.report.hosts import host_of
from stream_app.report.survey import Finding

PAGES_A_LIST = 20
_PAGES_A_HOST = 3


class Cuts:
    def __init__(self) -> None:
        self._tokens_cut: Counter[str] = Counter()  # by reason
        self._tokens_left: Counter[int] = Counter()  # by the thresholds that their document passes
        # Unreadable pages have a list to themselves, since a loss in a readable one is silent.
        self._lists = {name: _Shortlist() for name in ("emptied", "readable", "unreadable")}
        self._sample = _Shortlist()
        self._random = random.Random(0)

    def add(self, finding: Finding) -> None:
        verdict, cut = finding.verdict, finding.verdict.cut_blocks or []
        for block in cut:
            self._tokens_cut[block.reason] += count_tokens(block.text)
        self._tokens_left[finding.passes] += count_tokens(verdict.text or "")
        if cut and not verdict.text:
            # A long block is likelier to be content than many short ones are.
            self._lists["emptied"].offer(-max(len(each.text) for each in cut), finding)
        elif cut:
            self._lists[verdict.route].offer(verdict.kept_share or 0, finding)
            self._sample.offer(self._random.random(), finding)

    def tokens_read(self, index: int) -> int:
        return sum(count for passes, count in self._tokens_left.items() if passes > index)

    def shown(self) -> dict[str, Any]:
        pages = {name: each.pages for name, each in self._lists.items()}
        listed = pages["readable"] + pages["unreadable"]
        pages["sample"] = [page for page in self._sample.pages if page not in listed]
        return {
            "tokensCut": self._tokens_cut.most_common(),
            "tokensLeft": self._tokens_left.total(),
            "counts": {name: each.offered for name, each in self._lists.items()},
            "pages": pages,
        }


class _Entry(NamedTuple):
    rank: float
    number: int  # Of equal ranks, the earlier page wins.
    host: str | None
    page: dict[str, Any]


class _Shortlist:
    """Keeps the pages of lowest rank. Once it is full, a host with many gives way to others."""

    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self.offered = 0

    @property
    def pages(self) -> list[dict[str, Any]]:
        return [entry.page for entry in self._entries]

    def offer(self, rank: float, finding: Finding) -> None:
        self.offered += 1
        entry = _Entry(rank, self.offered, host_of(finding.verdict.url), {})
        insort(self._entries, entry)
        if len(self._entries) > PAGES_A_LIST:
            hosts = Counter(each.host for each in self._entries if each.host)
            surplus = [each for each in self._entries if hosts[each.host or ""] > _PAGES_A_HOST]
            self._entries.remove((surplus or self._entries)[-1])
        if entry in self._entries:
            entry.page.update(finding.heading() | kept_and_cut(finding.verdict))
