"""Sentences of lower-case words, each word's three slots, and a text's tally."""

import re
from math import sqrt

from stream_app.features import notice_words as sizes

_WORD_OR_END = re.compile(r"([^\W_]+)|[\n|•]|([.!?])(?=\s|\Z)")


def _absorb(state, code):
    return (state + code + 1) * 0x9E3779B97F4A7C15 % 2**64


def _digest(state):
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def _hash(word):
    state = 0
    for letter in word:
        state = _absorb(state, ord(letter.lower()[0]))
    return state


def _sentences(text):
    """Each one's words, and whether it is more than a fragment."""
    words = []
    for word, stop in _WORD_OR_END.findall(text + "\n"):
        words += [word] * bool(word)
        if words and (not word or len(words) == sizes.MOST_WORDS):
            yield words, len(words) >= (sizes.SHORT_SENTENCE if stop else sizes.FULL_SENTENCE)
            words = []


def sentence_slots(text):
    return [_slots(words) for words, _ in _sentences(text)]


def _slots(words):
    stems = [_hash(word[: sizes.STEM]) for word in words]
    return [
        _digest(state) % sizes.SLOTS
        for word, stem, before in zip(words, stems, [0, *stems], strict=False)
        for state in (_absorb(_hash(word), 0), stem, _absorb(before, _digest(stem)))
    ]


def tally(text, weights, bias):
    """None for a text that cannot be a notice."""
    seen, highest, row = [], -12, dict.fromkeys(sizes.NAMES, 0)
    for sentence, is_whole in _sentences(text):
        slots, words = _slots(sentence), len(sentence)
        logit = bias + sum(int(weights[slot]) for slot in slots) / (sizes.STEPS * sqrt(words))
        kind = "sentence" if is_whole else "fragment"
        highest = max(highest, logit) if is_whole else highest
        row[f"{kind}_words_{sum(logit >= edge for edge in (-4, -2, 0, 2, 4))}"] += words
        seen.append((words, logit))
        plain = row["sentence_words_0"] + row["sentence_words_1"]
        if plain > sizes.PLAIN_WORDS + sum(words for words, logit in seen if logit > 0) // 2:
            return None
    if len(text) > sizes.LONGEST_TEXT or highest < -1:
        return None
    mean = sum(words * logit for words, logit in seen) / sum(words for words, _ in seen)
    return row | {"highest_logit": highest, "mean_logit": mean}
