"""The routes and reasons of some documents, at each of the thresholds that the page offers."""

from collections import Counter

from stream_app.report.survey import Finding


class Outcomes:
    def __init__(self) -> None:
        self.documents: Counter[int] = Counter()  # by the thresholds that they pass
        self._reasons: Counter[tuple[str, int]] = Counter()

    @property
    def entries(self) -> int:
        return len(self.documents) + len(self._reasons)

    def add(self, finding: Finding) -> None:
        self.documents[finding.passes] += 1
        self._reasons.update(finding.reasons.items())

    def unreadable(self, index: int) -> int:
        return sum(count for passes, count in self.documents.items() if passes <= index)

    def reasons(self, index: int) -> list[tuple[str, int]]:
        """Gives the reasons at one threshold with their counts, the commonest first."""
        counts: Counter[str] = Counter()
        for (reason, first), count in self._reasons.items():
            if first <= index:
                counts[reason] += count
        return sorted(counts.items(), key=lambda row: (-row[1], row[0]))
