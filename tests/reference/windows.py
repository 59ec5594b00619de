"""A document cut into equal parts; a sentence goes to the part that holds its middle."""

from fractions import Fraction
from itertools import accumulate, groupby
from math import ceil

from stream_app.features.windows import WINDOW_TOKENS


def sentences_in_each_window(lengths, unspaced=False):
    total = sum(lengths)
    parts = max(1, int(total / WINDOW_TOKENS / (1 + unspaced) + 0.5))
    middles = [end - Fraction(n, 2) for end, n in zip(accumulate(lengths), lengths, strict=True)]
    return [len(list(run)) for _, run in groupby(ceil(at * parts / total) for at in middles)]
