"""Cutting text into sentences and words, and putting them back together.

The product's tokeniser is not used here, so that damage does not line up with its decisions.
"""

import re
from collections.abc import Callable
from random import Random

from .kinds import Donors

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_SENTENCE_GAP = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"”’)]))"
    r"(?<!\b[A-Z]\.)(?<!\b[DMJS][rt]\.)(?<!\bMs\.)(?<!\bMrs\.)"
    r"\s+(?=[\"“‘(]?[A-Z0-9])|\n\s*\n"
)


def listed(items: str, separator: str | None = None) -> tuple[str, ...]:
    """The items of a table written as one string."""
    return tuple(item.strip() for item in items.split(separator))


def substitutes(table: str) -> dict[str, tuple[str, ...]]:
    """In "a b c, d e", either b or c may stand for a, and e for d."""
    return {entry[0]: entry[1:] for entry in map(listed, listed(table, ","))}


FUNCTION_WORDS = frozenset(
    listed(
        """a about after all also am an and any are as at be because been before being between both
        but by can could did do does each for from had has have he her here him his how i if in
        into is it its may me might more most must my no nor not of on or our out over shall she
        should so some such than that the their them then there these they this those through to
        too under up us very was we were what when where which while who whom why will with would
        you your"""
    )
)


def sentences(text: str) -> list[str]:
    """The sentences, each on one line."""
    return [" ".join(words) for part in _SENTENCE_GAP.split(text) if (words := part.split())]


def content_words(text: str) -> list[str]:
    return [
        word for word in WORD.findall(text) if len(word) > 3 and word.lower() not in FUNCTION_WORDS
    ]


def borrowed(text: str, rng: Random, donors: Donors, count: int) -> list[str]:
    """Some donors, or the text itself when there are none."""
    return rng.sample(donors, min(count, len(donors))) or [text]


def target_length(text: str) -> int:
    """Words to generate in place of a text, so that length does not give the damage away."""
    return max(len(text.split()), 25)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_case_of(original: str, word: str) -> str:
    return capitalised(word) if original[:1].isupper() else word


def change_words(text: str, rng: Random, rate: float, change: Callable[[str], str]) -> str:
    """Change a share of the words, leaving what lies between them alone."""
    return WORD.sub(lambda match: change(match[0]) if rng.random() < rate else match[0], text)


def runs(words: list[str], rng: Random, shortest: int, longest: int) -> list[list[str]]:
    """The words in order, cut into runs of random length."""
    result = []
    start = 0
    while start < len(words):
        end = start + rng.randint(shortest, longest)
        result.append(words[start:end])
        start = end
    return result


def dressed(words: list[str], rng: Random) -> str:
    """The words with capitals and full stops, and sometimes commas, at random places."""
    shortest = rng.randint(4, 12)
    comma_rate = rng.choice((0, 0, 0.05, 0.12))
    result = []
    for run in runs(words, rng, shortest, shortest + rng.randint(0, 12)):
        inner = [word + "," if rng.random() < comma_rate else word for word in run[:-1]]
        result.append(capitalised(" ".join([*inner, run[-1]])) + ".")
    return " ".join(result)


def filled(length: int, make: Callable[[], str]) -> list[str]:
    """Pieces from `make` until they hold `length` words."""
    result = []
    while length > 0:
        result.append(make())
        length -= max(len(result[-1].split()), 1)
    return result


def wrapped(text: str, width: int) -> list[str]:
    """One paragraph as lines. Several times as fast as `textwrap`, which dominated the run time."""
    return re.findall(rf"(\S.{{0,{width - 1}}}|\S+)(?: |$)", " ".join(text.split()))
