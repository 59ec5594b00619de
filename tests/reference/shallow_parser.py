"""The tagger, chunker and clause finder in plain Python, over one sentence's tokens."""

from functools import reduce
from math import prod

import numpy as np

from stream_app.analysis.layout import Reserved, Shape
from stream_app.analysis.syntax import chunker, clauses, tagger
from stream_app.analysis.syntax.codes import Chunk, Role, Tag
from stream_app.analysis.syntax.phrases import Phrase, crossing, phrase_of

NOUNS = {Tag.NN, Tag.NNS, Tag.NNP, Tag.NNPS}
PRONOUNS = {Tag.PRP, Tag.PRP_POSSESSIVE, Tag.WP, Tag.WP_POSSESSIVE}
FINITE = {Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD}
VERBS = [Tag.VB, Tag.VBG, Tag.VBN, Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD]


def as_dicts(tokens):
    return [dict(zip(tokens.dtype.names, token, strict=True)) for token in tokens.tolist()]


def around(values, at):
    return values[at] if 0 <= at < len(values) else 0


def saturating_sum(rows):
    return reduce(lambda total, row: np.clip(total + row.astype(int), -128, 127), rows, 0)


def total(weights, tables, features, *first_rows):
    rows, offset = list(first_rows), 0
    for shape, feature in zip(tables, features, strict=True):
        rows.append(weights[offset + np.ravel_multi_index(feature, shape)])
        offset += prod(shape)
    return saturating_sum(rows)


def best(scores):
    return int(np.argmax(scores))


def entry(token, arrays, vocabulary):
    if token["word"] not in (Reserved.UNKNOWN_WORD, Reserved.RARE_WORD, Reserved.RARE_NAME):
        return token["word"]
    key = sum(
        byte % 32 * 32**at for at, byte in enumerate(token["suffix"].to_bytes(4, "little")[:3])
    )
    return vocabulary + 2 * int(arrays["endings"][key]) + bool(token["shape"] & Shape.CAPITALISED)


def tag(tokens, arrays, vocabulary):
    entries = [entry(token, arrays, vocabulary) for token in tokens]
    classes, kinds = arrays["word_classes"][entries], arrays["word_kinds"][entries]
    lettered, capital, upper, joined = (
        [int(bool(token["shape"] & flag)) for token in tokens]
        for flag in (Shape.WORD, Shape.CAPITALISED, Shape.UPPER, Shape.JOINED)
    )
    casings = [
        3 if upper[at] else capital[at] * (1 + any(lettered[:at])) for at in range(len(tokens))
    ]
    style = 2 * (2 if not any(capital) else 2 * sum(capital) > sum(lettered)) + any(joined)
    tags, verb = [], 0
    for at, word in enumerate(entries):
        previous, next_kind = around(tags, at - 1), around(kinds, at + 1)
        spacing = 2 * joined[at] + around(joined, at + 1)
        features = [
            *((around(classes, at + step),) for step in (-1, 1, 2)),
            (classes[at], casings[at]),
            (style, spacing, *(around(casings, at + step) for step in (-1, 0, 1))),
            (kinds[at], next_kind),
            (next_kind, around(kinds, at + 2)),
            (verb, kinds[at]),
            (around(tags, at - 2), previous),
            (previous, kinds[at]),
            (previous, next_kind),
        ]
        scores = total(
            arrays["tag_weights"], tagger.TABLES, features, arrays["entry_weights"][word]
        )
        sure = 0 if capital[at] else int(arrays["sure_tags"][word])
        tags.append(sure or best(scores))
        if tags[-1] in (*VERBS, Tag.TO):
            verb = 2 + 2 * [*VERBS, Tag.TO].index(tags[-1])
        elif tags[-1] in (Tag.CC, Tag.COMMA, Tag.WDT, Tag.WP, Tag.WRB):
            verb |= 1
    return tags


def chunk(tokens, arrays):
    tags = [token["tag"] for token in tokens]
    words = [min(token["word"], chunker.TABLES[0][0] - 1) for token in tokens]
    chunks = []
    for at in range(len(tokens)):
        before, this, after, second = (around(tags, at + step) for step in (-1, 0, 1, 2))
        last = around(chunks, at - 1)
        features = [
            *((words[at],), (around(words, at - 1),)),
            *((before, this), (this, after), (before, after), (after, second), (last, this)),
        ]
        found = Chunk(best(total(arrays["chunk_weights"], chunker.TABLES, features)))
        stranded = found.name.startswith("I_") and Chunk(last).name[2:] != found.name[2:]
        chunks.append(found - stranded)
    return chunks


def _state(kinds, passed):
    state = 0
    for at in passed:
        kept, added = crossing(around(kinds, at - 1), kinds[at])
        state = state & kept | added
    return state


def clauses_and_roles(tokens, arrays):
    firsts = [at for at, token in enumerate(tokens) if Chunk(token["chunk"]).name[:2] != "I_"]
    heads = [
        max((at for at in range(first, end) if tokens[at]["tag"] in NOUNS), default=end - 1)
        for first, end in zip(firsts, [*firsts[1:], len(tokens)], strict=True)
    ]
    nominal = [tokens[first]["chunk"] == Chunk.B_NP for first in firsts]
    kinds = [
        phrase_of(tokens[first]["chunk"], tokens[head if is_np else first]["tag"])
        for first, head, is_np in zip(firsts, heads, nominal, strict=True)
    ]
    words = [min(token["word"], clauses.TABLES[0][0] - 1) for token in tokens]
    starts = [1] + [0] * (len(tokens) - 1)
    roles = [Role.OTHER * (token["tag"] in NOUNS | PRONOUNS) for token in tokens]
    for at, (first, head) in enumerate(zip(firsts, heads, strict=True)):
        window = [around(kinds, at + step) for step in range(-2, 3)]
        behind, ahead = _state(kinds, range(at)), _state(kinds, range(len(kinds) - 1, at, -1))
        past, coming = (min(side.count(Phrase.FINITE), 2) for side in (kinds[:at], kinds[at:]))
        features = [
            *((words[first],), (words[head],), (words[heads[at - 1]] if at else 0,)),
            *(window[:3], window[1:4], window[2:]),
            *((behind, kinds[at]), (ahead, kinds[at]), (behind, ahead)),
            (3 * past + coming, *window[1:3]),
        ]
        start, *role_odds = total(arrays["clause_weights"], clauses.TABLES, features)
        starts[first] |= int(start > 0)
        if nominal[at]:
            roles[head] = Role.OTHER + int(np.argmax([0, *role_odds]))
    return starts, roles
