import numpy as np
from numpy.typing import NDArray

SLOTS: int
STEPS: int
LONGEST_TEXT: int

def sentence_slots(text: str) -> list[bytes]: ...
def slot_value(slots: int) -> float: ...
def notice_logits(
    texts: list[str | None] | list[str], weights: NDArray[np.int8], bias: float
) -> NDArray[np.float64]: ...
