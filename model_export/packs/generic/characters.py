"""The judge's table of characters, from Unicode's properties."""

import unicodedata
import zlib

import numpy as np
import regex
from numpy.typing import NDArray

from stream_app.analysis.segmenter import LAST_CODE, Kind, Trait

UNSPACED = r"[\p{Line_Break=Complex_Context}\p{Han}\p{scx=Hiragana}\p{scx=Katakana}]"
# A later entry overrules an earlier one, and a character in none is broken.
_KINDS = (
    (Kind.SYMBOL, r"[\p{P}\p{S}\p{N}]--\ufffd"),
    (Kind.BRACKET, r"\p{Ps}\p{Pe}\p{Pd}\p{Quotation_Mark}\p{Emoji_Presentation}"),
    # What a script has besides its letters and stops, such as Armenian's marks within a word.
    (Kind.BRACKET, r"\p{Po}--\p{Common}"),
    (Kind.PAUSE, r"\p{Terminal_Punctuation}·"),
    # Tibetan and Ethiopic divide their words with a mark.
    (Kind.SPACE, r"\s[\p{Po}&&\p{Line_Break=Break_After}]"),
    (Kind.STOP, r"\p{Sentence_Terminal}…[\p{Tibetan}&&\p{Terminal_Punctuation}]"),
    (Kind.NEWLINE, r"\n\r\v\f\u2028\u2029"),
    (Kind.DIGIT, r"\p{Nd}"),
    (Kind.LETTER, r"\p{L}\p{M}"),
    (Kind.CAPITAL, r"\p{Lu}\p{Lt}"),
    # Accents, tones and optional vowel points, but not the vowel signs of Indic scripts.
    (Kind.INVISIBLE, r"\p{Cf}\p{Variation_Selector}[\p{M}--\p{ccc=0}]"),
)
_WIDTHS = ((2, r"\p{Hangul}\p{Ethiopic}\p{East_Asian_Width=Wide}"), (3, r"\p{Ideographic}"))
_TRAITS = {
    Trait.CASED: r"\p{Lu}\p{Changes_When_Titlecased}",
    Trait.UNSPACED: UNSPACED + r"&&[\p{L}\p{M}]",
    Trait.LATIN_1: r"\p{L}&&[\xa0-\xff]",
    Trait.LEAD: r"\xc3-\xde",
    Trait.TRAIL: r"\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "replace"),
}


def character_table() -> NDArray[np.uint8]:
    """A row for each code point, with the fields of segmenter.pxd's `Character`."""
    every = "".join(map(chr, range(LAST_CODE + 1)))

    def codes(members: str) -> list[int]:
        return [*map(ord, regex.findall(f"(?V1)[{members}]", every))]

    table = np.tile(np.array([Kind.BROKEN, 0, 0, 1], np.uint8), (len(every), 1))
    kinds, traits, scripts, widths = table.T
    for column, entries in (kinds, _KINDS), (widths, _WIDTHS):
        for value, members in entries:
            column[codes(members)] = value
    for trait, members in _TRAITS.items():
        traits[codes(members)] |= int(trait)
    for code in codes(r"[\p{L}\p{M}]--\p{East_Asian_Width=Wide}"):
        scripts[code] = zlib.crc32(unicodedata.name(chr(code), "").split(" ")[0].encode()) % 256
    for code in codes(r"\p{Latin}&&\p{L}"):
        # A letter of the Latin script that is not built on one of ASCII's may be either.
        if (base := unicodedata.normalize("NFD", chr(code).lower())[0]).isascii():
            traits[code] |= int(Trait.VOWEL if base in "aeiouy" else Trait.CONSONANT)
    return table
