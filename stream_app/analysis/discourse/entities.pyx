"""Links each noun, name and pronoun to its entity.

Nouns are linked by their stem, and names by any word that they share: "Curie" is "Marie Curie".
A pronoun takes the most salient recent entity that agrees with it.
"""

import numpy as np

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t

from stream_app.analysis.discourse.lsa cimport LsaSpace, term_of
from stream_app.analysis.layout cimport Analysis, Sentence, Token
from stream_app.analysis.syntax.codes cimport (
    NNP, NNPS, NNS, NO_ROLE, OBJECT, OTHER, PRP, PRP_POSSESSIVE, SUBJECT, is_noun,
)

from stream_app.analysis.discourse.lsa import WORD_IDS
from stream_app.analysis.discourse.stored import stored


cpdef enum Kind:
    # The first four are the third-person pronouns. SPEAKER is any other, such as "I" and "you".
    HE, SHE, IT, THEY, SPEAKER, NOUN, NAME


cpdef enum:
    NEW = -1              # the gap of an entity's first mention
    STEPS_PER_NAT = 10    # of agreement and salience


cdef enum:
    PRONOUN_REACH = 3     # sentences
    AS_SUBJECT = 18
    AS_OBJECT = 7
    PER_MENTION = 4
    MOST_MENTIONS = 4
    PER_SENTENCE = -14
    SAME_PRONOUN = 10     # the agreement of an entity that this pronoun has stood for before
    LEAST_SALIENCE = -45
    NEVER = -1000


cdef packed struct Mention:
    int32_t token         # the last of a name
    int32_t sentence
    int32_t entity        # the place of its first mention among all mentions
    int32_t gap           # sentences since the entity's previous mention
    uint8_t kind
    uint8_t role          # a sentence's first mention of an entity has its highest role there
    uint8_t before        # the role of the entity in the last sentence that had it


MENTION = np.dtype(
    [(name, np.int32) for name in ("token", "sentence", "entity", "gap")]
    + [(name, np.uint8) for name in ("kind", "role", "before")]
)


cdef struct Entity:
    uint32_t first_key, last_key  # of the words of its first mention
    int32_t mentions
    Mention* latest       # the first mention in the last sentence that has one
    const Token* word     # whose agreement it takes; none while it has only modified other nouns
    uint8_t pronoun       # the Kind of the pronouns that stood for it, or NOUN


cdef inline bint is_name(unsigned tag) noexcept nogil:
    return tag == NNP or tag == NNPS


cdef inline Entity* named(Entity* known, Entity* end, uint32_t first, uint32_t last) noexcept nogil:
    """A word alone may be either end of a name. Longer names must agree at both."""
    while known < end:
        if known.last_key == last and (known.first_key in (first, last) or first == last):
            break
        if known.first_key == first and (known.last_key == first or first == last):
            break
        known += 1
    return known


cdef class EntityLinker:
    """`pronouns` is each word's Kind as a pronoun, and `agreement` how likely each of the first
    four kinds is to stand for it.
    """

    cdef LsaSpace space
    cdef const uint8_t[::1] pronouns
    cdef const int8_t[:, ::1] agreement

    def __init__(self, arrays, LsaSpace space not None):
        self.space = space
        self.pronouns = stored(arrays, "pronouns", np.uint8, (WORD_IDS,), HE, SPEAKER)
        self.agreement = stored(arrays, "agreement", np.int8, (WORD_IDS, SPEAKER), -128, 0)

    def link(self, Analysis analysis not None, const int32_t[:, ::1] ranges not None):
        """The mentions of each range of sentences in turn, and how many each range has."""
        firsts, ends = np.asarray(ranges).T
        if not np.all((firsts >= 0) & (firsts < ends) & (ends <= analysis.sentence_count)):
            raise ValueError("a range is empty or lies outside the sentences")
        sizes = analysis.sentences["end"][ends - 1] - analysis.sentences["first"][firsts]
        mentions, counts = np.empty(sizes.sum() + 1, MENTION), np.empty(len(ranges), np.intp)
        cdef uint8_t[::1] out = mentions.view(np.uint8)
        cdef Py_ssize_t[::1] count = counts
        cdef uint8_t[::1] memory = np.empty((sizes.max(initial=0) + 1) * sizeof(Entity), np.uint8)
        cdef Py_ssize_t index, done = 0
        with nogil:
            for index in range(ranges.shape[0]):
                count[index] = self.link_range(
                    analysis.token, analysis.sentence, ranges[index, 0], ranges[index, 1],
                    <Entity*>&memory[0], <Mention*>&out[0], done,
                ) - done
                done += count[index]
        return mentions[:done], counts

    cdef Py_ssize_t link_range(
        self, const Token* tokens, const Sentence* sentences, int32_t first, int32_t end,
        Entity* known, Mention* mentions, Py_ssize_t done,
    ) noexcept nogil:
        cdef Entity* unused = known
        cdef Entity* entity
        cdef Mention* mention
        cdef const Token* start
        cdef const Token* token
        cdef const Token* last
        cdef uint32_t first_key, last_key
        cdef int32_t sentence
        for sentence in range(first, end):
            token, last = tokens + sentences[sentence].first - 1, tokens + sentences[sentence].end - 1
            while token < last:
                token += 1
                start, mention = token, mentions + done
                if token.tag == PRP or token.tag == PRP_POSSESSIVE:
                    mention.kind = self.pronouns[token.word]
                elif is_noun(token.tag):
                    mention.kind = NAME if is_name(token.tag) else NOUN
                    while mention.kind == NAME and token < last and is_name(token[1].tag):
                        token += 1
                else:
                    continue
                mention.token, mention.sentence = token - tokens, sentence
                mention.role = max(token.role & 3, <int>OTHER)
                first_key = term_of(&self.space.stems[0], start)
                last_key = term_of(&self.space.stems[0], token)
                if mention.kind < SPEAKER:
                    entity = self.antecedent(known, unused, mention)
                else:
                    entity = named(known, unused, first_key, last_key)
                if entity == unused:
                    entity[0] = Entity(first_key, last_key, 0, mention, NULL, NOUN)
                    mention.entity, mention.gap, mention.before = done, NEW, NO_ROLE
                    unused += 1
                else:
                    follow(entity, mention)
                entity.mentions += 1
                if mention.kind <= SPEAKER:
                    entity.pronoun = mention.kind
                elif not entity.word and not (token < last and is_noun(token[1].tag)):
                    # A name's first word tells most: "Mrs", "Marie".
                    entity.word = token if token.tag == NNPS else start
                done += 1
        return done

    cdef Entity* antecedent(self, Entity* known, Entity* end, const Mention* pronoun) noexcept nogil:
        """`end` if none fits. Of equals, the one that was introduced last wins."""
        cdef Entity* best = end
        cdef int salience, gap, highest = LEAST_SALIENCE
        while known < end:
            gap = pronoun.sentence - known.latest.sentence
            if gap <= PRONOUN_REACH:
                salience = (
                    self.agrees(known, pronoun.kind)
                    + AS_SUBJECT * (known.latest.role == SUBJECT)
                    + AS_OBJECT * (known.latest.role == OBJECT)
                    + PER_MENTION * min(known.mentions - 1, MOST_MENTIONS)
                    + PER_SENTENCE * gap
                )
                if salience >= highest:
                    best, highest = known, salience
            known += 1
        return best

    cdef inline int agrees(self, const Entity* entity, int kind) noexcept nogil:
        if entity.pronoun != NOUN:
            return SAME_PRONOUN if entity.pronoun == kind else NEVER
        if not entity.word:
            return NEVER
        if entity.word.tag == NNS or entity.word.tag == NNPS:
            return 0 if kind == THEY else NEVER
        return self.agreement[entity.word.word, kind]


cdef inline void follow(Entity* entity, Mention* mention) noexcept nogil:
    mention.entity = entity.latest.entity
    mention.gap, mention.before = mention.sentence - entity.latest.sentence, entity.latest.role
    if mention.gap:
        entity.latest = mention
    else:
        entity.latest.role = max(entity.latest.role, mention.role)
