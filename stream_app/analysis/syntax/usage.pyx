"""A linear model of where a word is wrong for its context, and in what way.

It is trained on clean text into which learners' kinds of mistake were put. Sentences are laid out
in blocks, one array a field, so that features are hashed for eight tokens at a time.
"""

import numpy as np

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t

from stream_app.analysis.layout cimport CAPITALISED, Analysis, Token
from stream_app.analysis.syntax.codes cimport (
    AGREEMENT, ARTICLE, B_SBAR, CC, CONFUSED_WORD, EVEN_ODDS, I_NP, NO_MISTAKE, PUNCTUATION_MARK, RUN_ON,
    SUBJECT, TAG_COUNT, USAGE, VERB_FORM, WDT, WP, WRB, is_adverb, is_finite, is_mark, is_noun, is_verb,
)
from stream_app.analysis.syntax.entries cimport WORD_CLASSES, entry_of
from stream_app.analysis.syntax.rows cimport best_of_eight, masked

from stream_app.analysis.arrays import aligned_rows, checked
from stream_app.analysis.syntax.entries import checked_endings, entry_count


cdef enum Field:
    BLANK
    WORD
    CLASS
    TAG
    POSITION              # role, start of a clause, capital
    DETERMINER            # class of this noun phrase's first word, if that is an earlier one
    GOVERNOR              # class of the word before this noun phrase
    LAST_SUBJECT          # a noun's tag or another word's class, until a finite verb takes it
    VERB_CLASS            # of the last verb
    SINCE_VERB            # 0: only adverbs have followed it, 1: other words, 2: a link
    CLAUSE                # the last link, and the finite verbs since (at most two)
    OPENING               # class of the sentence's first word, until a mark comes
    FIELDS


cdef enum Link:
    NO_LINK, MARK, CONJUNCTION, SUBORDINATOR


cdef enum:
    ALL_BITS = 0xFFFF
    COLUMNS = 8
    FEATURES = 12
    TERMS = 4
    EDGE = 2              # blank slots on either side of a sentence
    LONGEST = 512         # the rest of a longer sentence is judged as a new one
    SLOTS = LONGEST + 40  # not a power of two, which would put every field in one cache set

# Each feature combines (field, offset from the token) pairs.
TEMPLATES = (
    ((TAG, -2), (TAG, -1), (TAG, 0), (TAG, 1)),
    ((CLASS, -1), (CLASS, 0)),
    ((CLASS, 0), (CLASS, 1)),
    ((CLASS, 0), (TAG, 1), (TAG, 2)),
    ((CLASS, 0), (TAG, -2), (TAG, -1)),
    ((WORD, 0), (TAG, -1), (POSITION, 0)),
    ((DETERMINER, 0), (TAG, 0), (TAG, 1)),
    ((GOVERNOR, 0), (DETERMINER, 0), (TAG, 0)),
    ((LAST_SUBJECT, 0), (CLASS, 0)),
    ((VERB_CLASS, 0), (SINCE_VERB, 0), (TAG, 0)),
    ((CLAUSE, 0), (POSITION, 0), (TAG, 0), (TAG, -1)),
    ((OPENING, 0), (POSITION, 0), (CLAUSE, 0)),
)
ROWS = 2**16
MARGIN = "usage_margin"
# Each column holds the log odds of one kind of mistake against none.
KINDS = (AGREEMENT, ARTICLE, VERB_FORM, CONFUSED_WORD, RUN_ON, PUNCTUATION_MARK, USAGE)
# Both of 16 bits, as the rows are.
_GOLDEN_RATIO = 40503
_LARGEST_PRIME = 65521


def multiplier(feature, term):
    """Gives an odd number that is unrelated to the others."""
    return pow(_GOLDEN_RATIO, 1 + feature * (TERMS + 1) + term, _LARGEST_PRIME) | 1


cdef struct Step:
    # What passing a tag does to the fields. Masks, since branches on tags would be mispredicted.
    uint16_t as_subject   # what stands for a noun in LAST_SUBJECT; 0 for other words
    uint16_t is_verb
    uint16_t keeps_subject
    uint16_t keeps_opening
    uint8_t distance
    uint8_t clause[16]    # the next value of CLAUSE, by the last


cdef struct Block:
    uint16_t fields[<int>FIELDS][SLOTS]
    uint16_t rows[FEATURES][SLOTS]
    uint32_t token[SLOTS]  # 1 + its index in the batch; 0 for a blank slot
    Py_ssize_t used


cdef uint8_t KIND_OF_COLUMN[COLUMNS]
KIND_OF_COLUMN = [*KINDS, NO_MISTAKE]
cdef Step STEPS[2][TAG_COUNT]  # by whether the token starts a subordinate clause, and its tag
cdef int TERM_AT[FEATURES][TERMS]
cdef uint16_t FACTOR[FEATURES][TERMS + 1]


cdef void _tabulate():
    cdef int tag, link
    for feature, template in enumerate(TEMPLATES):
        for term, (field, offset) in enumerate(template):
            TERM_AT[feature][term] = field * SLOTS + offset
        for term in range(TERMS + 1):
            FACTOR[feature][term] = multiplier(feature, term)
    for subordinates in range(2):
        for tag in range(TAG_COUNT):
            link = MARK if is_mark(tag) else CONJUNCTION if tag == CC else NO_LINK
            if subordinates or tag in (WDT, WP, WRB):
                link = SUBORDINATOR
            STEPS[subordinates][tag] = {
                "as_subject": (WORD_CLASSES + tag) * is_noun(tag),
                "is_verb": ALL_BITS * is_verb(tag),
                "keeps_subject": ALL_BITS * (not is_finite(tag)),
                "keeps_opening": ALL_BITS * (not is_mark(tag)),
                "distance": 2 if link else not is_adverb(tag),
                "clause": [
                    4 * link if link else last + (is_finite(tag) and last % 4 < 2)
                    for last in range(16)
                ],
            }


_tabulate()


cdef void _hash(Block* block) noexcept nogil:
    cdef const uint16_t* fields = &block.fields[0][0]
    cdef const uint16_t* first
    cdef const uint16_t* second
    cdef const uint16_t* third
    cdef const uint16_t* fourth
    cdef uint16_t a, b, c, d, salt
    cdef uint16_t* rows
    cdef Py_ssize_t feature, slot
    for feature in range(FEATURES):
        first, second = fields + TERM_AT[feature][0], fields + TERM_AT[feature][1]
        third, fourth = fields + TERM_AT[feature][2], fields + TERM_AT[feature][3]
        a, b, c, d = FACTOR[feature][0], FACTOR[feature][1], FACTOR[feature][2], FACTOR[feature][3]
        salt, rows = FACTOR[feature][<int>TERMS], block.rows[feature]
        for slot in range(EDGE, block.used - EDGE):
            rows[slot] = (
                <unsigned>a * first[slot] + <unsigned>b * second[slot]
                + <unsigned>c * third[slot] + <unsigned>d * fourth[slot] + salt
            )


cdef class UsageModel:
    cdef const uint8_t[::1] endings
    cdef const uint16_t[::1] classes
    cdef const int8_t[:, ::1] weights
    cdef unsigned vocabulary
    cdef int margin       # steps of log odds that a mistake needs before it is marked

    def __init__(self, arrays, vocabulary):
        self.endings = checked_endings(arrays)
        shape = (entry_count(vocabulary),)
        self.classes = checked(arrays, "word_classes", np.uint16, shape, 0, WORD_CLASSES - 1)
        self.weights = aligned_rows(checked(arrays, "usage_weights", np.int8, (ROWS, len(KINDS))), COLUMNS)
        self.vocabulary = vocabulary
        self.margin = checked(arrays, MARGIN, np.uint8, (1,))[0]

    def annotate(self, Analysis analysis not None):
        """Gives each token the log odds of its likeliest mistake, and that error if they are high."""
        cdef uint8_t[::1] memory = np.zeros(sizeof(Block), np.uint8)
        cdef Block* block = <Block*>&memory[0]
        cdef const int8_t* weights = &self.weights[0, 0]
        cdef Token* tokens = analysis.token
        cdef Token blank
        cdef Token* token
        cdef int rank, log_odds, column
        cdef Py_ssize_t slot, sentence = 0, done = 0
        with nogil:
            while self._next_block(analysis, &sentence, &done, block):
                for slot in range(EDGE, block.used - EDGE):
                    token = tokens + block.token[slot] - 1 if block.token[slot] else &blank
                    rank = best_of_eight(weights, &block.rows[0][slot], SLOTS, FEATURES)
                    # As rows.h explains, the rank 0x07FD is log odds of 7 in column 0xFF - 0xFD = 2.
                    log_odds, column = rank >> 8, 0xFF - (rank & 0xFF)
                    token.error_odds = log_odds + EVEN_ODDS
                    token.error = KIND_OF_COLUMN[column] * (log_odds >= self.margin)

    def features(self, Analysis analysis not None):
        """Gives training each token's rows."""
        cdef uint16_t[:, ::1] rows = np.zeros((1 + analysis.token_count, FEATURES), np.uint16)
        cdef uint8_t[::1] memory = np.zeros(sizeof(Block), np.uint8)
        cdef Block* block = <Block*>&memory[0]
        cdef Py_ssize_t slot, feature, sentence = 0, done = 0
        while self._next_block(analysis, &sentence, &done, block):
            for slot in range(EDGE, block.used - EDGE):
                for feature in range(FEATURES):
                    rows[block.token[slot], feature] = block.rows[feature][slot]
        return np.asarray(rows)[1:]

    cdef bint _next_block(
        self, Analysis analysis, Py_ssize_t* sentence, Py_ssize_t* done, Block* block
    ) noexcept nogil:
        """Lays out and hashes the sentences that fit, from `done` tokens into `sentence` on."""
        cdef Py_ssize_t first, left, count
        block.used = EDGE
        while sentence[0] < analysis.sentence_count:
            first = analysis.sentence[sentence[0]].first + done[0]
            left = analysis.sentence[sentence[0]].end - first
            count = min(left, <Py_ssize_t>LONGEST)
            if block.used + count + EDGE > SLOTS:
                break
            self._lay_out(analysis.token, first, count, block)
            done[0] = 0 if count == left else done[0] + count
            sentence[0] += count == left
        _hash(block)
        return block.used > EDGE

    cdef void _lay_out(
        self, const Token* tokens, Py_ssize_t first, Py_ssize_t count, Block* block
    ) noexcept nogil:
        cdef const uint16_t* classes = &self.classes[0]
        cdef const uint8_t* endings = &self.endings[0]
        cdef unsigned vocabulary = self.vocabulary
        cdef const Token* token = tokens + first
        cdef const Step* step
        cdef uint16_t* field = &block.fields[0][block.used]
        cdef unsigned this, inside, before = 0, opener = 0, governor = 0, subject = 0, verb = 0
        cdef unsigned as_subject, since_verb = 2, clause = 0
        cdef unsigned opening = classes[entry_of(token, endings, vocabulary)]
        cdef Py_ssize_t at, _at
        for _at in range(count):
            this = classes[entry_of(token, endings, vocabulary)]
            inside = -(token.chunk == I_NP)
            opener, governor = masked(inside, opener, this), masked(inside, governor, before)
            field[WORD * SLOTS] = token.word
            field[CLASS * SLOTS] = this
            field[TAG * SLOTS] = token.tag
            field[POSITION * SLOTS] = token.role + 4 * token.clause + (token.shape & CAPITALISED)
            field[DETERMINER * SLOTS] = opener & inside
            field[GOVERNOR * SLOTS] = governor
            field[LAST_SUBJECT * SLOTS] = subject
            field[VERB_CLASS * SLOTS] = verb
            field[SINCE_VERB * SLOTS] = since_verb
            field[CLAUSE * SLOTS] = clause
            field[OPENING * SLOTS] = opening
            step = &STEPS[token.chunk == B_SBAR][token.tag]
            as_subject = max(this, <unsigned>step.as_subject)
            subject = masked(-(token.role == SUBJECT), as_subject, subject & step.keeps_subject)
            verb = masked(step.is_verb, this, verb)
            since_verb = max(since_verb, <unsigned>step.distance) & ~step.is_verb
            clause, opening, before = step.clause[clause], opening & step.keeps_opening, this
            token, field = token + 1, field + 1
        for at in range(count):
            block.token[block.used + at] = 1 + first + at
        for at in range(EDGE):
            field[CLASS * SLOTS + at] = field[TAG * SLOTS + at] = 0
            block.token[block.used + count + at] = 0
        block.used += count + EDGE
