"""Characters to tokens, by regular expressions over a string of one letter a character kind."""

import re
from dataclasses import dataclass
from itertools import groupby

from stream_app.analysis import characters
from stream_app.analysis.layout import Listed, Reserved, Shape

LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
CLITICS = ("s", "d", "m", "t", "re", "ve", "ll")
# Space, newline, invisible, mark, sign, digit, letter.
KINDS = " n_msdl"


@dataclass
class Token:
    start: int
    end: int
    form: str
    shape: int
    listed: int = 0
    word: int = 0


def describe(character):
    if ord(character) < characters.TABLE_SIZE:
        return characters.describe(character)
    if character in LIGATURES:
        return characters.LETTER, LIGATURES[character]
    if character == "\ufeff" or "\ufe00" <= character <= "\ufe0f":
        return characters.INVISIBLE, " "
    if character.isalpha():
        return characters.LETTER | characters.OTHER_SCRIPT, character
    if character.isdecimal():
        return characters.DIGIT, character
    return (characters.SPACE, " ") if character.isspace() else (characters.SIGN, character)


def kind_of(character):
    return KINDS[describe(character)[0] & characters.KIND]


def fold(text):
    return "".join(describe(character)[1] for character in text if kind_of(character) != "_")


def hash_form(form):
    state = 0
    for character in form:
        state = (state + ord(character) + 1) * 0x9E3779B97F4A7C15 % 2**64
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def suffix_of(form):
    return int.from_bytes(bytes(ord(character) & 0xFF for character in form[-4:]))


def shape_of(text):
    kinds = "".join(map(kind_of, text))
    if "l" not in kinds:
        if "d" in kinds:
            return Shape.NUMBER
        return Shape.PUNCTUATION if kinds[0] == "m" else Shape.SYMBOL
    shape, cases = Shape.WORD | Shape.HAS_DIGIT * ("d" in kinds), ""
    for character, kind in zip(text, kinds, strict=True):
        flags = describe(character)[0]
        if kind == "l":
            cases += "A" if flags & characters.CAPITAL else "a"
        if flags & characters.OTHER_SCRIPT:
            shape |= Shape.NON_LATIN
        if flags & characters.ACCENT and (kind == "l" or (cases and not shape & Shape.NON_LATIN)):
            shape |= Shape.ACCENTED
    shape |= Shape.CAPITALISED * cases.startswith("A") | Shape.MIXED_CASE * ("aA" in cases)
    return shape | Shape.UPPER * (len(cases) > 1 and "a" not in cases)


def pieces(text):
    """(start, end, a shape if the characters alone do not tell it) of each token."""
    # "," stands for the marks that may lie inside a number.
    kinds = "".join("," if character in ".,:" else kind_of(character) for character in text)
    at = 0
    while at < len(text):
        if kinds[at] in " n_":
            at += 1
            continue
        if kinds[at] not in "dl":
            end = at + len(list(next(groupby(text[at:], describe))[1]))
            found = [(at, end, 0)]
        else:
            end = at + re.match(r"(d[d_]*(,d[d_]*)*)?[dl_]*", kinds[at:]).end()
            found = address(text, kinds, at, end) or with_clitic(text, kinds, at, end)
        yield from found
        at = found[-1][1]


def address(text, kinds, start, end):
    after, word_follows = text[end:], kinds[end + 1 : end + 2] in ("d", "l")
    is_www = after.startswith(".") and suffix_of(fold(text[start:end])) == suffix_of("www")
    if not (after.startswith("://") or (word_follows and (after.startswith("@") or is_www))):
        return None
    rest = re.match(r"[!#-;=-~]*", after).group().rstrip(".,;:!?'()[]-`")
    return [(start, end + len(rest), Shape.SYMBOL | Shape.ADDRESS)]


def with_clitic(text, kinds, start, end):
    stop = end + 1 + re.match("[dl]*", kinds[end + 1 :]).end()
    letters = text[end + 1 : stop]
    if fold(text[end : end + 1]) == "'" and fold(letters) in CLITICS:
        if fold(letters) != "t":
            return [(start, end, 0), (end, stop, Shape.WORD | Shape.CLITIC)]
        if suffix_of(fold(text[start:end])[-1]) == ord("n") and end - start > 1:
            return [(start, end - 1, 0), (end - 1, stop, Shape.WORD | Shape.CLITIC)]
    return [(start, end, 0)]


def word_class(token):
    if token.shape & Shape.NUMBER:
        return Reserved.ANY_NUMBER
    if token.shape & Shape.SYMBOL and token.shape & Shape.ADDRESS:
        return Reserved.ANY_ADDRESS
    if not token.shape & Shape.WORD:
        return Reserved.ANY_SYMBOL
    if token.shape & Shape.CAPITALISED:
        return Reserved.RARE_NAME
    known = token.listed & (Listed.DICTIONARY | Listed.RARE)
    return Reserved.RARE_WORD if known else Reserved.UNKNOWN_WORD


def tokenise(text, ids, listed):
    """`ids` and `listed` map folded forms to their vocabulary id and their Listed flags."""
    tokens = []
    for start, end, shape in pieces(text):
        gap = set(map(kind_of, text[tokens[-1].end : start])) if tokens else {"n"}
        place = Shape.LINE_START if "n" in gap else 0 if " " in gap else Shape.JOINED
        form = fold(text[start:end])
        token = Token(start, end, form, (shape or shape_of(text[start:end])) | place)
        token.listed = listed.get(form, 0)
        token.word = ids.get(form) or word_class(token)
        tokens.append(token)
    return tokens
