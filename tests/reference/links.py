"""The sentence-order model, in plain Python."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from stream_app.analysis.discourse.links import COMMON_WORDS, CUE_BITS, HIDDEN, SUMS, WORD_SLOTS
from stream_app.analysis.discourse.pairs import REACH, Pair
from stream_app.analysis.layout import Shape
from stream_app.analysis.syntax.codes import Role, Tag
from tests.reference.discourse_hashing import mix, pack, slots
from tests.reference.lsa import embed, term

BARE, INDEFINITE, DEFINITE, DEMONSTRATIVE, FULL_NAME, SHORT_NAME = range(6)
NAMES = Tag.NNP, Tag.NNPS
IN_PHRASE = Tag.NN, Tag.NNS, *NAMES, Tag.JJ, Tag.JJR, Tag.JJS


def ending(token):
    return token.suffix.to_bytes(4, "big").lstrip(b"\0")


def number(token):
    short = token.shape & Shape.NUMBER and token.end - token.start <= 4
    return int(ending(token)) if short and ending(token).isdigit() else 0


def mention(sentence, place):
    if sentence[place].tag in NAMES:
        return FULL_NAME if place and sentence[place - 1].tag in NAMES else SHORT_NAME
    for token in reversed(sentence[:place]):
        if ending(token) in (b"a", b"an"):
            return INDEFINITE if token.tag == Tag.DT else BARE
        if ending(token) == b"the" or token.tag == Tag.PRP_POSSESSIVE:
            return DEFINITE
        if ending(token) in (b"this", b"hese", b"such"):
            return DEMONSTRATIVE
        if token.tag not in IN_PHRASE:
            break
    return BARE


def terms(space, sentence):
    found = {}
    for place, token in enumerate(sentence):
        pronoun = token.tag in (Tag.PRP, Tag.PRP_POSSESSIVE)
        weight = 0.25 if pronoun else float(space["weights"][token.word])
        if weight and term(space, token) not in found:
            found[term(space, token)] = SimpleNamespace(
                weight=weight,
                pronoun=pronoun,
                role=token.role,
                mention=mention(sentence, place),
                late=2 * place >= len(sentence),
                follows=sentence[place - 1].form if place else 0,
            )
    return found


def terms_in_context(space, document, index):
    found = terms(space, document[index])
    around = document[max(index - REACH, 0) : index] + document[index + 1 : index + REACH + 1]
    others = [terms(space, sentence) for sentence in around]
    for key, one in found.items():
        one.neighbours = sum(key in other for other in others)
    return found


def traits(sentence):
    long = len(sentence) >= 3
    return [
        sentence[0].form,
        long and (sentence[0].form, sentence[1].form),
        long and pack(*(token.tag for token in sentence[:3])),
        sentence[-1].form,
        next((token.form for token in sentence if token.role == Role.SUBJECT), 0),
        next((token.tag for token in sentence if Tag.VBD <= token.tag <= Tag.MD), 0),
        len(sentence).bit_length(),
    ]


def word_pairs(sentence):
    return {mix(one.form, other.form) >> 23 for one, other in pairwise(sentence)}


def pair_features(space, document, earlier, later):
    first, second = document[earlier], document[later]
    out = np.zeros(Pair.PAIR_FEATURES)
    alike = zip(traits(first), traits(second), strict=True)
    out[Pair.PARALLEL : Pair.WORD_PAIRS] = [bool(one) and one == other for one, other in alike]
    out[Pair.WORD_PAIRS] = len(word_pairs(first) & word_pairs(second)) / np.sqrt(
        len(first) * len(second)
    )
    out[Pair.TOPIC] = embed(space, first) @ embed(space, second)
    years = [
        next((number(token) for token in sentence if 1000 <= number(token) < 2100), 0)
        for sentence in (first, second)
    ]
    if all(years):
        out[[Pair.LATER_YEAR, Pair.EARLIER_YEAR]] = years[1] > years[0], years[1] < years[0]
    if number(first[0]) and number(second[0]):
        step = number(second[0]) - number(first[0])
        out[[Pair.NEXT_NUMBER, Pair.PREVIOUS_NUMBER]] = step == 1, step == -1
    ones, others = (terms_in_context(space, document, index) for index in (earlier, later))
    tied = [sum(one.weight for one in side.values() if one.neighbours) for side in (ones, others)]
    norms = [np.linalg.norm([one.weight for one in side.values()]) for side in (ones, others)]
    for key in ones.keys() & others.keys():
        one, other = ones[key], others[key]
        out[Pair.OVERLAP] += one.weight * other.weight / (norms[0] * norms[1])
        weight, neighbours = min(one.weight, other.weight), max(one.neighbours, other.neighbours)
        out[Pair.EXCLUSIVE + min(neighbours, 3) - 1] += weight / np.sqrt(norms[0] * norms[1])
        out[[Pair.FIRST_SHARE, Pair.SECOND_SHARE]] += weight / neighbours / (1 + np.array(tied))
        lifted = [Pair.ROLES + one.role * 4 + other.role, Pair.HALVES + one.late * 2 + other.late]
        if one.pronoun:
            out[Pair.PRONOUN] = 1
        else:
            lifted += [Pair.RAREST, Pair.MENTIONS + one.mention * 6 + other.mention]
        if one.follows == other.follows:
            lifted.append(Pair.PHRASE)
        out[lifted] = np.maximum(out[lifted], weight / np.sqrt(neighbours))
    return out


def encode(arrays, sentence):
    words = [
        token.word if token.word < COMMON_WORDS else COMMON_WORDS + token.tag for token in sentence
    ]
    tags = [token.tag for token in sentence]
    subject = next((i for i, token in enumerate(sentence) if token.role == Role.SUBJECT), None)
    verb = next((i for i, tag in enumerate(tags) if Tag.VBD <= tag <= Tag.MD), None)
    quotes = tags.count(Tag.OPEN_QUOTE) - tags.count(Tag.CLOSE_QUOTE)
    brackets = tags.count(Tag.OPEN_BRACKET) - tags.count(Tag.CLOSE_BRACKET)
    cues = [
        words[0],
        [*words, 0][1],
        pack(*[*tags, 0][:2]),
        pack(words[-1], [0, *tags][-2]),
        0 if subject is None else words[subject],
        words[subject - 1] if subject else 0,
        0 if verb is None else words[verb],
        0 if verb is None else tags[verb],
        pack(quotes > 0, quotes < 0, brackets > 0, brackets < 0, bits=1),
        (len(sentence) ** 2).bit_length(),
    ]
    table = arrays["embeddings"]
    bag = table[words].sum(axis=0) / np.sqrt(len(words))
    fixed = table[WORD_SLOTS + np.array(slots(cues, CUE_BITS))].sum(axis=0)
    return (bag + fixed) * arrays["embedding_step"]


def link(arrays, document, earlier, later):
    features = pair_features(arrays, document, earlier, later)
    one = encode(arrays, document[earlier])[:HIDDEN]
    other = encode(arrays, document[later])[HIDDEN:]
    sums = np.maximum((one + other)[:SUMS] + features @ arrays["pair_weights"], 0)
    hidden = np.append(sums, (one * other)[SUMS:])
    logits = hidden @ arrays["output_weights"] + arrays["output_bias"]
    return np.append(logits[:-1], features[Pair.OVERLAP])
