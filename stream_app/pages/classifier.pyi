from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from stream_app.pages.blocks import Blocks

SIZES: tuple[int, int, int, int]

class Choice(NamedTuple):
    reasons: bytes
    words: list[int]
    visible_words: int
    has_content: bool
    is_as_ruled: bool

@disjoint_base
class BlockModel:
    def __init__(
        self,
        word_weights: NDArray[np.int8],
        name_weights: NDArray[np.int8],
        network: dict[str, Any],
        tuning: dict[str, float],
    ) -> None: ...
    def choose(self, blocks: Blocks, cuts_plain_text: bool) -> list[Choice]: ...

def page_probabilities(network: dict[str, Any], rows: NDArray[np.float32]) -> list[float]: ...
