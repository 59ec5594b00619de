"""The system of Burstein et al.: a decision tree from five feature groups to low or high."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from model_export.learning.metrics import Flags

# Each group's features, by how their names begin.
GROUPS = {
    "Entity grid": "grid_",
    "Type/token": "type_token_",
    "Grammar errors": "error_",
    "Max LSA": "max_lsa",
    "RST": "rst_",
}


def group_columns(names: Sequence[str], groups: Iterable[str] = GROUPS) -> list[int]:
    prefixes = tuple(GROUPS[group] for group in groups)
    return [column for column, name in enumerate(names) if name.startswith(prefixes)]


def fit_tree(rows: NDArray[Any], low: Flags, seed: int = 0) -> DecisionTreeClassifier:
    """Splits by entropy, as C5.0 does; a limit on its size stands in for C5.0's pruning."""
    tree = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=16, min_samples_leaf=10, random_state=seed
    )
    return tree.fit(rows, low)


def precision_recall_f(said: Flags, true: Flags) -> tuple[float, float, float]:
    hits, guesses, cases = int((said & true).sum()), int(said.sum()), int(true.sum())
    return hits / max(guesses, 1), hits / max(cases, 1), 2 * hits / max(guesses + cases, 1)


def best_threshold(scores: NDArray[np.floating], low: Flags) -> float:
    """The score under which to say "low", for the best F; smoothed, so that it is not a fluke."""
    candidates = np.arange(1.2, 2.5, 0.01)
    f = [precision_recall_f(scores < candidate, low)[2] for candidate in candidates]
    return round(float(candidates[np.convolve(f, np.ones(21), "same").argmax()]), 2)
