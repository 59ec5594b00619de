"""Several groups as one, narrowed to the features that are wanted."""

from collections.abc import Collection, Iterable

import numpy as np

from stream_app.analysis.layout import Analysis

from .group import FeatureGroup, Matrix, Ranges


class Selection:
    """A group with no wanted feature is never run. Without `wanted`, all are."""

    def __init__(self, groups: Iterable[FeatureGroup], wanted: Collection[str] | None) -> None:
        self.names: list[str] = []
        self._parts: list[tuple[FeatureGroup, list[int], slice]] = []
        for group in groups:
            kept = [at for at, name in enumerate(group.names) if wanted is None or name in wanted]
            if kept:
                first = len(self.names)
                self.names += [group.names[at] for at in kept]
                self._parts.append((group, kept, slice(first, len(self.names))))
        self.groups = [group for group, _, _ in self._parts]

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        if not len(ranges):
            return
        for group, kept, columns in self._parts:
            if len(kept) == len(group.names):
                group.fill(analysis, ranges, out[:, columns])
            else:
                whole = np.empty((len(ranges), len(group.names)), np.float32)
                group.fill(analysis, ranges, whole)
                out[:, columns] = whole[:, kept]
