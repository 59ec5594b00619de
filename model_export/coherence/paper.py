"""The system of Burstein et al.: a decision tree from five feature groups to low or high."""

from collections.abc import Iterable, Sequence

from sklearn.tree import DecisionTreeClassifier

from model_export.learning.arrays import Flags, Floats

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


def fit_tree(rows: Floats, low: Flags, seed: int = 0) -> DecisionTreeClassifier:
    """Splits by entropy, as C5.0 does; a limit on its size stands in for C5.0's pruning."""
    tree = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=16, min_samples_leaf=10, random_state=seed
    )
    return tree.fit(rows, low)
