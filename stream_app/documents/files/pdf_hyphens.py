"""Joins the words that lines or pages broke, and keeps a hyphen that belongs to the word."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np

from stream_app.analysis.layout import Listed
from stream_app.analysis.lexicon import Lexicon

_LEXICON = Path(__file__).parents[2] / "model" / "lexicon.npz"
# After a letter, PDFium writes a mark for the hyphen and the line break. Elsewhere it leaves both.
_BREAK = re.compile(r"\ufffe|\x02(?<=\w\x02)(?=\w)|-\n(?<=[\w)”’]-\n)(?=[^\W_])")
_WORD = re.compile(r"[\w\x02-]+")
_LEFT, _RIGHT = re.compile(r"(-?)([^\W_]*)\Z"), re.compile(r"([^\W_]*)(-?)")
_LONGEST_PART = 40
_PAGE_FOOT = re.compile(r"(?:.{1,60}\n){1,2}\n\f")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")
_BEFORE_NUMBERS = ("pre", "post", "mid", "top", "under", "over", "covid")
_PREFIXES = ("co", "non", "anti", "ex", "semi")
# French, Portuguese and Russian attach these with a hyphen, and seldom end a word in them.
_ATTACHED = {
    *("il", "ils", "elles", "nous", "vous", "moi", "même", "mêmes", "là", "être"),
    *("lhes", "feira", "нибудь", "либо", "таки"),
}
_CONJUNCTIONS = ("and", "or", "und", "oder", "bzw", "sowie")


def join_broken_words(text: str) -> str:
    # Elsewhere, U+0002 is a glyph that has no character.
    parts = [part.replace("\x02", "") for part in _BREAK.split(text)]
    if len(parts) == 1:
        return parts[0]
    joined = parts[:1]
    for (before, part), joint in zip(pairwise(parts), joints(parts), strict=True):
        if _PAGE_FOOT.match(part):
            left, right, _ = _halves(before, part)
            if left.islower() and not right[:1].islower():
                joint = "-\n"  # The word goes on after the foot, on the next page.
        joined += joint, part
    return "".join(joined)


def joints(parts: list[str]) -> list[str]:
    """Says what belongs between the parts of a text that hyphens broke: nothing, or a hyphen."""
    pairs, text = [_halves(*pair) for pair in pairwise(parts)], "\x02".join(parts)
    forms = {form.lower() for a, b, _ in pairs for form in (a, b, a + b, f"{a}-{b}")}
    seen = _count(text, forms)
    # The syllables of other languages look like English words.
    listed = _listed(sorted(forms)) if _is_english(text) else {}
    return [_joint(*pair, seen, listed) for pair in pairs]


def _halves(before: str, after: str) -> tuple[str, str, bool]:
    """Gives the letters on each side of a break, and whether a hyphen joins them to more."""
    left, right = _LEFT.search(before[-_LONGEST_PART:]), _RIGHT.match(after[:_LONGEST_PART])
    assert left and right
    return left[2], right[1], bool(left[1] or right[2])


def _joint(
    left: str, right: str, in_compound: bool, seen: Counter[str], listed: dict[str, int]
) -> str:
    first, second = left.lower(), right.lower()
    whole, hyphenated = first + second, f"{first}-{second}"
    if not (left[-1:].isalpha() and right[:1].isalpha()):
        # After small letters, the number may be that of a line or a footnote.
        is_apart = left[-1:].islower() and first not in _BEFORE_NUMBERS and not seen[hyphenated]
        return "-\n" if is_apart and right else "-"
    if seen[whole] != seen[hyphenated]:
        return "-" * (seen[hyphenated] > seen[whole])
    a, b, both = (listed.get(form, 0) for form in (first, second, whole))
    if left in ("Mc", "Mac") or (not right.islower() and _CAMEL_CASE.search(f"{left} {right}")):
        return ""
    if not (left.isupper() and right.isupper()) and (left[-1].isupper() or right[0].isupper()):
        return "-"  # Anglo-Saxon, EU-wide
    if both & Listed.DICTIONARY and not (both & Listed.PROPER and left.islower()):
        return ""
    if right in _CONJUNCTIONS and not (both or in_compound):
        return "- "  # pre- and post-war
    if len(left) == 1 or not left.isalpha():
        return "-"  # e-mail, 19th-century
    if not listed:
        return "-" * bool(second in _ATTACHED or (in_compound and seen[first] and seen[second]))
    if first in _PREFIXES and b & Listed.DICTIONARY:
        return "-"
    if both and not (a & b & Listed.COMMON and min(len(left), len(right)) > 2 and left.islower()):
        return ""  # A rare word or a name.
    first_is_word = a & Listed.DICTIONARY or seen[first] or (a and len(left) > 4)
    second_is_word = b & Listed.DICTIONARY or seen[second]
    is_long = in_compound or len(right) > 2 or b & Listed.STOP
    return "-" * bool(first_is_word and second_is_word and is_long)


def _count(text: str, forms: set[str]) -> Counter[str]:
    """Counts each of these words, or pairs with a hyphen, in the text away from its breaks."""
    seen: Counter[str] = Counter()
    for word, count in Counter(map(itemgetter(0), _WORD.finditer(text.lower()))).items():
        parts = word.split("-")
        for form in forms.intersection([*parts, *map("-".join, pairwise(parts))]):
            seen[form] += count
    return seen


def _is_english(text: str) -> bool:
    words = _WORD.findall(text[: 1 << 17].lower())
    flags = _listed(list(set(words)))
    kinds = Counter(flags[word] & (Listed.STOP | Listed.FOREIGN) for word in words if len(word) > 1)
    is_latin = 2 * sum(map(str.isascii, words)) >= len(words)
    return is_latin and kinds[Listed.STOP] >= kinds[Listed.FOREIGN]


def _listed(words: list[str]) -> dict[str, int]:
    return dict(zip(words, _lexicon().flags_of(words).tolist(), strict=True))


@cache
def _lexicon() -> Lexicon:
    """Only a broken word loads the shipped lexicon."""
    with np.load(_LEXICON) as arrays:
        return Lexicon.from_arrays(arrays)
