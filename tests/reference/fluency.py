"""The base model's gain over its unigrams, in decades."""

from itertools import pairwise
from statistics import pstdev

from stream_app.analysis.layout import STEPS_PER_DECADE, Listed, Reserved, Shape
from tests.reference.records import is_small, mean, share, tokens_of

STEPS = int(STEPS_PER_DECADE)


def gain(token):
    return (token.rarity - token.surprisal) / STEPS


def is_plain(token):
    return token.shape & Shape.WORD and token.word >= Reserved.FIRST_WORD


def is_content(token):
    return is_plain(token) and not token.listed & Listed.STOP


def is_everyday(token):
    return is_content(token) and is_small(token) and token.listed & Listed.COMMON


def features(sentences):
    tokens = tokens_of(sentences)
    neighbours = [pair for sentence in sentences for pair in pairwise(sentence.tokens)]
    pairs = [(left, right) for left, right in neighbours if is_plain(left) and is_plain(right)]
    expected = [right for left, right in pairs if left.rarity + right.rarity < 7 * STEPS]
    # Each sentence's mean, once for each of its tokens.
    means = [each for s in sentences for each in [mean(map(gain, s.tokens))] * len(s.tokens)]
    everyday = list(filter(is_everyday, tokens))
    after = [(left, right) for left, right in neighbours if is_everyday(left)]

    def missed(decades):
        return mean(
            right.order < 2
            for left, right in pairs
            if is_small(left) and is_small(right)
            if (left.rarity + right.rarity) // STEPS == decades
        )

    def per_everyday(values):
        return sum(values) / max(len(everyday), 1)

    return {
        "gain": mean(map(gain, tokens)),
        "gain_closed_class": mean(gain(token) for token in tokens if token.listed & Listed.STOP),
        "gain_content": mean(map(gain, filter(is_content, tokens))),
        "gain_after_content": mean(gain(right) for left, right in neighbours if is_content(left)),
        "gain_jolts": mean(gain(token) <= -0.5 for token in tokens),
        "gain_foreseen": mean(gain(token) >= 1.5 for token in tokens),
        "gain_sentence_spread": pstdev(means),
        **{
            f"gain_sentences_under_{bar}": mean(each < bar for each in means)
            for bar in (0.1, 0.35, 0.6)
        },
        "gain_sentence_openings": mean(gain(sentence.tokens[0]) for sentence in sentences),
        "gain_sentence_closings": mean(gain(sentence.tokens[-1]) for sentence in sentences),
        "matched_bigrams": mean(token.order >= 2 for token in tokens),
        "matched_trigrams": mean(token.order >= 3 for token in tokens),
        "matched_fourgrams": mean(token.order >= 4 for token in tokens),
        "matched_word_pairs": mean(right.order >= 2 for _, right in pairs),
        "missed_expected_pairs": share(expected, lambda token: token.order < 2),
        "rarity_content": mean(token.rarity / STEPS for token in filter(is_content, tokens)),
        "missed_likely_pairs": missed(7),
        "missed_possible_pairs": missed(8),
        "everyday_gain": mean(map(gain, everyday)),
        "everyday_gain_after": per_everyday(gain(right) for _, right in after),
        "everyday_in_trigrams": per_everyday(max(a.order, b.order) > 2 for a, b in after),
        "everyday_isolated": per_everyday(max(a.order, b.order) < 2 for a, b in after),
        "everyday_rarity": mean(token.rarity / STEPS for token in everyday),
    }
