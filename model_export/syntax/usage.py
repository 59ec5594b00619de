"""Trains the usage model to find the mistakes that were put into clean text."""

from collections.abc import Iterable

import numpy as np

from model_export.learning.arrays import Arrays, Integers, one_hot
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import MISTAKE_COUNT
from stream_app.analysis.syntax.usage import KINDS, MARGIN, ROWS, UsageModel

from .linear import fit_softmax, quantised
from .mistakes import MistakeMaker

_CORRECT_KEPT = 0.2
# Real text has fewer mistakes than was put in, so a mistake needs this much more in log odds.
_CAUTION = 0.25


def train_usage(
    parsed: Iterable[Analysis], maker: MistakeMaker, syntax: Syntax, arrays: Arrays, vocabulary: int
) -> Integers:
    rng = np.random.default_rng(0)
    untrained = {"usage_weights": np.zeros((ROWS, len(KINDS)), np.int8), MARGIN: np.ones(1, "u1")}
    model = UsageModel({**arrays, **untrained}, vocabulary)
    class_of = np.zeros(MISTAKE_COUNT, np.uint8)
    class_of[list(KINDS)] = 1 + np.arange(len(KINDS))
    rows, labels = [], []
    for clean in parsed:
        spoiled, mistakes = maker.spoil(clean, rng)
        # Parsed again, since the model will only ever see a parse that its mistakes have bent.
        syntax.annotate(spoiled)
        kept = (mistakes > 0) | (rng.random(len(mistakes)) < _CORRECT_KEPT)
        rows.append(model.features(spoiled)[kept])
        labels.append(class_of[mistakes[kept]])
    design = one_hot(np.concatenate(rows), ROWS)
    weights, _ = fit_softmax(
        design, np.concatenate(labels), 1 + len(KINDS), epochs=2, rate=0.15, dropout=0
    )
    shift = (np.log(_CORRECT_KEPT) - _CAUTION) / rows[0].shape[1]
    return quantised(weights[:, 1:] - weights[:, :1] + shift)
