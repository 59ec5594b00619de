"""The entity grid (Barzilay and Lapata 2008) and its type/token ratios (Burstein et al. 2013).

An entity is a noun or a pronoun, whatever its inflection. Only the grid's filled cells are listed.
"""

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis, Reserved
from stream_app.analysis.syntax.codes import Role, Tag
from stream_app.features.group import Matrix, Ranges
from stream_app.features.runs import Runs

_ROLES = ("none", "other", "object", "subject")  # in the order of Role
_TRANSITIONS = [f"{before}_{after}" for before in _ROLES for after in _ROLES]
_KINDS = len(_TRANSITIONS)


class EntityGrid:
    names = (*(f"grid_{n}" for n in _TRANSITIONS), *(f"type_token_{n}" for n in _TRANSITIONS[1:]))

    def __init__(self, arrays: Arrays) -> None:
        self._stems = arrays["stems"]

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        windows = Runs(ranges)
        term, row, role = self._cells(analysis, windows)
        window, sentence = windows.owners[row], windows.sentences[row]
        is_new = (np.diff(term, prepend=-1) != 0) | (np.diff(window, prepend=-1) != 0)
        follows = ~is_new & (np.diff(row, prepend=0) == 1)

        # A transition leads into each cell, and out of those that an empty cell follows.
        into = np.flatnonzero(sentence > ranges[window, 0])
        out_of = np.flatnonzero((sentence + 1 < ranges[window, 1]) & ~np.roll(follows, -1))
        before = np.roll(role, 1) * follows
        cells = np.append(into, out_of)
        kinds = np.append(before[into] * len(_ROLES) + role[into], role[out_of] * len(_ROLES))
        made = np.zeros((is_new.sum(), _KINDS), bool)
        made[np.cumsum(is_new)[cells] - 1, kinds] = True
        entities, their_kinds = np.nonzero(made)
        tokens, types = (
            np.bincount(keys, minlength=len(ranges) * _KINDS).reshape(-1, _KINDS)
            for keys in (
                window[cells] * _KINDS + kinds,
                window[is_new][entities] * _KINDS + their_kinds,
            )
        )
        total = np.bincount(window[is_new], minlength=len(ranges)) * (windows.sizes - 1)
        tokens[:, 0] = total - tokens.sum(axis=1)
        out[:, :_KINDS] = tokens / np.maximum(total, 1)[:, None]
        out[:, _KINDS:] = (types / np.maximum(tokens, 1))[:, 1:]

    def _cells(self, analysis: Analysis, windows: Runs) -> tuple[NDArray[np.int64], ...]:
        """Gives each filled cell's term, index in `windows.sentences` and role, sorted so."""
        sentences, tokens = analysis.sentences[windows.sentences], analysis.tokens
        mentions = np.flatnonzero((tokens["tag"] >= Tag.NN) & (tokens["tag"] <= Tag.PRP_POSSESSIVE))
        bounds = np.column_stack([sentences["first"], sentences["end"]])
        runs = Runs(mentions.searchsorted(bounds).astype(np.int32))
        tokens = tokens.take(mentions[runs.sentences])
        # Words outside the vocabulary share an id, so their spelling tells them apart.
        words = tokens["word"]
        terms = np.where(words >= Reserved.FIRST_WORD, self._stems[words], tokens["form"])
        roles = tokens["role"].clip(int(Role.OTHER), int(Role.SUBJECT))
        # One sort orders all three. Of a sentence's mentions, the last then has the highest role.
        keys = np.sort(terms.astype(np.int64) << 31 | runs.owners << 2 | roles)
        keys = keys[np.diff(keys >> 2, append=-1) != 0]
        return keys >> 31, keys % 2**31 >> 2, keys & 3
