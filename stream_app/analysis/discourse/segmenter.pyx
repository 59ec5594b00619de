"""Cuts sentences into elementary discourse units, with a linear model over hashed features."""

import numpy as np

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.discourse.hashing cimport bucket, hash_to_slots, mix
from stream_app.analysis.layout cimport Analysis, Token
from stream_app.analysis.syntax.codes cimport is_finite, is_mark, is_verb

from stream_app.analysis.discourse.rhetoric import UNIT
from stream_app.analysis.arrays import checked


cpdef enum:
    SLOT_BITS = 17
    TEMPLATES = 22
    LOOKAHEAD = 10


cdef struct Progress:
    # What the unit holds so far.
    const Token* opening
    uint32_t verb


cdef inline void advance(Progress* unit, const Token* token, bint opens) noexcept nogil:
    if opens:
        unit.opening = token
        unit.verb = 0
    if is_verb(token.tag):
        unit.verb = max(unit.verb, 1u + is_finite(token.tag))


cdef void find_slots(
    const Token* token, const Token* first, const Token* end, const Progress* unit, uint32_t* slot
) noexcept nogil:
    """Hashes the features of a cut before `token`, which is not the first of its sentence."""
    cdef Token edge
    memset(&edge, 0, sizeof(Token))
    cdef const Token* before = token - 1
    cdef const Token* earlier = token - 2 if token - 2 >= first else &edge
    cdef const Token* after = token + 1 if token + 1 < end else &edge
    cdef const Token* later = token + 2 if token + 2 < end else &edge
    cdef uint32_t tags = before.tag << 8 | token.tag
    cdef uint32_t ahead = 0
    cdef const Token* scan = token
    # The next verb, unless punctuation comes first.
    while scan < end and scan < token + LOOKAHEAD and (scan == token or not is_mark(scan.tag)):
        if is_verb(scan.tag):
            ahead = scan.tag
            break
        scan += 1
    cdef uint32_t verbs = ahead << 2 | unit.verb
    slot[0] = token.word
    slot[1] = before.word
    slot[2] = after.word
    slot[3] = tags
    slot[4] = tags << 8 | after.tag
    slot[5] = tags << 8 | earlier.tag
    slot[6] = token.tag << 16 | after.tag << 8 | later.tag
    slot[7] = <uint32_t>token.word << 8 | after.tag
    slot[8] = <uint32_t>token.word << 8 | before.tag
    slot[9] = <uint32_t>before.word << 8 | token.tag
    slot[10] = <uint32_t>before.word << 16 | token.word
    slot[11] = <uint32_t>token.word << 16 | after.word
    slot[12] = before.chunk << 16 | token.chunk << 8 | after.chunk
    slot[13] = tags << 8 | token.clause
    slot[14] = verbs << 16 | before.tag << 8 | token.clause
    slot[15] = verbs << 16 | token.word
    slot[16] = verbs << 16 | tags
    slot[17] = verbs << 16 | token.chunk << 8 | bucket(scan - token)
    slot[18] = <uint32_t>unit.opening.word << 16 | before.tag << 8 | unit.verb
    slot[19] = unit.opening.tag << 16 | tags
    slot[20] = bucket(token - unit.opening) << 16 | before.tag << 8 | unit.verb
    slot[21] = mix(before.word, token.clause << 8 | after.clause)
    hash_to_slots(slot, TEMPLATES, SLOT_BITS)


cdef class Segmenter:
    cdef const int8_t[::1] weights
    cdef int32_t bias

    def __init__(self, arrays):
        self.weights = checked(arrays, "cut_weights", np.int8, (1 << SLOT_BITS,))
        self.bias = checked(arrays, "cut_bias", np.int32, (1,))[0]

    def segment(self, Analysis analysis not None):
        """Gives the batch's units in order. Every sentence begins one."""
        opens = np.zeros(analysis.token_count, np.uint8)
        cdef uint8_t[::1] out = opens
        cdef uint32_t slot[TEMPLATES]
        cdef Progress unit
        cdef Py_ssize_t index, at, first, end
        cdef int32_t score
        cdef int template
        with nogil:
            for index in range(analysis.sentence_count):
                first, end = analysis.sentence[index].first, analysis.sentence[index].end
                out[first] = True
                advance(&unit, analysis.token + first, True)
                for at in range(first + 1, end):
                    find_slots(analysis.token + at, analysis.token + first, analysis.token + end, &unit, slot)
                    score = self.bias
                    for template in range(TEMPLATES):
                        score += self.weights[slot[template]]
                    out[at] = score > 0
                    advance(&unit, analysis.token + at, score > 0)
        return units_from(analysis, np.flatnonzero(opens))


def units_from(analysis, firsts):
    """Makes the units that begin at these tokens, of which the first is token 0."""
    units = np.empty(len(firsts), UNIT)
    units["first"] = firsts
    units["end"] = np.append(firsts[1:], len(analysis.tokens))[: len(firsts)]
    units["sentence"] = np.searchsorted(analysis.sentences["end"], firsts, side="right")
    return units


def cut_examples(Analysis analysis not None, units):
    """Gives training the slots of each gap inside a sentence, and whether `units` cuts there."""
    opens = np.zeros(analysis.token_count, np.uint8)
    opens[units["first"]] = True
    slots = np.zeros((analysis.token_count, TEMPLATES), np.uint32)
    cdef uint8_t[::1] cuts = opens
    cdef uint32_t[:, ::1] out = slots
    cdef Progress unit
    cdef Py_ssize_t index, at, first, end
    for index in range(analysis.sentence_count):
        first, end = analysis.sentence[index].first, analysis.sentence[index].end
        advance(&unit, analysis.token + first, True)
        for at in range(first + 1, end):
            find_slots(analysis.token + at, analysis.token + first, analysis.token + end, &unit, &out[at, 0])
            advance(&unit, analysis.token + at, cuts[at])
    starts = analysis.sentences["first"]
    return np.delete(slots, starts, axis=0), np.delete(opens, starts).astype(bool)
