"""Resolves every model's back-off ahead of time, so that one row of bytes scores a token.

With B(g) the summed back-off costs of g and its suffixes, a token whose longest match is g, after
a token whose longest match was h, costs p(g) - B(prefix of g) + B(h). Over a sentence each B(h)
can be charged a token early, so a row holds the single number p(g) - B(prefix of g) + B(g) for
each model (Heafield, Koehn and Lavie 2012). Two more bytes recover single tokens' costs in the
base model: its B(g), and the length of its own longest match.
"""

import math

import numpy as np
from numpy.typing import NDArray

from stream_app.errors import BundleError

from .store import NgramStore
from .table import BIAS, BUCKET_SLOTS, VECTOR_BYTES, extend_hashes, insert

# Of 16 slots; at this load one bucket in 50 is full and sends a lookup on to the next.
_NGRAMS_PER_BUCKET = 9


def row_width(models: int) -> int:
    return math.ceil((models + 2) / VECTOR_BYTES) * VECTOR_BYTES


def fuse(store: NgramStore) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Gives buckets of fingerprints, and a row for each word and then for each bucket's slot."""
    words, width = len(store.top_words), row_width(len(store.genres))
    buckets = sum(len(level.word) for level in store.levels[1:]) // _NGRAMS_PER_BUCKET + 1
    keys = np.zeros((buckets + 1, BUCKET_SLOTS), dtype=np.uint32)
    table = np.zeros((words + keys.size, width), dtype=np.uint8)
    slots = table.view(f"V{width}")[:, 0]
    hashes = np.zeros(1, dtype=np.uint64)
    for length, (level, rows) in enumerate(zip(store.levels, _rows(store), strict=True), 1):
        hashes = extend_hashes(hashes[level.prefix], level.word)
        indices = level.word if length == 1 else words + insert(keys, hashes)
        slots[indices] = rows.view(slots.dtype)[:, 0]
    return keys, table


def _rows(store: NgramStore) -> list[NDArray[np.uint8]]:
    models = len(store.genres)
    rows = [np.zeros((len(level.word), row_width(models)), np.uint8) for level in store.levels]
    suffixes = _suffixes(store)
    for model in range(models):
        cost = backoff = summed = matched = np.zeros(1, dtype=np.int16)
        for depth, (level, suffix) in enumerate(zip(store.levels, suffixes, strict=True)):
            held = level.held_by(model)
            cost = backoff.take(level.prefix) + cost.take(suffix)
            cost[held] = level.costs[model]
            backoff = np.zeros_like(cost)
            backoff[held] = level.backoffs[model]
            before, summed = summed.take(level.prefix), summed.take(suffix) + backoff
            rows[depth][:, model] = np.clip(cost - before + summed + BIAS, 0, 255)
            if model == 0:
                matched = matched.take(suffix)
                matched[held] = depth + 1
                rows[depth][:, models] = np.minimum(summed, 255)
                rows[depth][:, models + 1] = matched
    return rows


def _suffixes(store: NgramStore) -> list[NDArray[np.intp]]:
    """Gives each n-gram the index of its last n - 1 words in the level below."""
    suffixes = [np.zeros(len(store.levels[0].word), dtype=np.intp)]
    for below, level in zip(store.levels, store.levels[1:], strict=False):
        keys, wanted = below.keys(), suffixes[-1][level.prefix] << 16 | level.word
        indices = np.searchsorted(keys, wanted)
        if np.any(keys.take(indices, mode="clip") != wanted):
            raise BundleError("a language model holds an n-gram without its suffix")
        suffixes.append(indices)
    return suffixes
