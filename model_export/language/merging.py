"""Separate genre models to the one trie that a bundle stores, and back."""

from collections.abc import Mapping

import numpy as np

from stream_app.analysis.ngrams.store import ORDER, Level, NgramStore

from .estimation import GenreModel


def merge(models: Mapping[str, GenreModel]) -> NgramStore:
    levels: list[Level] = []
    for depth in range(ORDER):
        keys_below = [level.keys() for level in levels]
        keys = []
        for model in models.values():
            ids = model.ngrams[depth]
            prefix = np.zeros(len(ids), dtype=np.int64)
            for column, below in enumerate(keys_below):
                prefix = np.searchsorted(below, prefix << 16 | ids[:, column])
            keys.append(prefix << 16 | ids[:, depth])
        union = np.unique(np.concatenate(keys))
        present = np.zeros((len(models), len(union)), dtype=bool)
        costs, backoffs = [], []
        for row, held, model in zip(present, keys, models.values(), strict=True):
            order = np.argsort(held)
            row[np.searchsorted(union, held[order])] = True
            costs.append(model.costs[depth][order])
            backoffs.append(model.backoffs[depth][order])
        prefixes, words = (union >> 16).astype(np.uint32), (union & 0xFFFF).astype(np.uint16)
        levels.append(Level(prefixes, words, np.packbits(present, axis=1), costs, backoffs))
    top_words = np.column_stack([model.top_words for model in models.values()])
    return NgramStore(tuple(models), levels, top_words)


def separate(store: NgramStore) -> dict[str, GenreModel]:
    ngrams = list(store.spelled_out())
    return {
        genre: GenreModel(
            [ids[level.held_by(index)] for ids, level in zip(ngrams, store.levels, strict=True)],
            [level.costs[index] for level in store.levels],
            [level.backoffs[index] for level in store.levels],
            store.top_words[:, index],
        )
        for index, genre in enumerate(store.genres)
    }
