"""Finds where clauses start and which noun phrases are subjects and objects.

Both are linear decisions over the same features of a sentence's phrases, so one sum gives both.
"""

import numpy as np

from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t, uint32_t

from stream_app.analysis.layout cimport Analysis, Token
from stream_app.analysis.syntax.codes cimport (
    B_NP, CHUNK_COUNT, NN, OTHER, SAME_CLAUSE, CLAUSE_START, TAG_COUNT, WP_POSSESSIVE, continues_chunk,
    is_noun,
)
from stream_app.analysis.syntax.rows cimport frequent, masked, sum_four

from stream_app.analysis.syntax import phrases as classes
from stream_app.analysis.arrays import aligned_rows, checked, longest_sentence


cdef enum:
    PHRASES = 22
    STATES = 128
    COUNTS = 3  # of finite verb groups: none, one, more
    WORDS = 4096
    EDGE = 2    # blank phrases on either side of a sentence

    FIRST_WORD = 0
    HEAD_WORD = FIRST_WORD + WORDS
    WORD_BEFORE = HEAD_WORD + WORDS
    PHRASES_BEFORE = WORD_BEFORE + WORDS
    PHRASES_AROUND = PHRASES_BEFORE + PHRASES * PHRASES * PHRASES
    PHRASES_AFTER = PHRASES_AROUND + PHRASES * PHRASES * PHRASES
    BEHIND = PHRASES_AFTER + PHRASES * PHRASES * PHRASES
    AHEAD = BEHIND + STATES * PHRASES
    BOTH_SIDES = AHEAD + STATES * PHRASES
    FINITE_VERBS = BOTH_SIDES + STATES * STATES
    ROWS = FINITE_VERBS + COUNTS * COUNTS * PHRASES * PHRASES
    FEATURES = 10

# The shape of each feature's table, in the order of the rows.
TABLES = (
    *[(WORDS,)] * 3,
    *[(PHRASES, PHRASES, PHRASES)] * 3,
    *[(STATES, PHRASES)] * 2,
    (STATES, STATES),
    (COUNTS * COUNTS, PHRASES, PHRASES),
)


cdef enum Column:
    # Each is a margin: against the same clause, and against the role OTHER.
    STARTS_CLAUSE, IS_OBJECT, IS_SUBJECT


cdef struct Phrase:
    int32_t first
    int32_t head          # the last noun, or else the last token
    uint16_t first_word
    uint16_t head_word
    uint8_t kind
    uint8_t ahead
    uint8_t finite_ahead  # from this phrase on


cdef uint8_t KIND[CHUNK_COUNT][TAG_COUNT]
cdef uint8_t CROSSING[PHRASES][PHRASES][2]
KIND, CROSSING = classes.PHRASE_TABLE, classes.CROSSING_TABLE
cdef unsigned FINITE = classes.Phrase.FINITE


cdef inline unsigned _cross(unsigned state, const Phrase* phrase) noexcept nogil:
    cdef const uint8_t* bits = CROSSING[(phrase - 1).kind][phrase.kind]
    # A verb group keeps no bit and sets its own kind. A comma keeps all, and sets Crossed.MARK.
    return state & bits[0] | bits[1]


cdef inline unsigned _count(unsigned finite, const Phrase* phrase) noexcept nogil:
    return finite + ((phrase.kind == FINITE) & (finite < COUNTS - 1))


cdef Py_ssize_t _gather(const Token* token, Py_ssize_t length, Phrase* phrases) noexcept nogil:
    """Lists a sentence's chunks and loose tokens, and says how many there are."""
    # Masks in place of branches: where a chunk ends is too hard for the processor to predict.
    cdef int32_t at, inside, noun, keep, first = 0, head = 0, has_noun = 0, last = -1
    cdef unsigned chunk, ahead = 0, finite = 0
    cdef Phrase* phrase
    for at in range(length):
        inside = -(continues_chunk(token[at].chunk) & (at > 0))
        noun = -is_noun(token[at].tag)
        has_noun &= inside
        keep = has_noun & ~noun
        has_noun |= noun
        last += 1 + inside
        first = masked(inside, first, at)
        head = masked(keep, head, at)
        phrases[last].first = first
        phrases[last].head = head
    for at in range(last + 1):
        phrase = phrases + at
        first, head = phrase.first, phrase.head
        chunk = token[first].chunk
        phrase.kind = KIND[chunk][token[first + (head - first) * (chunk == B_NP)].tag]
        phrase.first_word = frequent(token[first].word, WORDS)
        phrase.head_word = frequent(token[head].word, WORDS)
    phrases[last + 1] = phrases[last + 2] = (phrases - 1)[0]
    for at in range(last, -1, -1):
        phrase = phrases + at
        finite = _count(finite, phrase)
        phrase.finite_ahead = finite
        phrase.ahead = ahead
        ahead = _cross(ahead, phrase)
    return last + 1


cdef inline void _features(
    const Phrase* phrase, unsigned behind, unsigned finite, uint32_t* rows
) noexcept nogil:
    cdef unsigned kind = phrase.kind, before = (phrase - 1).kind, after = phrase[1].kind
    cdef unsigned pair = before * PHRASES + kind
    rows[0] = FIRST_WORD + phrase.first_word
    rows[1] = HEAD_WORD + phrase.head_word
    rows[2] = WORD_BEFORE + (phrase - 1).head_word
    rows[3] = PHRASES_BEFORE + (phrase - 2).kind * PHRASES * PHRASES + pair
    rows[4] = PHRASES_AROUND + pair * PHRASES + after
    rows[5] = PHRASES_AFTER + (kind * PHRASES + after) * PHRASES + phrase[2].kind
    rows[6] = BEHIND + behind * PHRASES + kind
    rows[7] = AHEAD + phrase.ahead * PHRASES + kind
    rows[8] = BOTH_SIDES + behind * STATES + phrase.ahead
    rows[9] = FINITE_VERBS + (finite * COUNTS + phrase.finite_ahead) * PHRASES * PHRASES + pair


cdef class ClauseFinder:
    cdef const int8_t[:, ::1] weights

    def __init__(self, arrays):
        self.weights = aligned_rows(checked(arrays, "clause_weights", np.int8, (ROWS, 3)), 4)

    def annotate(self, Analysis analysis not None):
        cdef uint8_t[::1] scratch = _scratch(analysis)
        cdef Phrase* phrases = <Phrase*>&scratch[0] + EDGE
        cdef Py_ssize_t index, first
        with nogil:
            for index in range(analysis.sentence_count):
                first = analysis.sentence[index].first
                self._mark(analysis.token + first, analysis.sentence[index].end - first, phrases)

    cdef void _mark(self, Token* token, Py_ssize_t length, Phrase* phrases) noexcept nogil:
        cdef const int8_t* weights = &self.weights[0, 0]
        cdef const Phrase* phrase
        cdef uint32_t rows[FEATURES]
        cdef int8_t odds[4]
        cdef unsigned subject, role, nominal, behind = 0, finite = 0
        cdef Py_ssize_t at
        for at in range(length):
            token[at].clause = SAME_CLAUSE
            token[at].role = OTHER * (<unsigned>token[at].tag - NN <= WP_POSSESSIVE - NN)
        for at in range(_gather(token, length, phrases)):
            phrase = phrases + at
            _features(phrase, behind, finite, rows)
            sum_four(weights, rows, FEATURES, odds)
            behind, finite = _cross(behind, phrase), _count(finite, phrase)
            token[phrase.first].clause = odds[<int>STARTS_CLAUSE] > 0
            subject = (odds[<int>IS_SUBJECT] > 0) & (odds[<int>IS_SUBJECT] > odds[<int>IS_OBJECT])
            # OTHER, OBJECT and SUBJECT are 1, 2 and 3, so a subject adds two and an object one.
            role = OTHER + subject + (subject | (odds[<int>IS_OBJECT] > 0))
            nominal = -(token[phrase.first].chunk == B_NP)
            token[phrase.head].role = masked(nominal, role, token[phrase.head].role)
        token[0].clause = CLAUSE_START


def features(Analysis analysis not None):
    """Gives training each phrase's first token, head token and rows, from the tags and chunks."""
    cdef uint32_t[:, ::1] table = np.empty((analysis.token_count, 2 + FEATURES), np.uint32)
    cdef uint8_t[::1] scratch = _scratch(analysis)
    cdef Phrase* phrases = <Phrase*>&scratch[0] + EDGE
    cdef unsigned behind, finite
    cdef Py_ssize_t index, first, at, count = 0
    for index in range(analysis.sentence_count):
        first = analysis.sentence[index].first
        behind = finite = 0
        for at in range(_gather(analysis.token + first, analysis.sentence[index].end - first, phrases)):
            table[count, 0] = first + phrases[at].first
            table[count, 1] = first + phrases[at].head
            _features(phrases + at, behind, finite, &table[count, 2])
            behind, finite = _cross(behind, phrases + at), _count(finite, phrases + at)
            count += 1
    rows = np.asarray(table)[:count]
    return rows[:, 0], rows[:, 1], rows[:, 2:]


cdef object _scratch(Analysis analysis):
    return np.zeros((longest_sentence(analysis.sentences) + 2 * EDGE) * sizeof(Phrase), np.uint8)
