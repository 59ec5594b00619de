"""The tokens of a script without capitals, given the shapes that they would have in English."""

from itertools import pairwise

from stream_app.analysis.layout import Listed, Reserved, Shape
from stream_app.analysis.lexicon import LOAN
from tests.reference.sentences import bullet_length, is_mark, size

SPELLING = Shape.CAPITALISED | Shape.UPPER | Shape.MIXED_CASE | Shape.HAS_DIGIT


def level_words(tokens, ids, language):
    for before, token in pairwise(tokens):
        if before.shape & Shape.UNSPACED and not token.shape & Shape.PUNCTUATION:
            token.shape &= ~Shape.JOINED
        if language.unspaced and token.start > before.end and not token.shape & Shape.LINE_START:
            token.shape |= Shape.AFTER_SPACE
    for token in tokens:
        token.shape |= Shape.UNSPACED * language.unspaced
        if token.shape & Shape.NON_LATIN and not token.shape & Shape.ACCENTED and size(token) < 18:
            token.shape &= ~SPELLING
            token.word = ids.get(LOAN, Reserved.RARE_NAME)
            token.listed = Listed.COMMON | Listed.DICTIONARY


def fills(width, column):
    return 16 <= width <= 125 and abs(width - column) <= width / 8


def follows_quotation(before, token):
    is_particle = token.shape & Shape.UNSPACED and token.listed & Listed.FUNCTION
    is_closer = is_mark(before, "\"')]") and before.shape & Shape.JOINED
    return is_particle and is_closer and not token.shape & Shape.LINE_START


def mark_openings(tokens):
    starts = [at for at, token in enumerate(tokens) if token.shape & Shape.LINE_START]
    opens, width, column = True, 0, 0
    for first, end in pairwise([*starts, len(tokens)]):
        last, next_width = tokens[first - 1], tokens[end - 1].end - tokens[first].start
        is_letter = tokens[first].shape & Shape.WORD and not tokens[first].shape & Shape.NON_LATIN
        opens = opens or (not is_letter and bullet_length(tokens[first : first + 4]))
        if not opens and (fills(width, next_width) or fills(width, column)):
            column = width
        elif not (is_mark(last, ",") or last.listed & Listed.CONNECTOR):
            opens = True
        if not opens:
            tokens[first].shape &= ~Shape.LINE_START
            tokens[first].shape |= Shape.JOINED * bool(tokens[first].shape & Shape.PUNCTUATION)
        width = next_width
        for at, token in enumerate(tokens[first:end], first):
            runs_on = token.shape & Shape.JOINED or follows_quotation(tokens[at - 1], token)
            if opens and token.shape & Shape.WORD and not runs_on:
                token.shape |= Shape.CAPITALISED
            opens = is_mark(token, ".!?…") or (opens and not token.shape & Shape.WORD)
