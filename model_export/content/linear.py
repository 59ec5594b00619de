"""The hashed linear models: of a block's words, and of the names in the markup above it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from model_export.content.conventions import LOAN_WORDS, holds_any, role_bits
from model_export.content.example import MADE_UP, Example, blocks_of
from model_export.content.real_pages import RECIPES
from model_export.content.whole_texts import NOTICE
from model_export.learning.arrays import Floats, to_int8
from model_export.learning.linear import fit_linear
from stream_app.pages.features.description import (
    NAME_BUCKETS,
    OPENING_BUCKETS,
    STEPS,
    WORD_BUCKETS,
    Description,
)

Table = NDArray[np.int8]

_COMMON_WORDS = 60
_FEWEST_HOSTS = 3  # that use a word or a name, for it to get a weight
_DRAWS = 800_000
_KINDS = ("forum",), ("listing", "collection", "product"), ("documentation",)


def block_weights(page: Example, words: NDArray[np.int32]) -> Floats:
    """Gives about what a wrong choice for each block costs the page's word F."""
    # On a made-up story every part is there to be learnt, however short.
    weights = (words + 0.2) ** (0.4 if page.kind == "story" else 0.8)
    weights /= weights @ (0.3 + 0.7 * page.shares)
    return weights * (page.shares >= 0.5) if page.set == RECIPES else weights


def commonest_words(pages: Sequence[Example]) -> str:
    """They show that a page is in English. Numbers, symbols and single letters would not."""
    counts = Counter(word for page in pages for word in re.findall(r"\b[a-z]{2,}\b", page.gold))
    return " ".join(word for word, _ in counts.most_common(_COMMON_WORDS))


class LinearModels:
    """Holds the sparse inputs of some HTML pages, to fit on any part of them."""

    def __init__(self, pages: Sequence[Example]) -> None:
        blocks = blocks_of(*(page.document for page in pages))
        inputs = Description(blocks).sparse_inputs()
        self._page = np.repeat(np.arange(len(pages)), np.diff(blocks.bounds))
        self._host = np.unique([page.host for page in pages], return_inverse=True)[1][self._page]
        self._shares = np.concatenate([page.shares for page in pages])
        counts = np.split(inputs.counts, blocks.bounds[1:-1])
        self._weights = np.concatenate([*map(block_weights, pages, counts)])
        mentions = np.array([bool(NOTICE.search(block)) for page in pages for block in page.blocks])
        self._is_notice = mentions & (self._shares < 0.2) & (inputs.counts > 5)
        # Content that uses a notice's words is what tells the words apart from the notice.
        self._notice_weights = np.where(
            self._is_notice, 30, (self._shares > 0.8) * (1 + 14 * mentions)
        )

        buckets, starts = inputs.words, inputs.word_starts
        self._words = _unit_rows(buckets, starts, WORD_BUCKETS)
        ranks = np.arange(len(buckets)) - np.repeat(starts[:-1], np.diff(starts))
        opening_starts = np.r_[0, np.cumsum(np.minimum(np.diff(starts), OPENING_BUCKETS))]
        self._openings = _unit_rows(buckets[ranks < OPENING_BUCKETS], opening_starts, WORD_BUCKETS)
        self._is_real = np.array([page.set != MADE_UP for page in pages])
        self._common = holds_any(commonest_words(pages))

        self._names = _unit_rows(inputs.names, inputs.name_starts, NAME_BUCKETS)
        self._paths, self._says = _ancestry(inputs.elements, inputs.parents), inputs.says
        self._kinds = np.array([page.kind for page in pages])
        by_page = sparse.csr_array(
            (np.ones(len(self._page)), (self._page, np.arange(len(self._page))))
        )
        used = sparse.csr_array(by_page @ self._paths @ self._names > 0)
        self._page_names = _unit_rows(used.indices, used.indptr, NAME_BUCKETS)

    def fit(self, chosen: NDArray[np.bool_]) -> tuple[Table, Table]:
        """The tables of words and of names, from the chosen pages."""
        # Made-up pages teach only openings, such as "Related:". Their markup is not the web's.
        openings, chosen = self._weights * chosen[self._page], chosen & self._is_real
        weights, shares = self._weights * chosen[self._page], self._shares
        by_host = self._by_host(weights)
        words = self._words @ _used(by_host @ self._words)
        common_names = _used(by_host @ self._paths @ self._names)
        names, page_names = self._names @ common_names, self._page_names @ common_names
        notices = weights * self._notice_weights
        inside = self._paths.T @ weights
        element_shares = self._paths.T @ (weights * shares) / np.maximum(inside, 1e-9)
        on_paths = self._paths @ sparse.diags_array(self._says)
        opening_words = self._openings @ _used(self._by_host(openings) @ self._openings)
        in_threads = weights * (0.02 + (self._kinds == "forum"))[self._page]
        word_columns = [
            _fit(words, shares, weights, cost=7000),
            _fit(words, self._is_notice, notices, cost=10_000),
            _fit(opening_words, shares, openings, cost=10_000),
            self._common / STEPS,
            holds_any(LOAN_WORDS) / STEPS,
        ]
        name_columns = [
            _fit(on_paths, shares, weights, cost=200, times=names),
            _fit(names, element_shares, inside**0.7 * self._says, cost=2000),
            _fit(on_paths, shares, in_threads, cost=200, times=names),
            *(_fit(page_names, np.isin(self._kinds, each), chosen * 1.0, 2000) for each in _KINDS),
        ]
        roles = role_bits().view(np.int8).reshape(-1, 2)
        return _table(word_columns), np.hstack([_table(name_columns), roles])

    def _by_host(self, weights: Floats) -> sparse.csr_array:
        return sparse.csr_array((weights, (self._host, np.arange(len(weights)))))


def _unit_rows(buckets: NDArray[np.int32], starts: NDArray[Any], width: int) -> sparse.csr_array:
    counts = np.diff(starts)
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32)
    return sparse.csr_array((values, buckets, starts), shape=(len(counts), width))


def _ancestry(owners: NDArray[np.int32], parents: NDArray[np.int32]) -> sparse.csr_array:
    """Blocks by elements: 1 where the element holds the block."""
    blocks, elements, pairs = np.arange(len(owners)), owners, []
    while len(blocks):
        pairs.append((blocks, elements))
        has_parent = parents[elements] >= 0
        blocks, elements = blocks[has_parent], parents[elements[has_parent]]
    cells = np.concatenate(pairs, axis=1)
    ones = np.ones(cells.shape[1], dtype=np.float32)
    return sparse.csr_array((ones, tuple(cells)), shape=(len(owners), len(parents)))


def _used(by_host: sparse.csr_array) -> sparse.csr_array:
    """Multiplying by this clears the columns that too few hosts use."""
    is_used = (by_host > 0).sum(axis=0) >= _FEWEST_HOSTS
    return sparse.diags_array(is_used.astype(np.float32)).tocsr()


def _fit(rows: Any, shares: Any, weights: Floats, cost: float, times: Any = None) -> Floats:
    """Rows are drawn by weight, and their labels by share. `cost` is that of all the draws."""
    rng, draws = np.random.default_rng(0), min(_DRAWS, 20 * len(weights))
    drawn = rng.choice(len(weights), draws, p=weights / weights.sum())
    pairs, counts = np.unique(2 * drawn + (rng.random(draws) < shares[drawn]), return_counts=True)
    drawn, labels = np.divmod(pairs, 2)
    design = rows[drawn] if times is None else rows[drawn] @ times
    model = fit_linear(design, labels, cost / draws, sample_weights=counts, intercept=True)
    return model.weights[:, 0]


def _table(columns: list[Floats]) -> Table:
    return to_int8(np.stack(columns, axis=1) * STEPS)
