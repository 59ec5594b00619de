from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon
from stream_app.features.group import Matrix, Ranges

NAMES: list[str]

@disjoint_base
class LexicalFeatures:
    names: tuple[str, ...]
    def __init__(
        self, genres: Sequence[str], top_words: NDArray[np.uint8], lexicon: Lexicon
    ) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
