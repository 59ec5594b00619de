"""Trains the usage model to find the mistakes that were put into clean text."""

from collections.abc import Iterable

import numpy as np

from model_export.learning.arrays import Arrays, Floats, Integers, one_hot
from model_export.learning.linear import fit_linear
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import MISTAKE_COUNT
from stream_app.analysis.syntax.usage import KINDS, MARGIN, ROWS, UsageModel

from .linear import quantised
from .mistakes import MistakeMaker

_CORRECT_KEPT, _COST = 0.2, 0.025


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
    table, answers = np.concatenate(rows), np.concatenate(labels)
    columns = [_fit_kind(table, answers, 1 + kind) for kind in range(len(KINDS))]
    return quantised(np.hstack(columns))


def _fit_kind(table: Integers, answers: Integers, kind: int) -> Floats:
    """Gives the log odds of one kind of mistake against none."""
    chosen = np.isin(answers, (0, kind))
    design, is_wrong = one_hot(table[chosen], ROWS), answers[chosen] == kind
    weights = np.where(is_wrong, 1, 1 / _CORRECT_KEPT)
    model = fit_linear(design, is_wrong, _COST, sample_weights=weights, intercept=True)
    # The served model has no bias, so each of a token's features carries a part of it.
    return model.weights + model.bias / table.shape[1]
