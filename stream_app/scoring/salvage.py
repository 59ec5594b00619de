"""The stretches of a page that extraction can keep."""

import numpy as np
from numpy.typing import NDArray

from .explain import characters, runs
from .sentence_scores import SentenceScores

# What a change between keeping and dropping costs, in tokens times points of score. It keeps a
# heading inside an article, and drops one good line inside a menu.
SWITCH_COST = 25.0


def readable_spans(scored: SentenceScores, document: int, bar: float) -> list[tuple[int, int]]:
    first, end = scored.analysis.documents[document]
    gains = (scored.scores[first:end] - bar) * scored.tokens[first:end]
    kept = best_stretches(gains.tolist(), SWITCH_COST)
    return [characters(scored.analysis, first + start, first + stop) for start, stop in runs(kept)]


def best_stretches(gains: list[float], switch_cost: float) -> NDArray[np.bool_]:
    """The sentences to keep for the greatest total gain, less the cost of each switch."""
    # How much better it is to be keeping than dropping after each sentence.
    leads, lead = [], 0.0
    for gain in gains:
        lead = min(max(lead, -switch_cost), switch_cost) + gain
        leads.append(lead)
    kept = np.empty(len(gains), dtype=bool)
    keeping = lead >= 0
    for at in reversed(range(len(gains))):
        if abs(leads[at]) > switch_cost:
            keeping = leads[at] > 0
        kept[at] = keeping
    return kept
