"""Damage that is never trained on, kept to measure how well the model generalises."""

import re
from random import Random
from string import ascii_letters, ascii_lowercase

from .kinds import Donors
from .pieces import change_words, sentences

_HOMOGLYPHS = dict(zip("aceopxyinrtuwkmhbs", "асεσρχуιηгτυωκмнвѕ", strict=True))


def reversed_words(text: str, rng: Random, donors: Donors) -> str:
    parts = sentences(text) if rng.random() < 0.6 else [text]
    return " ".join(" ".join(reversed(part.split())) for part in parts)


def mirrored_letters(text: str, rng: Random, donors: Donors) -> str:
    """Text extracted from right to left."""
    return text[::-1] if rng.random() < 0.5 else change_words(text, rng, 1, lambda w: w[::-1])


def shifted_font(text: str, rng: Random, donors: Donors) -> str:
    """An embedded font whose glyph numbers were taken for character codes."""
    shift = rng.randint(1, 25)
    shifted = ascii_lowercase[shift:] + ascii_lowercase[:shift]
    return text.translate(str.maketrans(ascii_letters, shifted + shifted.upper()))


def vowels_lost(text: str, rng: Random, donors: Donors) -> str:
    return change_words(text, rng, rng.uniform(0.85, 1), lambda w: re.sub("[aeiouAEIOU]", "", w))


def words_cut_short(text: str, rng: Random, donors: Donors) -> str:
    longest = rng.randint(3, 4)
    return change_words(text, rng, 1, lambda word: word[: rng.randint(2, longest)])


def glyph_codes(text: str, rng: Random, donors: Donors) -> str:
    def coded(word: str) -> str:
        return "".join(f"(cid:{ord(letter) - 29})" for letter in word)

    return change_words(text, rng, rng.uniform(0.5, 1), coded)


def homoglyphs(text: str, rng: Random, donors: Donors) -> str:
    """Greek and Cyrillic letters in place of Latin ones."""
    rate = rng.uniform(0.4, 0.8)
    return "".join(_HOMOGLYPHS.get(c, c) if rng.random() < rate else c for c in text)


def scrambled_letters(text: str, rng: Random, donors: Donors) -> str:
    def scrambled(word: str) -> str:
        if len(word) < 4:
            return word
        return word[0] + "".join(rng.sample(word[1:-1], len(word) - 2)) + word[-1]

    return change_words(text, rng, 1, scrambled)
