"""A text's sentences, the slots of their words and n-grams, and the text's logit."""

import re
from math import inf, sqrt
from typing import NamedTuple

from stream_app.features import notice_words as sizes

_LETTER = re.compile(r"(?!।)(?:[^\W_]|[\u0900-\u0eff])")
_STOP = re.compile(r"[。！？।؟۔]|[.!?](?=\s|\Z)")


class Sentence(NamedTuple):
    slots: list[int]
    words: float
    is_fragment: bool


def _absorb(state, code):
    return (state + code + 1) * 0x9E3779B97F4A7C15 % 2**64


def _digest(state):
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def _hash(word):
    state = 0
    for letter in word:
        state = _absorb(state, ord(letter))
    return state


def _packed(letters):
    return sum(ord(letter) % 2**16 << 16 * at for at, letter in enumerate(reversed(letters)))


def _is_thai(letter):
    return "\u0e00" <= letter <= "\u0eff"


def _is_unspaced(letter):
    return _is_thai(letter) or "\u3000" <= letter < "\ud7b0"


def _sentence(text, start):
    """The sentence that starts here, and where it ends."""
    states, words, run, word, before, is_stopped = [], 0, " ", "", 0, False
    end = start
    while end < len(text) and len(states) < sizes.MOST_SLOTS:
        at, end = end, end + 1
        if not _LETTER.match(text, at):
            is_stopped = bool(states and _STOP.match(text, at))
            if is_stopped or (states and text[at] in "\n|•"):
                break
            run = " "
            continue
        letter = text[at].lower()[0]
        run += letter
        if _is_unspaced(letter):
            for size in (2, 3, 4) if _is_thai(letter) else (1, 2, 3):
                states.append(_absorb(_packed(run[-size:] + "\0" * (4 - size)), size))
            words += 0.25 if _is_thai(letter) else 0.5
            continue
        word += letter
        if len(word) >= 3:
            states.append(_packed(run[-4:]))
        if not _LETTER.match(text, end) or _is_unspaced(text[end].lower()[0]):
            stem = _hash(word[: sizes.STEM])
            states += _hash(word), _absorb(before, _digest(stem))
            words, word, before = words + 1, "", stem
    is_fragment = words < (sizes.SHORT_SENTENCE if is_stopped else sizes.FULL_SENTENCE)
    return Sentence([_digest(state) % sizes.SLOTS for state in states], words, is_fragment), end


def sentences(text):
    sentence, end = _sentence(text, 0)
    while sentence.slots:
        yield sentence
        sentence, end = _sentence(text, end)


def notice_logit(text, weights, bias):
    def weight(slots):
        return sum(int(weights[slot]) for slot in slots) / sizes.STEPS

    def logit(slots):
        return bias + weight(slots) / len(slots) * sqrt(min(len(slots), sizes.MOST_SLOTS))

    counted, plain_words, notice_words, has_message = [], 0, 0, False
    for slots, words, is_fragment in sentences(text):
        is_plain = weight(slots) < 0
        counted += [] if is_plain and is_fragment else slots
        if is_plain:
            plain_words += words / sizes.FRAGMENT_WORDS if is_fragment else words
        elif logit(slots) > 0:
            notice_words += words
        has_message |= not (is_plain or is_fragment)
        if plain_words > sizes.PLAIN_WORDS + notice_words / 2:
            return -inf
    return logit(counted) if has_message and len(text) <= sizes.LONGEST_TEXT else -inf
