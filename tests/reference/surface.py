"""Kinds of characters, case, and the shape of sentences."""

from itertools import pairwise
from math import ceil, log2

from stream_app.analysis.layout import Ending, Shape
from tests.reference.records import is_small, mean, share, tokens_of, words_of

LONG_WORD, AMPLE_WORDS = 18, 100
WORD_SHAPES = {
    "capitalised": Shape.CAPITALISED,
    "upper": Shape.UPPER,
    "mixed_case": Shape.MIXED_CASE,
    "letters_with_digits": Shape.HAS_DIGIT,
    "other_script": Shape.NON_LATIN,
    "accented": Shape.ACCENTED,
}
TOKEN_SHAPES = {
    "numbers": Shape.NUMBER,
    "symbols": Shape.SYMBOL,
    "addresses": Shape.ADDRESS,
    "punctuation": Shape.PUNCTUATION,
}


def is_mark(token, marks):
    return bool(token.shape & Shape.PUNCTUATION) and chr(token.suffix & 0xFF) in marks


def is_joined(token):
    return bool(token.shape & Shape.JOINED)


def length(sentence):
    words = len(words_of(sentence.tokens))
    return ceil(words / 2) if sentence.tokens[0].shape & Shape.UNSPACED else words


def is_unended(sentence):
    return not sentence.ending & Ending.TERMINATED


def is_title_case(sentence):
    return share(words_of(sentence.tokens), lambda word: not is_small(word)) > 0.5


def is_prose(sentence):
    odd = is_unended(sentence) or is_small(sentence.tokens[0]) or is_title_case(sentence)
    return length(sentence) >= 6 and not odd


def features(sentences):
    tokens = tokens_of(sentences)
    words = words_of(tokens)
    sizes = [word.size for word in words]
    before_words = [
        pair for s in sentences for pair in pairwise(s.tokens) if pair[1].shape & Shape.WORD
    ]
    marked = [(mark, word) for mark, word in before_words if is_joined(mark)]
    glued = [word for mark, word in marked if is_mark(mark, ",.;") and is_joined(word)]
    hyphenated = [word for mark, word in marked if is_mark(mark, "-") and mark.size == 1]
    broken = [word for word in hyphenated if not is_joined(word)]
    spaced = [token for s in sentences for token in s.tokens[1:] if token.shape & Shape.AFTER_SPACE]
    runs = [two for one, two in pairwise(sentences) if is_unended(one) and is_unended(two)]

    def tokens_in(test):
        return len(tokens_of(filter(test, sentences))) / len(tokens)

    return {
        "surface_length": log2(1 + min(sum(map(length, sentences)), AMPLE_WORDS)),
        "surface_word_length": min(mean(sizes), LONG_WORD),
        "surface_long_words": sum(size for size in sizes if size >= LONG_WORD) / max(sum(sizes), 1),
        **{
            f"surface_{name}": mean(bool(token.shape & shape) for token in among)
            for among, shapes in ((words, WORD_SHAPES), (tokens, TOKEN_SHAPES))
            for name, shape in shapes.items()
        },
        "surface_commas": mean(is_mark(token, ",") for token in tokens),
        "surface_colons_and_brackets": mean(is_mark(token, ":([") for token in tokens),
        "surface_loose_marks": mean(is_mark(t, ",.;") and not is_joined(t) for t in tokens),
        "surface_glued_words": sum(word.size > 1 for word in glued) / len(tokens),
        "surface_broken_words": len(broken) / len(tokens),
        "surface_needless_spaces": len(spaced) / len(tokens),
        "sentences_tiny": tokens_in(lambda s: length(s) <= 3),
        "sentences_short_unended": tokens_in(lambda s: is_unended(s) and length(s) <= 8),
        "sentences_unended": tokens_in(is_unended),
        "sentences_long": tokens_in(lambda s: length(s) > 45),
        "sentences_endless": tokens_in(lambda s: length(s) > 80),
        "sentences_small_opening": tokens_in(lambda s: is_small(s.tokens[0])),
        "sentences_prose": tokens_in(is_prose),
        "sentences_title_case": tokens_in(is_title_case),
        "sentences_unended_count": share(sentences, is_unended),
        "sentences_unended_runs": len(tokens_of(runs)) / len(tokens),
        "sentences_log_length": mean(log2(len(s.tokens)) for s in sentences for _ in s.tokens),
        "sentences_stutter": sum(a.form == b.form for a, b in before_words) / max(len(words), 1),
    }
