"""Compares a text with its gold text, by their words."""

from collections import Counter

from model_export.content.gold import WORD


def words(text: str | None) -> list[str]:
    return WORD.findall((text or "").lower())


def word_f(text: str | None, gold: str) -> float:
    """Words are counted with repeats and without order."""
    given, wanted = Counter(words(text)), Counter(words(gold))
    return 2 * (given & wanted).total() / total if (total := (given + wanted).total()) else 1
