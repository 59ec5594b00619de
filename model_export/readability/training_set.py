"""Examples with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model_export.learning.arrays import Flags, Floats, Integers
from model_export.learning.describing import describe
from stream_app.features.group import Matrix
from stream_app.scoring.pipeline import Pipeline

from .bag_of_words import BagOfWords
from .examples import WRAPPED, Example


@dataclass(frozen=True)
class TrainingSet:
    """Each array has an entry for each example."""

    examples: Sequence[Example]
    rows: Matrix
    scorable: Flags
    scores: Floats
    weights: Floats
    kinds: NDArray[np.str_]
    groups: NDArray[np.str_]

    @classmethod
    def describe(
        cls, examples: Sequence[Example], pipeline: Pipeline, bag: BagOfWords | None = None
    ) -> Self:
        """The features of `bag`, if it is given, follow the pipeline's."""
        further = None if bag is None else partial(bag.features, examples)
        rows, scorable = describe([example.text for example in examples], pipeline, further)
        fields = "score", "weight", "kind", "group"
        arrays = (np.array([getattr(each, field) for each in examples]) for field in fields)
        return cls(examples, rows, scorable, *arrays)

    def select(self, chosen: Flags) -> Self:
        examples, *arrays = vars(self).values()
        return type(self)(list(compress(examples, chosen)), *(array[chosen] for array in arrays))

    @property
    def copies(self) -> Flags:
        return np.array([example.is_copy for example in self.examples], bool)

    @property
    def rated(self) -> Flags:
        return ~np.isnan(self.scores)

    @property
    def wrapping_pairs(self) -> Integers:
        """The row of each rated text that is no copy, beside that of its wrapped copy."""
        sides = self.rated & ~self.copies, self.kinds == WRAPPED
        return np.column_stack([*map(np.flatnonzero, sides)])

    def folds(self, fold_of_group: dict[str, int]) -> Integers:
        """Each example's fold; -1, which is never tested, for a group that has none."""
        return np.array([fold_of_group.get(group, -1) for group in self.groups.tolist()])
