"""The entity grid as the papers draw it: every entity against every sentence."""

from itertools import pairwise, product

from stream_app.analysis.syntax.codes import Role, Tag
from tests.reference.lsa import term

ENTITY_TAGS = {Tag.NN, Tag.NNS, Tag.NNP, Tag.NNPS, Tag.PRP, Tag.PRP_POSSESSIVE}


def features(arrays, sentences):
    grid = {}
    for row, sentence in enumerate(sentences):
        for token in sentence:
            if token.tag in ENTITY_TAGS:
                column = grid.setdefault(term(arrays, token), [Role.NO_ROLE] * len(sentences))
                column[row] = max(column[row], token.role, Role.OTHER)
    made = {kind: [] for kind in product(range(4), repeat=2)}
    for entity, column in grid.items():
        for kind in pairwise(column):
            made[kind].append(entity)
    total = sum(map(len, made.values()))
    probabilities = [len(entities) / (total or 1) for entities in made.values()]
    ratios = [len(set(entities)) / (len(entities) or 1) for entities in made.values()]
    return probabilities + ratios[1:]
