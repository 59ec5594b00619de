"""Entity linking, with each entity kept as the plain list of its mentions."""

from itertools import groupby
from types import SimpleNamespace

from stream_app.analysis.discourse.entities import Kind
from stream_app.analysis.syntax.codes import Role, Tag
from tests.reference.lsa import term

NAMES, PLURALS = {Tag.NNP, Tag.NNPS}, {Tag.NNS, Tag.NNPS}
NOUNS = NAMES | {Tag.NN, Tag.NNS}


def mentions_of(arrays, sentence, number):
    runs = []
    for is_name, group in groupby(range(len(sentence)), lambda at: sentence[at].tag in NAMES):
        places = list(group)
        runs += [places] if is_name else [[place] for place in places]
    for run in runs:
        first, last, after = sentence[run[0]], sentence[run[-1]], sentence[run[-1] + 1 :][:1]
        if last.tag in NOUNS:
            kind = Kind.NAME if last.tag in NAMES else Kind.NOUN
        elif last.tag in (Tag.PRP, Tag.PRP_POSSESSIVE):
            kind = arrays["pronouns"][last.word]
        else:
            continue
        yield SimpleNamespace(
            kind=kind,
            sentence=number,
            role=max(last.role, Role.OTHER),
            keys=(term(arrays, first), term(arrays, last)),
            word=last if last.tag == Tag.NNPS else first,
            is_head=not any(token.tag in NOUNS for token in after),
        )


def role_in(entity, sentence):
    return max(mention.role for mention in entity if mention.sentence == sentence)


def salience(arrays, entity, pronoun):
    """None if the pronoun cannot stand for the entity."""
    gap = pronoun.sentence - entity[-1].sentence
    pronouns = [mention.kind for mention in entity if mention.kind <= Kind.SPEAKER]
    heads = [mention.word for mention in entity if mention.is_head]
    if pronouns:
        agreement = 10 if pronouns[-1] == pronoun.kind else None
    elif heads and heads[0].tag in PLURALS:
        agreement = 0 if pronoun.kind == Kind.THEY else None
    else:
        agreement = int(arrays["agreement"][heads[0].word, pronoun.kind]) if heads else None
    if agreement is None or gap > 3:
        return None
    role = {Role.SUBJECT: 18, Role.OBJECT: 7}.get(role_in(entity, entity[-1].sentence), 0)
    total = agreement + role + 4 * min(len(entity) - 1, 4) - 14 * gap
    return total if total >= -45 else None


def same_name(one, other):
    short, long = sorted((one, other), key=lambda keys: len(set(keys)))
    return one == other or (len(set(short)) == 1 and short[0] in long)


def link(arrays, sentences):
    """Each mention's sentence, entity, gap, kind, role and the entity's role before."""
    entities, mentions = [], []
    for number, sentence in enumerate(sentences):
        for mention in mentions_of(arrays, sentence, number):
            if mention.kind < Kind.SPEAKER:
                fitting = [one for one in entities if salience(arrays, one, mention) is not None]
                fitting = sorted(fitting, key=lambda one: salience(arrays, one, mention))[::-1]
            else:
                fitting = [one for one in entities if same_name(one[0].keys, mention.keys)]
            if fitting:
                entity, last = fitting[0], fitting[0][-1].sentence
                mention.gap, mention.before = number - last, role_in(entity, last)
            else:
                entities.append(entity := [])
                mention.gap, mention.before = -1, Role.NO_ROLE
            mention.entity, mention.place = entity, len(mentions)
            entity.append(mention)
            mentions.append(mention)
    return [
        (
            *(one.sentence, one.entity[0].place, one.gap, one.kind),
            role_in(one.entity, one.sentence) if one.gap else one.role,
            one.before,
        )
        for one in mentions
    ]
