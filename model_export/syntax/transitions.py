"""Counts tag trigrams in prose, and in the same prose with each sentence's words shuffled."""

from collections.abc import Iterable

import numpy as np

from model_export.learning.arrays import Integers
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import TAG_COUNT, Tag

from .linear import quantised

_SHAPE = (TAG_COUNT,) * 3
_SMOOTHING = 10.0


def _trigram_counts(analysis: Analysis) -> Integers:
    tags = analysis.tokens["tag"]
    previous = np.roll(tags, 1)
    previous[analysis.sentences["first"]] = Tag.NO_TAG
    earlier = np.roll(previous, 1)
    earlier[analysis.sentences["first"]] = Tag.NO_TAG
    trigrams = np.ravel_multi_index((earlier, previous, tags), _SHAPE)
    return np.bincount(trigrams, minlength=TAG_COUNT**3)


def _shuffled(analysis: Analysis, rng: np.random.Generator) -> Analysis:
    """Marks stay where they are, so that only the order of words tells the two apart."""
    sentences, tokens = analysis.sentences, analysis.tokens.copy()
    sentence = np.repeat(np.arange(len(sentences)), sentences["end"] - sentences["first"])
    words = np.flatnonzero(tokens["shape"] & (Shape.WORD | Shape.NUMBER))
    tokens[words] = tokens[words[np.argsort(sentence[words] + rng.random(len(words)))]]
    return Analysis(analysis.texts, tokens, sentences, analysis.documents)


def train_transitions(parsed: Iterable[Analysis], syntax: Syntax) -> Integers:
    rng = np.random.default_rng(0)
    prose, salad = np.zeros(TAG_COUNT**3), np.zeros(TAG_COUNT**3)
    for analysis in parsed:
        shuffled = _shuffled(analysis, rng)
        syntax.annotate(shuffled)
        prose += _trigram_counts(analysis)
        salad += _trigram_counts(shuffled)
    trigrams = prose.reshape(_SHAPE)
    chance = np.full(TAG_COUNT, 1 / TAG_COUNT)
    for counts in (trigrams.sum(axis=(0, 1)), trigrams.sum(axis=0), trigrams):
        chance = (counts + _SMOOTHING * chance) / (counts.sum(axis=-1, keepdims=True) + _SMOOTHING)
    disorder = np.log((salad + _SMOOTHING) / (prose + _SMOOTHING))
    return quantised(np.column_stack([-np.log(chance).ravel(), disorder]))
