"""The usage model and the error rules in plain Python, over one parsed sentence's tokens."""

import re
from itertools import groupby, pairwise

import numpy as np

from stream_app.analysis.layout import Ending, Listed, Reserved, Shape
from stream_app.analysis.syntax.codes import EVEN_ODDS, Chunk, Mistake, Role, Tag
from stream_app.analysis.syntax.entries import WORD_CLASSES
from stream_app.analysis.syntax.mechanics import Trait
from stream_app.analysis.syntax.usage import KINDS, MARGIN, ROWS, TEMPLATES, multiplier
from tests.reference.shallow_parser import FINITE, NOUNS, VERBS, around, entry, saturating_sum

NOT_PLAIN = (
    Shape.UPPER
    | Shape.MIXED_CASE
    | Shape.HAS_DIGIT
    | Shape.NON_LATIN
    | Shape.ACCENTED
    | Shape.CLITIC
)


def _link(token):
    if token["chunk"] == Chunk.B_SBAR or token["tag"] in (Tag.WDT, Tag.WP, Tag.WRB):
        return 3
    return 2 if token["tag"] == Tag.CC else int(token["tag"] >= Tag.NFP)


def _fields(tokens, classes):
    opener = governor = subject = verb = link = finite = 0
    since_verb, opening = 2, classes[0]
    for at, (token, this) in enumerate(zip(tokens, classes, strict=True)):
        tag, inside = token["tag"], token["chunk"] == Chunk.I_NP
        if not inside:
            opener, governor = this, around(classes, at - 1)
        place = token["role"] + 4 * token["clause"] + (token["shape"] & Shape.CAPITALISED)
        yield (
            *(0, token["word"], this, tag, place, opener * inside, governor),
            *(subject, verb, since_verb, 4 * link + finite, opening),
        )
        if token["role"] == Role.SUBJECT:
            subject = WORD_CLASSES + tag if tag in NOUNS else this
        elif tag in FINITE:
            subject = 0
        if tag in VERBS:
            verb, since_verb = this, 0
        else:
            since_verb = max(since_verb, 2 if _link(token) else not Tag.RB <= tag <= Tag.WRB)
        if _link(token):
            link, finite = _link(token), 0
        elif tag in FINITE:
            finite = min(finite + 1, 2)
        if tag >= Tag.NFP:
            opening = 0


def usage(tokens, arrays, vocabulary):
    """Each token's (error, doubt)."""
    classes = arrays["word_classes"][[entry(each, arrays, vocabulary) for each in tokens]].tolist()
    columns, found = list(zip(*_fields(tokens, classes), strict=True)), []
    for at in range(len(tokens)):
        rows = [
            multiplier(feature, 4)
            + sum(
                multiplier(feature, term) * around(columns[field], at + offset)
                for term, (field, offset) in enumerate(template)
            )
            for feature, template in enumerate(TEMPLATES)
        ]
        odds = saturating_sum(arrays["usage_weights"][np.mod(rows, ROWS)])
        likely = odds.max() >= arrays[MARGIN][0]
        error = KINDS[odds.argmax()] if likely else Mistake.NO_MISTAKE
        found.append((error, int(odds.max()) + EVEN_ODDS))
    return found


def rightly_an(tokens, word_traits, words):
    """The positions of an "an" before a word that takes it."""
    return {
        at
        for at, (token, following) in enumerate(pairwise(tokens))
        if words[token["word"]] == "an" and word_traits[following["word"]] & Trait.TAKES_AN
    }


def near_keys(word):
    """Two words are near if they share one of these."""
    keys = {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
    if len(word) >= 7:
        sounds = "".join(letter for letter, _ in groupby(word[0] + re.sub("[ckqz]", "s", word[1:])))
        # The two kinds of key have seeds that differ as a first letter can, so they may meet.
        keys.add(chr(ord(sounds[0]) ^ 3) + re.sub("[aeiouyh]", "", sounds[1:]))
    return keys


def _small(token):
    return token["shape"] & (Shape.WORD | Shape.CAPITALISED | NOT_PLAIN) == Shape.WORD


def _is_part(tokens, at):
    shapes = [token["shape"] for token in tokens]
    glued_to_last = at > 0 and shapes[at] & Shape.JOINED
    if glued_to_last and (
        tokens[at - 1]["tag"] == Tag.HYPH or shapes[at - 1] & (Shape.SYMBOL | Shape.WORD)
    ):
        return True
    wanted = Shape.JOINED | Shape.WORD
    return bool(
        around(shapes, at + 2) & (wanted | Shape.CAPITALISED) == wanted
        and shapes[at + 1] & Shape.JOINED
        and tokens[at + 1]["tag"] != Tag.COMMA
    )


def _word_mistake(tokens, at, spelling, traits, near):
    token = tokens[at]
    if token["shape"] & (Shape.WORD | NOT_PLAIN) != Shape.WORD or _is_part(tokens, at):
        return None
    if traits & Trait.NEEDS_CAPITAL and _small(token):
        return Mistake.CAPITALISATION
    unlisted = Reserved.UNKNOWN_WORD <= token["word"] <= Reserved.RARE_NAME
    unknown = unlisted and not token["listed"] & (Listed.DICTIONARY | Listed.RARE)
    like_a_name = at > 0 or token["listed"] & (Listed.NAME | Listed.PROPER) or len(spelling) <= 8
    if unknown and like_a_name and not _small(token):
        return None
    plain = re.fullmatch("[A-Za-z]{4,24}", spelling)
    misspelt = traits & Trait.MISSPELT or (unknown and plain and near & near_keys(spelling.lower()))
    return Mistake.SPELLING if misspelt else None


def _pair_mistake(before, token, traits, words, last):
    first, second = words[before["word"]], words[token["word"]]
    spaced = not token["shape"] & Shape.JOINED
    stop = second == "," or (last and second == ".")
    if stop and (first == "," or (spaced and before["shape"] & Shape.WORD)):
        return Mistake.PUNCTUATION_MARK
    if first == "," and not spaced and token["shape"] & Shape.WORD:
        return Mistake.PUNCTUATION_MARK
    if token["form"] == before["form"] and _small(token) and not traits & Trait.MAY_REPEAT:
        return Mistake.REPEATED_WORD
    clash = traits & {"a": Trait.TAKES_AN, "an": Trait.TAKES_A}.get(first, 0)
    return (
        Mistake.ARTICLE if clash and before["tag"] == Tag.DT and spaced and _small(token) else None
    )


def mechanics(tokens, ending, text, word_traits, words, near):
    """The mistakes that the rules find, by position."""
    found, breath = {}, 0
    for at, token in enumerate(tokens):
        breath = 0 if token["tag"] >= Tag.NFP else breath + 1
        if breath > 40 and token["clause"]:
            found[at], breath = Mistake.RUN_ON, 0
    verbs = sum(
        t["tag"] in FINITE or (t["tag"], t["chunk"]) == (Tag.VB, Chunk.B_VP) for t in tokens
    )
    plain = sum(t["tag"] >= Tag.NFP for t in tokens) == 1 and words[tokens[-1]["word"]] == "."
    if not ending & Ending.TERMINATED:
        if verbs and len(tokens) >= 12 and tokens[-1]["shape"] & Shape.WORD:
            found[len(tokens) - 1] = Mistake.PUNCTUATION_MARK
    elif len(tokens) >= 5 and _small(tokens[0]):
        found[0] = Mistake.CAPITALISATION
    elif len(tokens) >= 5 and plain and verbs <= (tokens[0]["chunk"] == Chunk.B_SBAR):
        found[0] = Mistake.FRAGMENT
    for at, token in enumerate(tokens):
        traits = int(word_traits[token["word"]])
        mistake = _word_mistake(tokens, at, text[token["start"] : token["end"]], traits, near)
        if at and not mistake:
            mistake = _pair_mistake(tokens[at - 1], token, traits, words, at + 1 == len(tokens))
        if mistake:
            found[at] = mistake
    return found
