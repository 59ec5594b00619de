"""Examples with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model_export.data.damage import TRAINED
from stream_app.features.group import Matrix
from stream_app.scoring.pipeline import Pipeline, batches

from .examples import Example


@dataclass(frozen=True)
class TrainingSet:
    """Each array has an entry for each example."""

    examples: Sequence[Example]
    rows: Matrix
    scorable: NDArray[np.bool_]
    scores: NDArray[np.float64]
    weights: NDArray[np.float64]
    kinds: NDArray[np.str_]
    groups: NDArray[np.str_]

    @classmethod
    def describe(cls, examples: Sequence[Example], pipeline: Pipeline) -> Self:
        texts = [example.text for example in examples]
        screened = [
            pipeline.screen(pipeline.tokeniser.analyse(texts[batch])) for batch in batches(texts)
        ]
        return cls(
            examples,
            pipeline.describe(texts),
            np.concatenate(screened) == 0,
            *(
                np.array([getattr(example, field) for example in examples])
                for field in ("score", "weight", "kind", "group")
            ),
        )

    def select(self, chosen: NDArray[np.bool_]) -> Self:
        examples, *arrays = vars(self).values()
        return type(self)(list(compress(examples, chosen)), *(array[chosen] for array in arrays))

    @property
    def wrecked(self) -> NDArray[np.bool_]:
        """The copies that were damaged past reading."""
        return np.isin(self.kinds, [damage.name for damage in TRAINED]) & (self.scores < 2.5)

    def folds(self, fold_of_group: dict[str, int]) -> NDArray[np.intp]:
        """Each example's fold; -1, which is never tested, for a group that has none."""
        return np.array([fold_of_group.get(group, -1) for group in self.groups.tolist()])
