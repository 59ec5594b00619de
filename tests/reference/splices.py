"""Line breaks inside sentences, and the edges of words that an earlier sentence had."""

from stream_app.analysis.layout import STEPS_PER_DECADE, Ending, Listed, Shape
from tests.reference.records import is_small, mean, tokens_of
from tests.reference.repetition import previous_places

PRIOR = 3


def _is_word(token):
    return bool(token.shape & Shape.WORD)


def _gain(token):
    return (token.rarity - token.surprisal) / STEPS_PER_DECADE


def _missed(token):
    return token.order < 2


def _is_stray_opening(before, token):
    case = token.shape & (Shape.CAPITALISED | Shape.UPPER)
    is_closed = token.listed & Listed.STOP and token.size > 1
    return bool(is_small(before) and is_closed and case == Shape.CAPITALISED)


def _dangles(sentence):
    last = sentence.tokens[-2:][0] if sentence.ending & Ending.TERMINATED else sentence.tokens[-1]
    return bool(last.listed & Listed.FUNCTION)


def features(sentences):
    tokens = tokens_of(sentences)
    owners = [number for number, sentence in enumerate(sentences) for _ in sentence.tokens]
    again = {
        at
        for at, place in enumerate(previous_places([token.form for token in tokens]))
        if place is not None and owners[place] < owners[at]
        if _is_word(tokens[at]) and not tokens[at].listed & Listed.STOP
    }
    inner = [at for at in range(1, len(tokens)) if owners[at] == owners[at - 1]]
    wraps = [at for at in inner if tokens[at].shape & Shape.LINE_START]
    entries = [at for at in inner if at in again and at - 1 not in again]
    entries = [at for at in entries if _is_word(tokens[at - 1])]
    exits = [at for at in inner if at - 1 in again and at not in again and _is_word(tokens[at])]
    forced = [at for at in entries if _missed(tokens[at])]
    strays = [at for at in inner if _is_stray_opening(tokens[at - 1], tokens[at])]
    linked = {0, *(owners[at] for at in again)}

    def extra(measure, places):
        usual = mean(map(measure, tokens))
        return sum(measure(tokens[at]) - usual for at in places) / (len(places) + PRIOR)

    return {
        "seams_wrap_gain": extra(_gain, wraps),
        "seams_wrap_misses": extra(_missed, wraps),
        "seams_stray_openings": len(strays) / len(tokens),
        "seams_dangling_ends": mean(map(_dangles, sentences)),
        "seams_keyword_gain": extra(_gain, entries),
        "seams_keyword_gain_after": extra(_gain, exits),
        "seams_planted_words": len(forced) / len(tokens),
        "seams_planted_phrases": sum(at + 1 in again & {*inner} for at in forced) / len(tokens),
        "seams_unlinked_sentences": mean(owner not in linked for owner in owners),
    }
