"""Sentences of lower-case words, each word's three slots, and a text's tally."""

import re
from math import sqrt

from stream_app.features import notice_words as sizes

_WORD_OR_END = re.compile(r"([^\W_]+)|\n|[.!?](?=\s|\Z)")


def _absorb(state, code):
    return (state + code + 1) * 0x9E3779B97F4A7C15 % 2**64


def _digest(state):
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def _hash(word):
    state = 0
    for letter in word:
        state = _absorb(state, ord(letter.lower()[0]))
    return state


def sentence_slots(text):
    sentences = [[]]
    for word in _WORD_OR_END.findall(text):
        if not word or len(sentences[-1]) == sizes.MOST_WORDS:
            sentences.append([])
        if word:
            sentences[-1].append(word)
    return [_slots(words) for words in sentences if words]


def _slots(words):
    stems = [_hash(word[: sizes.STEM]) for word in words]
    return [
        _digest(state) % sizes.SLOTS
        for word, stem, before in zip(words, stems, [0, *stems], strict=False)
        for state in (_absorb(_hash(word), 0), stem, _absorb(before, _digest(stem)))
    ]


def tally(text, weights, bias):
    """None for a text that cannot be a notice."""
    seen, row = [], dict.fromkeys(sizes.NAMES, 0)
    for slots in sentence_slots(text):
        words = len(slots) // sizes.SLOTS_A_WORD
        logit = bias + sum(int(weights[slot]) for slot in slots) / (sizes.STEPS * sqrt(words))
        kind = "sentence" if words >= sizes.FULL_SENTENCE else "fragment"
        row[f"{kind}_words_{sum(logit >= edge for edge in (-4, -2, 0, 2, 4))}"] += words
        seen.append((words, logit))
        plain = row["sentence_words_0"] + row["sentence_words_1"]
        if plain > sizes.PLAIN_WORDS + sum(words for words, logit in seen if logit > 0) // 2:
            return None
    if len(text) > sizes.LONGEST_TEXT or all(logit < -2 for _, logit in seen):
        return None
    mean = sum(words * logit for words, logit in seen) / sum(words for words, _ in seen)
    return row | {"highest_logit": max(logit for _, logit in seen), "mean_logit": mean}
