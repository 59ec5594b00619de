"""Sorts chunks into the few classes of phrase that matter to clauses and roles."""

from enum import IntEnum, IntFlag, auto

from stream_app.analysis.syntax.codes import Chunk, Tag


class Phrase(IntEnum):
    EDGE = 0
    NOUNS = auto()
    NAME = auto()
    PRONOUN = auto()
    RELATIVE = auto()
    OTHER_NP = auto()
    FINITE = auto()
    BASE_VERB = auto()
    INFINITIVE = auto()
    GERUND = auto()
    PARTICIPLE = auto()
    PREPOSITION = auto()
    SUBORDINATOR = auto()
    WH_ADVERB = auto()
    ADVERB = auto()
    ADJECTIVE = auto()
    CONJUNCTION = auto()
    COMMA = auto()
    STOP = auto()
    OPENING = auto()
    CLOSING = auto()
    OTHER = auto()


class Crossed(IntFlag):
    """What lies between a phrase and the nearest verb group on one side."""

    NOUN_PHRASE = 1  # not a preposition's object
    PREPOSITION = 2
    SUBORDINATOR = 4
    CONJUNCTION = 8
    MARK = 16


# Above the Crossed bits, a state holds that verb group: none, finite, bare or any other.
VERB_SHIFT = 5
STATES = 4 << VERB_SHIFT

_NOUN_PHRASES = {
    Tag.NN: Phrase.NOUNS,
    Tag.NNS: Phrase.NOUNS,
    Tag.NNP: Phrase.NAME,
    Tag.NNPS: Phrase.NAME,
    Tag.PRP: Phrase.PRONOUN,
    Tag.EX: Phrase.PRONOUN,
    Tag.WP: Phrase.RELATIVE,
    Tag.WDT: Phrase.RELATIVE,
}
_VERB_GROUPS = {
    Tag.VB: Phrase.BASE_VERB,
    Tag.TO: Phrase.INFINITIVE,
    Tag.VBG: Phrase.GERUND,
    **dict.fromkeys((Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD), Phrase.FINITE),
}
_LOOSE_TOKENS = {
    Tag.CC: Phrase.CONJUNCTION,
    Tag.COMMA: Phrase.COMMA,
    Tag.PERIOD: Phrase.STOP,
    Tag.COLON: Phrase.STOP,
    Tag.OPEN_QUOTE: Phrase.OPENING,
    Tag.OPEN_BRACKET: Phrase.OPENING,
    Tag.CLOSE_QUOTE: Phrase.CLOSING,
    Tag.CLOSE_BRACKET: Phrase.CLOSING,
}
_VERB_STATES = {
    Phrase.FINITE: 1,
    Phrase.BASE_VERB: 2,
    **dict.fromkeys((Phrase.INFINITIVE, Phrase.GERUND, Phrase.PARTICIPLE), 3),
}
_CROSSINGS = {
    Phrase.PREPOSITION: Crossed.PREPOSITION,
    Phrase.CONJUNCTION: Crossed.CONJUNCTION,
    **dict.fromkeys((Phrase.SUBORDINATOR, Phrase.RELATIVE, Phrase.WH_ADVERB), Crossed.SUBORDINATOR),
    **dict.fromkeys((Phrase.COMMA, Phrase.STOP, Phrase.OPENING), Crossed.MARK),
    **dict.fromkeys(
        (Phrase.NOUNS, Phrase.NAME, Phrase.PRONOUN, Phrase.OTHER_NP), Crossed.NOUN_PHRASE
    ),
}


def phrase_of(chunk: Chunk, tag: Tag) -> Phrase:
    """`tag` is that of a noun phrase's head, or of any other chunk's first token."""
    match chunk:
        case Chunk.B_NP:
            return _NOUN_PHRASES.get(tag, Phrase.OTHER_NP)
        case Chunk.B_VP:
            return _VERB_GROUPS.get(tag, Phrase.PARTICIPLE)
        case Chunk.B_PP:
            return Phrase.PREPOSITION
        case Chunk.B_SBAR:
            return Phrase.SUBORDINATOR
        case Chunk.B_ADJP:
            return Phrase.ADJECTIVE
        case Chunk.B_ADVP | Chunk.B_PRT:
            return Phrase.WH_ADVERB if tag == Tag.WRB else Phrase.ADVERB
    return _LOOSE_TOKENS.get(tag, Phrase.OTHER)


def crossing(before: Phrase, phrase: Phrase) -> tuple[int, int]:
    """Gives the bits of a state that survive passing `phrase`, and those that it sets."""
    if phrase in _VERB_STATES:
        return 0, _VERB_STATES[phrase] << VERB_SHIFT
    crossed = _CROSSINGS.get(phrase, 0)
    governed = before == Phrase.PREPOSITION and crossed == Crossed.NOUN_PHRASE
    return STATES - 1, 0 if governed else crossed


PHRASE_TABLE = [[phrase_of(chunk, tag) for tag in Tag] for chunk in Chunk]
CROSSING_TABLE = [[crossing(before, phrase) for phrase in Phrase] for before in Phrase]
