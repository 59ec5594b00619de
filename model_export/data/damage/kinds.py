"""What a transformation is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

Donors = Sequence[str]
"""Other passages to borrow words from. A call samples a few, so a long list costs nothing."""

Transform = Callable[[str, Random, Donors], str]


def graded(change: Callable[[str, Random, float], str], low: float, high: float) -> Transform:
    """The change at a strength that each call draws from this range."""
    return lambda text, rng, donors: change(text, rng, rng.uniform(low, high))


@dataclass(frozen=True)
class Damage:
    """A way to wreck text. Each call draws its own style and strength from the generator."""

    name: str
    defect: str
    """The rubric's tag for the result."""
    apply: Transform
    score: float
    """The readability, 1 to 5, of a typical result on a clean passage; set by a model."""


@dataclass(frozen=True)
class Harmless:
    """A change of form that leaves a passage as readable as it was, or nearly."""

    name: str
    apply: Transform
    highest: float = 5.0
    """The readability of the result on a flawless passage; set by a model."""
