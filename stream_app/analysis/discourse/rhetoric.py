"""The vocabulary and the records of Rhetorical Structure Theory (RST)."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The coarse relation classes of the GUM treebank.
RELATIONS = (
    "adversative",
    "attribution",
    "causal",
    "context",
    "contingency",
    "elaboration",
    "evaluation",
    "explanation",
    "joint",
    "mode",
    "organization",
    "purpose",
    "restatement",
    "same",
    "topic",
)


class Nucleus(IntEnum):
    """Which of a node's two children carries its point."""

    LEFT = 0
    RIGHT = 1
    BOTH = 2


# An elementary discourse unit: its tokens, and the sentence in which it begins.
UNIT = np.dtype([("first", "i4"), ("end", "i4"), ("sentence", "i4")])

# Joins units [first, split) to units [split, end). `parent` is a node's index, or -1 at a root.
NODE = np.dtype(
    [(field, "i4") for field in ("first", "split", "end", "relation", "nucleus", "parent")]
)


class Forest(NamedTuple):
    """Binary trees, children before parents: tree i is nodes[offsets[i]:offsets[i + 1]]."""

    nodes: NDArray[np.void]
    offsets: NDArray[np.intp]
