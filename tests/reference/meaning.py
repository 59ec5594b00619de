"""How near the vectors of a window's content words lie to one another."""

from itertools import pairwise

import numpy as np

from tests.reference.fluency import is_content
from tests.reference.records import mean

UNIT, REGISTERS = 120, 20
STRANGER, KIN = 0.05, 0.45


def focus(rows):
    """The mean similarity of all pairs, taking each vector's length as exactly one."""
    count, total = len(rows), rows.sum(axis=0)
    return (total @ total / UNIT**2 - count) / (count * (count - 1)) if count > 1 else 0


def features(sentences, vectors):
    blocks, pairs, unseen = [], [], []
    for sentence in sentences:
        words = [(at, token) for at, token in enumerate(sentence.tokens) if is_content(token)]
        if words:
            blocks.append(vectors[[token.word for _, token in words]].astype(float))
        for (before, left), (at, right) in pairwise(words):
            if left.word != right.word:
                pairs.append(vectors[left.word].astype(float) @ vectors[right.word] / UNIT**2)
                if right.order <= at - before:
                    unseen.append(pairs[-1])
    rows = np.concatenate([np.empty((0, vectors.shape[1])), *blocks])
    sums = [block.sum(axis=0) for block in blocks]
    return {
        "meaning_neighbours": mean(pairs),
        "meaning_strangers": mean(similarity < STRANGER for similarity in pairs),
        "meaning_kin": mean(similarity > KIN for similarity in pairs),
        "meaning_unseen_neighbours": mean(unseen),
        "meaning_unseen_strangers": sum(each < STRANGER for each in unseen) / max(len(pairs), 1),
        "meaning_sentence_focus": mean(
            each for block in blocks if len(block) > 1 for each in [focus(block)] * len(block)
        ),
        "meaning_sentence_links": mean(
            one @ two / np.sqrt((one @ one) * (two @ two))
            for one, two in pairwise(sums)
            if one.any() and two.any()
        ),
        "meaning_focus": focus(rows),
        **{f"meaning_register_{axis}": mean(rows[:, axis]) / UNIT for axis in range(REGISTERS)},
    }
