"""The bag-of-words models: two rows of the table for each token."""

from stream_app.analysis.layout import STEPS_PER_DECADE, Listed, Shape
from stream_app.features.bag_of_words import FITS, KIND_BITS, PRIOR


def _kind(token):
    if token.shape & Shape.WORD and not token.listed & Listed.STOP:
        case = token.shape & (Shape.CAPITALISED | Shape.UPPER | Shape.HAS_DIGIT)
        return int(1 << 16 | case | token.rarity // STEPS_PER_DECADE)
    return token.word


def _rows(tokens):
    kinds = [0, *map(_kind, tokens)]
    for at, (token, following) in enumerate(zip(tokens, [*tokens[1:], tokens[-1]], strict=True)):
        spacing = int(token.shape & (Shape.JOINED | Shape.LINE_START))
        mixed = (4 * kinds[at] + min(token.order, 3)) * 0x9E3779B1 + kinds[at + 1] + (spacing << 8)
        yield mixed * 0x85EBCA6B % 2**32 >> 32 - KIND_BITS
        yield 2**KIND_BITS + FITS * token.word + 2 * (token.order > 1) + (following.order > 1)


def features(sentences, arrays):
    rows = [row for sentence in sentences for row in _rows(sentence.tokens)]
    means = arrays["weights"][rows].sum(axis=0) * arrays["steps"] / (len(rows) / 2 + PRIOR)
    return {f"wording_{model}": mean for model, mean in zip(arrays["models"], means, strict=True)}
