"""Everything that decides a scorer's verdicts."""

import os
from dataclasses import dataclass

from stream_app.errors import ReadgateError

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Settings:
    model: PathLike | None
    threshold: float | None
    engine: str
    profile: str
    coherence: bool
    min_coherence: float | None
    explain: bool
    salvage: bool
    features: bool
    kenlm_model: PathLike | None
    min_perplexity: float | None
    max_perplexity: float | None

    def __post_init__(self) -> None:
        for name, lowest, highest in (
            ("threshold", 1, 5),
            ("min_coherence", 1, 3),
            ("min_perplexity", 0, float("inf")),
            ("max_perplexity", self.min_perplexity or 0, float("inf")),
        ):
            value = getattr(self, name)
            if value is not None and not lowest <= value <= highest:
                raise ReadgateError(f"{name} must lie between {lowest} and {highest}, not {value}")
        bounded = self.min_perplexity is not None or self.max_perplexity is not None
        if bounded and self.kenlm_model is None:
            raise ReadgateError("a bound on perplexity needs a model: give --kenlm-model")
