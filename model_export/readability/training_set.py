"""Examples with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model_export.data.damage import TRAINED
from stream_app.features.group import Matrix
from stream_app.features.wording import MODELS
from stream_app.scoring.pipeline import Pipeline, batches
from stream_app.scoring.windows import Windows

from .examples import Example
from .wording import Wording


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
    def describe(
        cls, examples: Sequence[Example], pipeline: Pipeline, wording: Wording | None = None
    ) -> Self:
        """The features of `wording`, if it is given, follow the pipeline's."""
        width = len(pipeline.names) + (MODELS if wording else 0)
        rows, scorable = np.zeros((len(examples), width), np.float32), np.zeros(len(examples), bool)
        texts = [example.text for example in examples]
        for batch in batches(texts):
            analysis = pipeline.analyse(texts[batch])
            cut = Windows(analysis)
            features = pipeline.features(analysis, cut.ranges)
            if wording:
                held_out = wording.features(examples[batch], analysis, cut.ranges)
                features = np.hstack([features, held_out])
            rows[batch][cut.documents] = cut.mean(features)
            scorable[batch] = pipeline.screen(analysis) == 0
        return cls(
            examples,
            rows,
            scorable,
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

    @property
    def copies(self) -> NDArray[np.bool_]:
        return np.array([example.is_copy for example in self.examples], bool)

    def folds(self, fold_of_group: dict[str, int]) -> NDArray[np.intp]:
        """Each example's fold; -1, which is never tested, for a group that has none."""
        return np.array([fold_of_group.get(group, -1) for group in self.groups.tolist()])
