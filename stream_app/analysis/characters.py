"""What each character is to the tokeniser, and the plain form that it is folded to."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

# The kinds of folding.pxd.
SPACE, NEWLINE, INVISIBLE, MARK, SIGN, DIGIT, LETTER = range(7)
KIND, CAPITAL, ACCENT, OTHER_SCRIPT = 7, 8, 16, 32

# Characters past the table are only told apart as letters, digits, spaces and signs.
TABLE_SIZE = 0x2200

_NEWLINES = "\n\r\v\f\x85\u2028\u2029"
_MARKS = ".,;:!?\"'()[]-—…"
_FOLDS = {
    **dict.fromkeys("‘’‚‛´`′ʼ", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("‐‑‒–", "-"),
    "―": "—",
}


def describe(character: str) -> tuple[int, str]:
    """The kind of a character, and its folded form: lower case, no accent, straight quotes."""
    character = _FOLDS.get(character, character)
    category = unicodedata.category(character)
    if character in _NEWLINES:
        return NEWLINE, " "
    if character.isspace() or character == "\0":
        return SPACE, " "
    if "\u0300" <= character <= "\u036f":
        return INVISIBLE | ACCENT, " "
    if category in ("Cf", "Mn", "Mc"):
        return INVISIBLE, " "
    if character in _MARKS:
        return MARK, character
    if category == "Nd":
        return DIGIT, character
    if not character.isalpha():
        return SIGN, character
    kind = LETTER | (CAPITAL if character.isupper() else 0)
    if character.isascii():
        return kind, character.lower()
    if ord(character) < 0x2B0 or 0x1E00 <= ord(character) < 0x1F00:
        return kind | ACCENT, unicodedata.normalize("NFD", character.lower())[0]
    return kind | OTHER_SCRIPT, character.lower()[0]


def character_table() -> NDArray[np.uint32]:
    """For each code point, its folded form above a byte that holds its kind."""
    described = (describe(chr(code)) for code in range(TABLE_SIZE))
    return np.array([ord(folded) << 8 | kind for kind, folded in described], dtype=np.uint32)
