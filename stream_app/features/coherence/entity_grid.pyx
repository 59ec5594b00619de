"""The entity grid (Barzilay and Lapata 2008) and its type/token ratios (Burstein et al. 2013).

An entity is a noun or a pronoun, whatever its inflection. Only the grid's filled cells are visited.
"""

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.discourse.hashing cimport bucket, mix
from stream_app.analysis.discourse.lsa cimport LsaSpace, term_of
from stream_app.analysis.layout cimport Analysis, Sentence, Token
from stream_app.analysis.syntax.codes cimport NO_ROLE, OTHER, PRP, PRP_POSSESSIVE, is_noun

from stream_app.features.runs import checked_ranges

# In the order of Role.
ROLES = ("none", "other", "object", "subject")
TRANSITIONS = tuple([f"{before}_{after}" for before in ROLES for after in ROLES])


cdef enum:
    KINDS = 16


cdef struct Entity:
    uint32_t key
    int32_t sentence      # of its latest mention, counted from 1; 0 marks a free slot
    uint16_t kinds        # one bit for each kind of transition that it has made
    uint8_t role          # in that sentence
    uint8_t before        # and in the one before it


cdef struct Counts:
    long long tokens[KINDS]
    long long types[KINDS]


cdef inline void count(Counts* counts, Entity* entity, int before, int after) noexcept nogil:
    cdef int kind = before * 4 + after
    counts.tokens[kind] += 1
    counts.types[kind] += not entity.kinds >> kind & 1
    entity.kinds |= 1 << kind


cdef inline void move_on(Counts* counts, Entity* entity, int32_t sentence) noexcept nogil:
    """Count the transitions around the latest mention, whose role is now final."""
    if entity.sentence > 1:
        count(counts, entity, entity.before, entity.role)
    entity.before = entity.role
    if sentence > entity.sentence + 1:
        count(counts, entity, entity.role, NO_ROLE)
        entity.before = NO_ROLE


cdef void fill_row(
    const Token* tokens,
    const Sentence* sentences,
    int32_t length,
    const uint16_t* stems,
    Entity* table,
    float[:] out,
) noexcept nogil:
    cdef uint32_t key, slot, bits = bucket(sentences[length - 1].end - sentences[0].first) + 1
    cdef uint32_t mask = (1u << bits) - 1
    cdef const Token* token
    cdef Entity* entity
    cdef Counts counts
    cdef int32_t sentence, place
    cdef long long entities = 0, cells
    cdef int kind
    memset(&counts, 0, sizeof(counts))
    memset(table, 0, sizeof(Entity) << bits)
    for sentence in range(1, length + 1):
        for place in range(sentences[sentence - 1].first, sentences[sentence - 1].end):
            token = tokens + place
            if not (is_noun(token.tag) or token.tag == PRP or token.tag == PRP_POSSESSIVE):
                continue
            key = term_of(stems, token)
            slot = mix(key, 0) >> (32 - bits)
            while table[slot].sentence and table[slot].key != key:
                slot = (slot + 1) & mask
            entity = table + slot
            if entity.sentence != sentence:
                if entity.sentence:
                    move_on(&counts, entity, sentence)
                else:
                    entities += 1
                entity.key, entity.sentence, entity.role = key, sentence, OTHER
            entity.role = max(entity.role, token.role & 3)
    for slot in range(mask + 1):
        if table[slot].sentence:
            move_on(&counts, table + slot, length + 1)
    cells = counts.tokens[0] = entities * (length - 1)
    for kind in range(1, KINDS):
        counts.tokens[0] -= counts.tokens[kind]
        out[KINDS + kind - 1] = <float>counts.types[kind] / max(counts.tokens[kind], 1)
    for kind in range(KINDS):
        out[kind] = <float>counts.tokens[kind] / max(cells, 1)


cdef class EntityGrid:
    cdef LsaSpace space
    cdef readonly tuple names

    def __init__(self, LsaSpace space not None):
        self.space = space
        self.names = tuple(
            [f"grid_{kind}" for kind in TRANSITIONS]
            + [f"type_token_{kind}" for kind in TRANSITIONS[1:]]
        )

    def fill(self, Analysis analysis not None, ranges, float[:, :] out not None):
        cdef const int32_t[:, ::1] bounds = checked_ranges(analysis, ranges)
        if out.shape[0] != bounds.shape[0] or out.shape[1] != len(self.names):
            raise ValueError("the matrix does not fit the ranges and the features")
        cdef Py_ssize_t index, most = 0
        for index in range(bounds.shape[0]):
            most = max(
                most,
                analysis.sentence[bounds[index, 1] - 1].end
                - analysis.sentence[bounds[index, 0]].first,
            )
        cdef uint8_t[::1] table = np.empty(sizeof(Entity) << (bucket(most) + 1), np.uint8)
        with nogil:
            for index in range(bounds.shape[0]):
                fill_row(
                    analysis.token,
                    analysis.sentence + bounds[index, 0],
                    bounds[index, 1] - bounds[index, 0],
                    &self.space.stems[0],
                    <Entity*>&table[0],
                    out[index],
                )
