"""Section 5.2 of Kate et al.: document probability, perplexities and posterior perplexities."""

from collections.abc import Collection, Sequence

import numpy as np

from stream_app.analysis.layout import STEPS_PER_DECADE, Analysis

from .group import Matrix, Ranges
from .windows import sums

_STEP = 1 / int(STEPS_PER_DECADE)


class LanguageModelFeatures:
    """Perplexities are given as log10. Each sentence's end counts as a token."""

    def __init__(self, genres: Sequence[str], added: Collection[str] = ()) -> None:
        # Added genres stay out of the posteriors' sum, so that they change no other feature.
        self._summed = np.array([genre not in added for genre in genres])
        self.names = (
            "normalised_probability",
            *(f"perplexity_{genre}" for genre in genres),
            *(f"posterior_{genre}" for genre in genres),
        )

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        costs, sentences = analysis.genre_surprisal, analysis.sentences
        first, end = ranges.T
        totals = sums(costs, ranges)
        events = sentences["end"][end - 1] - sentences["first"][first] + (end - first)
        logarithms = totals * (_STEP / events)[:, None]
        perplexities = np.exp(logarithms * np.log(10))
        models = costs.shape[1]
        out[:, 0] = 1 / perplexities[:, 0]
        out[:, 1 : 1 + models] = logarithms
        out[:, 1 + models :] = perplexities / perplexities[:, self._summed].sum(axis=1)[:, None]
