"""Why a document gets no score, or "" if it gets one."""

from stream_app.analysis.layout import Listed, Shape
from tests.reference.records import tokens_of, words_of

MIN_WORDS = 5


def spaced_words(tokens):
    runs = []
    for token in tokens:
        if not runs or not token.shape & Shape.JOINED:
            runs.append(False)
        runs[-1] |= bool(token.shape & (Shape.WORD | Shape.NUMBER | Shape.ADDRESS))
    return sum(runs)


def plainly_english(sentences):
    tokens = tokens_of(sentences)
    sampled = words_of(tokens[:: len(tokens) // 128 + 1])
    words = [
        word
        for word in sampled
        if word.listed & Listed.COMMON
        or word.shape & Shape.NON_LATIN
        or not word.shape & Shape.CAPITALISED
    ]
    closed = sum(bool(word.listed & Listed.STOP) and word.size > 1 for word in words)
    common = sum(word.size for word in words if word.listed & Listed.COMMON)
    letters = sum(word.size for word in words)
    if 2 * common < sum(word.size for word in sampled):
        return False
    return closed >= 3 and 100 * closed >= 12 * len(words) and 100 * common >= 72 * letters


def reason(sentences):
    tokens = tokens_of(sentences)
    if not tokens:
        return "empty"
    words = words_of(tokens)
    other_script = sum(word.size for word in words if word.shape & Shape.NON_LATIN)
    if other_script >= MIN_WORDS and 2 * other_script > sum(word.size for word in words):
        return "not_english"
    if spaced_words(tokens) < MIN_WORDS:
        return "too_short"
    either = Listed.STOP | Listed.FOREIGN
    english = sum(word.listed & either == Listed.STOP and word.size > 1 for word in words)
    foreign = sum(word.listed & either == Listed.FOREIGN for word in words)
    long = [word for word in words if word.size > 3]
    common = sum(bool(word.listed & Listed.COMMON) for word in long)
    unlisted = sum(not word.listed & (Listed.DICTIONARY | Listed.NAME) for word in long)
    if 10 * sum(bool(word.shape & Shape.HAS_DIGIT) for word in words) > len(long):
        return ""
    if foreign > english and 10 * foreign >= len(long) and 5 * common < 3 * len(long):
        return "not_english"
    if 8 * english < len(long) and 4 * common < len(long) and 2 * unlisted > len(long):
        return "not_english"
    return ""
