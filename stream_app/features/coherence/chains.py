"""How entities run through a window, once its pronouns and names are linked to them."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.discourse.entities import NEW, EntityLinker, Kind
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.discourse.stored import Arrays
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.codes import Role
from stream_app.features.coherence.excerpts import NO_TEXT
from stream_app.features.group import Matrix, Ranges
from stream_app.features.runs import Runs

# An entity is salient if this many sentences of the window mention it.
SALIENT = 3
ROLES = {"other": Role.OTHER, "object": Role.OBJECT, "subject": Role.SUBJECT}

Flags = NDArray[np.bool_]


class EntityChains:
    def __init__(self, arrays: Arrays, space: LsaSpace) -> None:
        self._linker = EntityLinker(arrays, space)
        self.names = tuple(self._features(NO_TEXT, np.empty((0, 2), np.int32)))

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        out[:] = np.column_stack([*self._features(analysis, ranges).values()])

    def _features(self, analysis: Analysis, ranges: Ranges) -> dict[str, NDArray[Any]]:
        mentions, counts = self._linker.link(analysis, ranges)
        gap, role, before, kind, entity, sentence = (
            mentions[field].astype(np.intp)
            for field in ("gap", "role", "before", "kind", "entity", "sentence")
        )
        windows, owners = Runs(ranges), np.repeat(np.arange(len(ranges)), counts)
        place = sentence - ranges[owners, 0]
        rows = (np.cumsum(windows.sizes) - windows.sizes)[owners] + place
        boundaries = np.maximum(windows.sizes - 1, 1)
        # A window's first sentence has nothing to follow, so it gets no weight.
        tokens = (analysis.sentences["end"] - analysis.sentences["first"])[windows.sentences]
        tokens *= windows.sentences > ranges[windows.owners, 0]

        def total(values: NDArray[Any]) -> NDArray[Any]:
            return np.bincount(owners, values, len(ranges))

        def share(part: Flags, whole: Flags) -> NDArray[Any]:
            return total(part & whole) / np.maximum(total(whole), 1)

        def text_with(chosen: Flags) -> NDArray[Any]:
            return windows.mean(np.bincount(rows, chosen, len(tokens)) > 0, tokens)

        # Each cell of the grid is the first mention of an entity in a sentence.
        cell, new, given, adjacent = gap != 0, gap == NEW, gap > 0, gap == 1
        spread = np.bincount(entity, cell)[entity]
        salient, subject, later = spread >= SALIENT, role == Role.SUBJECT, place > 0
        name, third_person = kind == Kind.NAME, kind < Kind.SPEAKER

        found = {}
        for label, chosen in ("linked", adjacent), ("salient", adjacent & salient):
            codes = (owners * len(Role) + before)[chosen] * len(Role) + role[chosen]
            grid = np.bincount(codes, minlength=len(ranges) * len(Role) ** 2)
            grid = grid.reshape(-1, len(Role), len(Role))
            for first, second in product(ROLES, repeat=2):
                made = grid[:, ROLES[first], ROLES[second]]
                found[f"{label}_{first}_{second}"] = made / boundaries
        # The weighted entity graph of Guinaudeau and Strube, with salient entities weighing more.
        edges = given * role * before * np.log1p(spread) / np.maximum(gap, 1)
        found |= {
            "graph": np.log1p(total(edges) / boundaries),
            "text_continued": text_with(adjacent),
            "text_given": text_with(given),
            "text_given_subject": text_with(given & subject),
            "text_salient": text_with(salient),
            "text_tied": text_with(spread > 1),
            "new": share(new, cell & later),
            "new_subjects": share(new, cell & later & subject),
            "salient": total(salient) / np.maximum(counts, 1),
            "lone_subjects": share(spread == 1, cell & subject),
            "lone_names": share(spread == 1, new & name),
            "new_names": total(new & later & name) / boundaries,
            "given_names": total(given & name) / boundaries,
            "linked_pronouns": total(third_person & (kind[entity] > Kind.SPEAKER)) / windows.sizes,
            "unlinked_pronouns": total(third_person & third_person[entity]) / windows.sizes,
            "unnamed": total(new & (kind <= Kind.SPEAKER)),
        }
        return {f"entity_{label}": values for label, values in found.items()}
