"""Changes of form that must cost a passage nothing."""

import re
from random import Random

from .kinds import Donors
from .pieces import WORD, capitalised, content_words, runs, sentences, wrapped

_MARKERS = ("- ", "- ", "* ", "• ", "• ", "– ", "  * ", "▪ ", "·\t", "{}. ", "{}) ", "({}) ")
_SHORTEST_EXCERPT = 20


def hard_wrapped(text: str, rng: Random, donors: Donors) -> str:
    width = rng.randint(40, 100)
    lines = text.splitlines() if rng.random() < 0.6 else [text]
    return "\r\n".join("\r\n".join(wrapped(line, width)) for line in lines)


def one_column(text: str, rng: Random, donors: Donors) -> str:
    """The widest is as wide as two columns, which it must not be taken for."""
    return "\n".join(wrapped(text, rng.randint(22, 135)))


def two_sentences(text: str, rng: Random, donors: Donors) -> str:
    """Two sentences in a row, passing over pairs that are only headings or scraps."""
    every = sentences(text)
    pairs = [" ".join(every[start : start + 2]) for start in range(max(len(every) - 1, 1))]
    pairs = [pair for pair in pairs if len(pair.split()) >= _SHORTEST_EXCERPT] or pairs
    return pairs[0] if rng.random() < 0.5 else rng.choice(pairs)


def one_sentence(text: str, rng: Random, donors: Donors) -> str:
    whole = [each for each in sentences(text) if each.endswith(".") and len(each.split()) > 5]
    return rng.choice(whole or [text])


def bullets(text: str, rng: Random, donors: Donors) -> str:
    marker = rng.choice(_MARKERS)
    stop = rng.choice(("", "", "."))
    return rng.choice(("\n", "\n", "\n\n", "\r\n")).join(
        marker.format(number) + sentence.removesuffix(stop)
        for number, sentence in enumerate(sentences(text), 1)
    )


def typographic(text: str, rng: Random, donors: Donors) -> str:
    """Curly quotes, long dashes and no-break spaces, from a few up to all of them."""
    text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    text = re.sub(r"(?<![^\s(\[“])'", "‘", text).replace("'", "’")
    text = text.replace("...", "…").replace("--", "—").replace(" - ", " – ")
    rate = rng.choice((0.05, 0.15, 0.3, 0.5, 1))
    return re.sub(" ", lambda _: "\N{NO-BREAK SPACE}" if rng.random() < rate else " ", text)


def padded(text: str, rng: Random, donors: Donors) -> str:
    """Blank lines around the text, and between its lines or sentences."""
    blank = rng.choice(("\n", "\n", "\r\n", " \n", "\t\n"))
    parts = rng.choice(([text], text.splitlines(), sentences(text)))
    body = (blank * rng.randint(2, 6)).join(parts)
    return blank * rng.randint(1, 30) + body + blank * rng.randint(1, 30)


def paragraphs_joined(text: str, rng: Random, donors: Donors) -> str:
    return " ".join(text.split())


def heading_added(text: str, rng: Random, donors: Donors) -> str:
    topics = content_words(text) or ["Introduction"]
    title = rng.choice(("{}", "{} and {}", "About {}", "Notes on {} and {}"))
    title = title.format(*(word.capitalize() for word in rng.choices(topics, k=2)))
    heading = rng.choice((title, title, title.upper(), f"## {title}", f"1. {title}"))
    return heading + rng.choice(("\n", "\n\n")) + text


def capitals(text: str, rng: Random, donors: Donors) -> str:
    return text.upper()


def title_case(text: str, rng: Random, donors: Donors) -> str:
    return WORD.sub(lambda match: capitalised(match[0]), text)


def word_per_line(text: str, rng: Random, donors: Donors) -> str:
    """Some PDF readers give text so. A few words may share a line."""
    lines = runs(text.split(), rng, 1, rng.choice((1, 1, 1, 2, 4)))
    return rng.choice(("\n", "\n", "\n \n", "\n\n", "\r\n")).join(map(" ".join, lines))
