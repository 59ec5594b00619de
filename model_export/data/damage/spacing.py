"""What extraction from a PDF does to spaces, lines and columns."""

import re
from itertools import zip_longest
from random import Random

from .kinds import Donors
from .pieces import borrowed, change_words, wrapped


def _without_spaces(text: str, rng: Random, rate: float) -> str:
    return re.sub(" +", lambda gap: "" if rng.random() < rate else gap[0], text)


def spaces_lost(text: str, rng: Random, donors: Donors) -> str:
    if rng.random() < 0.3:
        text = "\n".join(wrapped(text, rng.randint(40, 100)))
    return _without_spaces(text, rng, rng.uniform(0.6, 1.15))


def few_spaces_lost(text: str, rng: Random, donors: Donors) -> str:
    return _without_spaces(text, rng, rng.uniform(0.02, 0.08))


def letters_spaced(text: str, rng: Random, donors: Donors) -> str:
    if rng.random() < 0.4:
        return change_words(text, rng, rng.uniform(0.6, 1), " ".join)
    letter_gap, word_gap = rng.choice(((" ", " "), (" ", "  "), (" ", "   "), ("\n", "\n")))
    return word_gap.join(letter_gap.join(word) for word in text.split())


def spaces_misplaced(text: str, rng: Random, donors: Donors) -> str:
    """Words split at random, and sometimes joined to their neighbours as well."""
    joined = _without_spaces(text, rng, rng.choice((0, 0, 0.4, 1)))
    rate = rng.uniform(0.17, 0.35)
    return "".join(c + " " if c.isalpha() and rng.random() < rate else c for c in joined)


def hyphenated_lines(text: str, rng: Random, donors: Donors) -> str:
    """A narrow column whose line-end hyphens were left in."""
    width = rng.randint(35, 70)
    line_end = rng.choice(("\n", "\n", " "))
    result = []
    used = 0
    for word in text.split():
        room = width - used
        if len(word) <= room:
            result.append(" " + word)
            used += len(word) + 1
        elif word.isalpha() and 3 <= room <= len(word) - 2:
            result.append(f" {word[: room - 1]}-{line_end}{word[room - 1 :]}")
            used = len(word) - room + 1
        else:
            result.append(line_end + word)
            used = len(word)
    return "".join(result).strip()


def wide_columns(text: str, rng: Random, donors: Donors) -> str:
    """The two columns of a paper, with a line of each on every line."""
    width = rng.randint(34, 66)
    left, right = wrapped(text, width), wrapped(borrowed(text, rng, donors, 1)[0], width)
    gap = rng.choice((" ", " ", " ", "    ", "\t"))
    return "\n".join(map(gap.join, zip(left, right, strict=False)))


def interleaved_columns(text: str, rng: Random, donors: Donors) -> str:
    """Narrow columns read straight across the page."""
    width, count = rng.randint(20, 44), rng.choice((2, 2, 3))
    lines = wrapped(text, width)
    height = -(-len(lines) // count)
    columns = [lines[i * height : (i + 1) * height] for i in range(count)]
    if rng.random() < 0.5:
        columns[1] = wrapped(borrowed(text, rng, donors, 1)[0], width)[:height]
    cell_gap, row_gap = rng.choice(
        ((" ", "\n"), (" ", "\n"), ("    ", "\n"), ("\n", "\n"), (" ", " "))
    )
    return row_gap.join(cell_gap.join(row) for row in zip_longest(*columns, fillvalue=""))


def shuffled_lines(text: str, rng: Random, donors: Donors) -> str:
    lines = wrapped(text, rng.randint(22, 45))
    rng.shuffle(lines)
    return rng.choice(("\n", "\n", " ")).join(lines)


def doubled_letters(text: str, rng: Random, donors: Donors) -> str:
    """Bold type faked by printing each glyph twice, and extracted twice."""
    return change_words(text, rng, rng.uniform(0.7, 1.2), lambda w: "".join(c + c for c in w))
