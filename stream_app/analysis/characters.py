"""What each character is to the tokeniser, and the plain form that it is folded to."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.language import ENGLISH, Language

# The kinds of folding.pxd.
SPACE, NEWLINE, INVISIBLE, MARK, SIGN, DIGIT, LETTER = range(7)
KIND, CAPITAL, ACCENT, OTHER_SCRIPT, SPACED, UNSPACED = 7, 8, 16, 32, 64, 128
OPENING = CAPITAL

# Characters past the table are only told apart as letters, digits, spaces and signs.
TABLE_SIZE, WIDE_TABLE_SIZE = 0x2200, 0x10000
MARKS = ".,;:!?\"'()[]-—…"

_NEWLINES = "\n\r\v\f\x85\u2028\u2029"
_OF_WORDS = ("Lo", "Lm", "Nl", "Mn", "Mc")
_FOLDS = {
    **dict.fromkeys("‘’‚‛´`′ʼ", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("‐‑‒–", "-"),
    "―": "—",
}


def describe(character: str, language: Language = ENGLISH) -> tuple[int, str]:
    """The kind of a character, and its folded form: lower case, no accent, straight quotes."""
    spaced = SPACED if character in language.spaced_marks else 0
    if language.unspaced:
        # Such text has no space before a bracket or a quotation, or after a wide mark.
        opens = unicodedata.category(character) in ("Ps", "Pi")
        spaced |= UNSPACED | OPENING if opens else UNSPACED * (character >= "\u3000")
    if language.caseless and ord(character) >= TABLE_SIZE:
        plain = unicodedata.normalize("NFKC", character)
        character = plain if len(plain) == 1 else character
    character = language.folds.get(character) or _FOLDS.get(character, character)
    category = unicodedata.category(character)
    if character in _NEWLINES:
        return NEWLINE, " "
    if character.isspace() or character == "\0":
        return SPACE, " "
    if "\u0300" <= character <= "\u036f":
        return INVISIBLE | ACCENT, " "
    if language.unspaced and category in _OF_WORDS and _is_of_script(character, language.script):
        return SIGN | UNSPACED | (ACCENT if category[0] == "M" else OPENING), character
    if category in ("Cf", "Mn", "Mc"):
        return INVISIBLE, " "
    if character in MARKS or character in language.marks:
        return MARK | spaced, character
    if category == "Nd":
        return DIGIT, character
    if not character.isalpha():
        return SIGN, character
    kind = LETTER | (CAPITAL if character.isupper() else 0)
    small = character.lower()
    if not _is_of_script(character, language.script):
        is_odd = language.caseless and not character.isascii()
        return kind | OTHER_SCRIPT | ACCENT * is_odd, small[0]
    # A Korean syllable has parts, but no accent.
    if character.isascii() or small >= "\uac00" or (len(small) == 1 and small in language.alphabet):
        return kind, small
    return kind | ACCENT, unicodedata.normalize("NFD", small)[0]


def _is_of_script(letter: str, script: str) -> bool:
    if script == "LATIN":
        # By Unicode block, which takes in ª, º and µ.
        return letter < "\u02b0" or "\u1e00" <= letter < "\u1f00"
    return unicodedata.name(letter, "").removeprefix("COMBINING ").startswith((*script.split(),))


def character_table(language: Language = ENGLISH) -> NDArray[np.uint32]:
    """A code point's entry has its folded form above a byte that holds its kind."""
    size = WIDE_TABLE_SIZE if language.caseless else TABLE_SIZE
    described = (describe(chr(code), language) for code in range(size))
    return np.array([ord(folded) << 8 | kind for kind, folded in described], dtype=np.uint32)


def compositions(language: Language) -> list[tuple[str, str, str]]:
    """A letter, a combining accent, and the letter of the alphabet that the two spell."""
    parts = {letter: unicodedata.normalize("NFD", letter) for letter in language.alphabet}
    return [(pair[0], pair[1], letter) for letter, pair in parts.items() if len(pair) == 2]


def suffix_of(folded: str) -> int:
    """Token.suffix of a folded form."""
    return int.from_bytes(bytes(ord(character) & 0xFF for character in folded[-4:]))
