"""Text decoded with the wrong character set, or not decoded at all."""

import html
from random import Random
from string import ascii_letters
from urllib.parse import quote, quote_plus

from .kinds import Donors
from .pieces import change_words

_ACCENTED = str.maketrans("aeiouncsyAEIOU", "áéíöüñçšýÁÉÍÖÜ")


def _misdecoded(text: str, codec: str) -> str:
    return text.encode(errors="replace").decode(codec, errors="replace")


def mojibake(text: str, rng: Random, donors: Donors) -> str:
    """So many wrongly decoded letters that most words are hit."""
    rate = rng.uniform(0.35, 0.9)
    accented = "".join(
        other if rng.random() < rate else letter
        for letter, other in zip(text, text.translate(_ACCENTED), strict=True)
    )
    codec = rng.choice(("cp1252", "cp1252", "latin-1", "mac-roman", "cp437", "ascii"))
    result = _misdecoded(accented, codec)
    return _misdecoded(result, codec) if codec != "ascii" and rng.random() < 0.25 else result


def light_mojibake(text: str, rng: Random, donors: Donors) -> str:
    """Only the apostrophes, quotes, dashes and a few spaces are wrongly decoded."""
    typeset = text.replace("'", "’").replace(' "', " “").replace(" - ", " – ")
    typeset = typeset.replace(". ", ".\N{NO-BREAK SPACE} ", rng.randint(1, 3))
    return _misdecoded(typeset, rng.choice(("cp1252", "cp1252", "mac-roman", "ascii")))


def lost_characters(text: str, rng: Random, donors: Donors) -> str:
    """Letters replaced by the mark for a missing glyph."""
    mark = rng.choice("\ufffd\ufffd?□_#*\uf0b7")
    rate = rng.uniform(0.25, 0.5)
    return "".join(mark if c in ascii_letters and rng.random() < rate else c for c in text)


def left_escaped(text: str, rng: Random, donors: Donors) -> str:
    """URL, HTML, JSON or mail escapes that nobody undid."""
    if rng.random() < 0.3:
        return rng.choice((quote, quote_plus))(text.encode(errors="replace"))
    form = rng.choice(("&#{};", "&#x{:x};", "\\u{:04x}", "\\x{:02x}", "={:02X}", "%{:02X}"))

    def escape(word: str) -> str:
        return "".join(form.format(ord(c)) if rng.random() < 0.5 else c for c in word)

    escaped = change_words(text, rng, rng.uniform(0.5, 1), escape)
    return html.escape(escaped) if rng.random() < 0.2 else escaped
