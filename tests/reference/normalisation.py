"""Rejoining short lines and normalising case, in plain Python."""

from itertools import groupby

from stream_app.analysis.layout import MAX_SENTENCE_TOKENS, Ending, Listed, Shape


def _opens_small(shapes, line):
    return shapes[line[0]] & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD


def _runs(lines, shapes):
    run = []
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        run.append(line)
        is_short, is_ended = line[1] - line[0] <= 3, line[3] & Ending.TERMINATED
        if not following or is_ended or not (is_short or _opens_small(shapes, following)):
            yield run
            run = []


def _rejoined(lines, shapes):
    for run in _runs(lines, shapes):
        (first, _, document, _), (_, end, _, ending) = run[0], run[-1]
        small = sum(_opens_small(shapes, line) for line in run[1:])
        fits = end - first <= MAX_SENTENCE_TOKENS
        if ending & Ending.TERMINATED and 3 * small >= len(run) - 1 and fits:
            yield first, end, document, ending
        else:
            yield from run


def _is_in_capitals(places, shapes, listed, ending):
    words = [at for at in places if not shapes[at] & (Shape.CLITIC | Shape.JOINED)]
    closed = sum(bool(listed[at] & Listed.STOP) for at in words)
    upper = sum(bool(shapes[at] & Shape.UPPER) for at in words)
    return (
        all(shapes[at] & Shape.CAPITALISED for at in words)
        and 5 <= len(words) <= 6 * closed
        and (ending & Ending.TERMINATED or 2 * upper > len(words))
    )


def normalise(analysis):
    """The sentences, and each token's shape."""
    shapes, listed = analysis.tokens["shape"].tolist(), analysis.tokens["listed"].tolist()
    documents = groupby(analysis.sentences.tolist(), key=lambda sentence: sentence[2])
    sentences = [each for _, lines in documents for each in _rejoined([*lines], shapes)]
    for first, end, _, ending in sentences:
        words = [at for at in range(first, end) if shapes[at] & Shape.WORD]
        for at in words if _is_in_capitals(words, shapes, listed, ending) else ():
            shapes[at] &= ~int(Shape.UPPER | Shape.MIXED_CASE)
            is_common = listed[at] & (Listed.DICTIONARY | Listed.PROPER) == Listed.DICTIONARY
            if at > words[0] and (listed[at] & Listed.STOP or is_common):
                shapes[at] &= ~int(Shape.CAPITALISED)
    return sentences, shapes
