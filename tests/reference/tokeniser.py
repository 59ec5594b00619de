"""Characters to tokens, by regular expressions over a string of one letter a character kind."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, takewhile

from stream_app.analysis import characters
from stream_app.analysis.language import ENGLISH
from stream_app.analysis.layout import Listed, Reserved, Shape
from tests.reference.caseless import level_words, mark_openings

LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
# Space, newline, invisible, mark, sign, digit, letter.
KINDS = " n_msdl"
COMBINING = characters.SIGN | characters.UNSPACED | characters.ACCENT


@dataclass
class Token:
    start: int
    end: int
    form: str
    shape: int
    listed: int = 0
    word: int = 0


def describe(character, language=ENGLISH):
    size = characters.WIDE_TABLE_SIZE if language.caseless else characters.TABLE_SIZE
    if ord(character) < size:
        flags, folded = characters.describe(character, language)
        return flags, LIGATURES.get(folded, folded)
    if character in LIGATURES:
        return characters.LETTER, LIGATURES[character]
    if character == "\ufeff" or "\ufe00" <= character <= "\ufe0f":
        return characters.INVISIBLE, " "
    if character.isalpha():
        return characters.LETTER | characters.OTHER_SCRIPT, character
    if character.isdecimal():
        return characters.DIGIT, character
    return (characters.SPACE, " ") if character.isspace() else (characters.SIGN, character)


def kind_of(character, language=ENGLISH):
    return KINDS[describe(character, language)[0] & characters.KIND]


def described(text, language):
    """(flags, folded) of each character, with an accent that spells an own letter joined to it."""
    found, lettered, foreign = [], False, False
    for character in text:
        flags, folded = describe(character, language)
        whole = unicodedata.normalize("NFC", found[-1][1] + character) if found else ""
        composes = len(whole) == 1 and whole in language.alphabet
        if (
            flags & characters.KIND == characters.INVISIBLE
            and composes
            and lettered
            and not foreign
        ):
            found[-1] = found[-1][0], whole
            flags = characters.INVISIBLE
        lettered |= flags & characters.KIND == characters.LETTER
        foreign |= bool(flags & characters.OTHER_SCRIPT)
        found.append((flags, folded))
    return found


def fold(text, language=ENGLISH):
    return "".join(
        folded
        for flags, folded in described(text, language)
        if flags & characters.KIND != characters.INVISIBLE
    )


def hash_form(form):
    state = 0
    for character in form:
        state = (state + ord(character) + 1) * 0x9E3779B97F4A7C15 % 2**64
    return (state ^ state >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def suffix_of(form):
    return int.from_bytes(bytes(ord(character) & 0xFF for character in form[-4:]))


def shape_of(text, language):
    kinds = "".join(kind_of(character, language) for character in text)
    if "l" not in kinds:
        if "d" in kinds:
            return Shape.NUMBER
        return Shape.PUNCTUATION if kinds[0] == "m" else Shape.SYMBOL
    shape, cases = Shape.WORD | Shape.HAS_DIGIT * ("d" in kinds), ""
    for (flags, _), kind in zip(described(text, language), kinds, strict=True):
        if kind == "l":
            cases += "A" if flags & characters.CAPITAL else "a"
        if flags & characters.OTHER_SCRIPT:
            shape |= Shape.NON_LATIN
        if flags & characters.ACCENT and (kind == "l" or (cases and not shape & Shape.NON_LATIN)):
            shape |= Shape.ACCENTED
    shape |= Shape.CAPITALISED * cases.startswith("A") | Shape.MIXED_CASE * ("aA" in cases)
    return shape | Shape.UPPER * (len(cases) > 1 and "a" not in cases)


def pieces(text, language):
    """(start, end, a shape if the characters alone do not tell it) of each token."""
    # "," stands for the marks that may lie inside a number.
    kinds = "".join(
        ","
        if describe(each, language)[1] in (".", ",", ":") and each not in "、。"
        else kind_of(each, language)
        for each in text
    )
    at = 0
    while at < len(text):
        if kinds[at] in " n_":
            at += 1
            continue
        if kinds[at] == "s" and describe(text[at], language)[0] & characters.UNSPACED:
            marks = takewhile(lambda each: describe(each, language)[0] == COMBINING, text[at + 1 :])
            found = [(at, at + 1 + len([*marks]), Shape.WORD)]
        elif kinds[at] not in "dl":
            end = at + len(list(next(groupby(text[at:], lambda each: describe(each, language)))[1]))
            found = [(at, end, 0)]
        else:
            end = at + re.match(r"(d[d_]*(,d[d_]*)*)?[dl_]*", kinds[at:]).end()
            word = text, kinds, at, end, language
            found = address(*word) or at_apostrophe(*word)
        yield from found
        at = found[-1][1]


def address(text, kinds, start, end, language):
    after, word_follows = text[end:], kinds[end + 1 : end + 2] in ("d", "l")
    is_www = after[:1] == "." and suffix_of(fold(text[start:end], language)) == suffix_of("www")
    if not (after.startswith("://") or (word_follows and (after.startswith("@") or is_www))):
        return None
    rest = re.match(r"[!#-;=-~]*", after).group()
    rest = kinds[end : end + len(rest)].rstrip("m,")
    return [(start, end + len(rest), Shape.SYMBOL | Shape.ADDRESS)]


def at_apostrophe(text, kinds, start, end, language):
    if fold(text[end : end + 1], language) != "'":
        return [(start, end, 0)]
    word = fold(text[start:end], language)
    if f"{word}'" in language.elisions:
        return [(start, end + 1, shape_of(text[start : end + 1], language) | Shape.CLITIC)]
    stop = end + 1 + re.match("[dl]*", kinds[end + 1 :]).end()
    for clitic in language.clitics:
        before, after = clitic.split("'")
        cut = end - len(before)
        takes = not before or (suffix_of(word[-1]) == suffix_of(before) and cut > start)
        if takes and fold(text[end + 1 : stop], language) == after:
            return [(start, cut, 0), (cut, stop, Shape.WORD | Shape.CLITIC)]
    return [(start, end, 0)]


def ending_class(token, ids):
    if token.shape & (Shape.WORD | Shape.NON_LATIN | Shape.HAS_DIGIT) != Shape.WORD:
        return None
    kind = "name" if token.shape & Shape.CAPITALISED else "rare"
    # Endings are compared as Token.suffix holds them.
    endings = {
        suffix_of(word[6:-1]): id for word, id in ids.items() if word.startswith(f"<{kind}-")
    }
    lengths = range(min(4, token.end - token.start - 1), 0, -1)
    return next(filter(None, (endings.get(suffix_of(token.form[-n:])) for n in lengths)), None)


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


def tokenise(text, ids, listed, language=ENGLISH):
    """`ids` and `listed` map folded forms to their vocabulary id and their Listed flags."""
    tokens = []
    for start, end, shape in pieces(text, language):
        gap = {kind_of(c, language) for c in text[tokens[-1].end : start]} if tokens else {"n"}
        place = Shape.LINE_START if "n" in gap else 0 if " " in gap else Shape.JOINED
        if not place and text[start] in language.spaced_marks:
            place = Shape.JOINED
        form = fold(text[start:end], language)
        if (flags := describe(text[start], language)[0]) & characters.UNSPACED:
            place = Shape.UNSPACED | (
                place & ~Shape.JOINED if flags & characters.OPENING else place
            )
            if (
                len(whole := unicodedata.normalize("NFC", form[:2])) == 1
                and whole in language.alphabet
            ):
                form = whole + form[2:]
        token = Token(start, end, form, (shape or shape_of(text[start:end], language)) | place)
        token.listed = listed.get(form, 0)
        token.word = ids.get(form) or ending_class(token, ids) or word_class(token)
        tokens.append(token)
    if language.caseless:
        level_words(tokens, ids, language)
        mark_openings(tokens)
    return tokens
