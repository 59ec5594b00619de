"""What two sentences have in common: the evidence that the link model weighs."""

import numpy as np

from libc.math cimport sqrtf
from libc.string cimport memset

from stream_app.analysis.discourse.hashing cimport bucket, mix
from stream_app.analysis.discourse.lsa cimport UNIT_LENGTH, earlier_sentences, term_of
from stream_app.analysis.layout cimport NUMBER, Analysis, Sentence
from stream_app.analysis.syntax.codes cimport (
    DT, PRP, PRP_POSSESSIVE, SUBJECT, is_adjective, is_finite, is_name, is_noun,
)


cdef enum Mention:
    BARE, INDEFINITE, DEFINITE, DEMONSTRATIVE, FULL_NAME, SHORT_NAME, MENTION_KINDS


cdef enum:
    FIRST_YEAR = 1000
    LAST_YEAR = 2099


cdef enum:
    # Token.suffix of the determiners.
    A = 0x61
    AN = 0x616E
    THE = 0x746865
    THIS = 0x74686973
    THESE = 0x68657365
    SUCH = 0x73756368

cdef float PRONOUN_WEIGHT = 0.25


cdef extern from *:
    int popcount "__builtin_popcountll"(unsigned long long bits) nogil


cdef inline Mention determined_by(const Token* token, Mention before) noexcept nogil:
    if token.suffix == A or token.suffix == AN:
        return INDEFINITE if token.tag == DT else BARE
    if token.suffix == THE or token.tag == PRP_POSSESSIVE:
        return DEFINITE
    if token.suffix == THIS or token.suffix == THESE or token.suffix == SUCH:
        return DEMONSTRATIVE
    return before if is_noun(token.tag) or is_adjective(token.tag) else BARE


cdef inline int32_t small_number(const Token* token) noexcept nogil:
    """Gives the value of up to four digits, or 0. The suffix of "42" is 0x3432, read from its low byte."""
    cdef uint32_t digits = token.suffix
    cdef int32_t value = 0, unit = 1
    if not token.shape & NUMBER or token.end - token.start > 4:
        return 0
    while digits:
        if not c'0' <= digits & 255 <= c'9':
            return 0
        value += unit * ((digits & 255) - c'0')
        unit *= 10
        digits >>= 8
    return value


cdef void read_terms(LsaSpace space, const Token* first, const Token* end, Terms* out) noexcept nogil:
    cdef const Token* token = first
    cdef Mention determiner = BARE
    cdef Term term
    cdef int32_t number
    end = min(end, first + MAX_SENTENCE_TOKENS)
    out.count = out.signature = out.year = 0
    out.norm = out.tied = 0
    term.neighbours = 0
    out.number = small_number(first)
    while token < end:
        term.pronoun = token.tag == PRP or token.tag == PRP_POSSESSIVE
        term.weight = PRONOUN_WEIGHT if term.pronoun else space.weights[token.word]
        if term.weight > 0:
            term.key = term_of(&space.stems[0], token)
            term.follows = (token - 1).form if token > first else 0
            term.role = token.role & 3
            term.late = 2 * (token - first) >= end - first
            term.mention = determiner
            if is_name(token.tag):
                term.mention = FULL_NAME if token > first and is_name((token - 1).tag) else SHORT_NAME
            insert(out, &term)
        number = small_number(token)
        if not out.year and FIRST_YEAR <= number <= LAST_YEAR:
            out.year = number
        determiner = determined_by(token, determiner)
        token += 1
    out.norm = sqrtf(out.norm)
    read_style(first, end, out)


cdef void read_style(const Token* first, const Token* end, Terms* out) noexcept nogil:
    cdef const Token* token = end
    cdef uint32_t bit
    memset(out.trait, 0, sizeof(out.trait))
    memset(out.word_pairs, 0, sizeof(out.word_pairs))
    while token > first:
        token -= 1
        if token.role == SUBJECT:
            out.trait[<int>SUBJECT_WORD] = token.form
        if is_finite(token.tag):
            out.trait[<int>TENSE] = token.tag
        if token > first:
            # The top nine bits of the hash choose one of 512: bit 130 is bit 2 of element 2.
            bit = mix((token - 1).form, token.form) >> 23
            out.word_pairs[bit >> 6] |= 1ull << (bit & 63)
    out.length = end - first
    out.trait[<int>FIRST_WORD] = first.form
    out.trait[<int>LAST_TOKEN] = (end - 1).form
    out.trait[<int>LENGTH] = bucket(end - first)
    if end - first >= 3:
        out.trait[<int>FIRST_WORDS] = mix(first.form, first[1].form)
        out.trait[<int>FIRST_TAGS] = first.tag << 16 | first[1].tag << 8 | first[2].tag


cdef inline void insert(Terms* terms, const Term* term) noexcept nogil:
    cdef int at = terms.count, later
    while at and terms.term[at - 1].key > term.key:
        at -= 1
    if at and terms.term[at - 1].key == term.key:
        return
    for later in range(terms.count, at, -1):
        terms.term[later] = terms.term[later - 1]
    terms.term[at] = term[0]
    terms.count += 1
    terms.signature |= 1ull << (mix(term.key, 0) >> 26)
    terms.norm += term.weight * term.weight


cdef void meet(Terms* first, Terms* second) noexcept nogil:
    """Counts two sentences as neighbours. Each meets all its neighbours before it is compared."""
    cdef Term* one = first.term
    cdef Term* other = second.term
    cdef bint behind
    if not first.signature & second.signature:
        return
    while one < first.term + first.count and other < second.term + second.count:
        if one.key == other.key:
            first.tied += one.weight * (one.neighbours == 0)
            second.tied += other.weight * (other.neighbours == 0)
            one.neighbours += 1
            other.neighbours += 1
        behind = one.key < other.key
        one += behind
        other += 1 - behind


cdef inline void lift(float* feature, float value) noexcept nogil:
    feature[0] = max(feature[0], value)


cdef void compare(const Terms* first, const Terms* second, float* out) noexcept nogil:
    """Writes every Pair feature but TOPIC, which is left at 0."""
    cdef const Term* one = &first.term[0]
    cdef const Term* other = &second.term[0]
    cdef float weight
    cdef int neighbours, index, common = 0
    cdef bint behind
    memset(out, 0, PAIR_FEATURES * sizeof(float))
    for index in range(<int>TRAITS):
        out[<int>PARALLEL + index] = first.trait[index] and first.trait[index] == second.trait[index]
    for index in range(8):
        common += popcount(first.word_pairs[index] & second.word_pairs[index])
    out[<int>WORD_PAIRS] = common / sqrtf(first.length * second.length)
    if first.year and second.year:
        out[<int>LATER_YEAR] = second.year > first.year
        out[<int>EARLIER_YEAR] = second.year < first.year
    if first.number and second.number:
        out[<int>NEXT_NUMBER] = second.number == first.number + 1
        out[<int>PREVIOUS_NUMBER] = second.number == first.number - 1
    if not first.signature & second.signature:
        return
    while one < first.term + first.count and other < second.term + second.count:
        if one.key != other.key:
            behind = one.key < other.key
            one += behind
            other += 1 - behind
            continue
        # A term that the whole passage repeats says little about which sentences adjoin.
        neighbours = max(one.neighbours, other.neighbours, 1)
        weight = min(one.weight, other.weight)
        out[<int>EXCLUSIVE + min(neighbours, 3) - 1] += weight / sqrtf(first.norm * second.norm)
        out[<int>FIRST_SHARE] += weight / neighbours / (1 + first.tied)
        out[<int>SECOND_SHARE] += weight / neighbours / (1 + second.tied)
        weight /= sqrtf(neighbours)
        out[<int>OVERLAP] += one.weight * other.weight / (first.norm * second.norm)
        if one.pronoun:
            out[<int>PRONOUN] = 1
        else:
            lift(out + <int>RAREST, weight)
            lift(out + <int>MENTIONS + one.mention * MENTION_KINDS + other.mention, weight)
        if one.follows == other.follows:
            lift(out + <int>PHRASE, weight)
        lift(out + <int>ROLES + one.role * 4 + other.role, weight)
        lift(out + <int>HALVES + one.late * 2 + other.late, weight)
        one += 1
        other += 1


def pair_features(LsaSpace space not None, Analysis analysis not None, firsts, seconds):
    """Gives training the features of any pairs of sentences, one row a pair."""
    # Indexing refuses a sentence that is not there.
    cdef const Py_ssize_t[::1] first = np.arange(analysis.sentence_count)[firsts]
    cdef const Py_ssize_t[::1] second = np.arange(analysis.sentence_count)[seconds]
    cdef uint8_t[:, ::1] memory = np.empty((analysis.sentence_count, sizeof(Terms)), np.uint8)
    features = np.empty((min(len(first), len(second)), PAIR_FEATURES), np.float32)
    cdef float[:, ::1] out = features
    cdef Terms* terms = <Terms*>&memory[0, 0]
    cdef const Sentence* sentence
    cdef Py_ssize_t index, lag
    with nogil:
        for index in range(analysis.sentence_count):
            sentence = analysis.sentence + index
            read_terms(space, analysis.token + sentence.first, analysis.token + sentence.end, terms + index)
            for lag in range(1, earlier_sentences(analysis.sentence, index, REACH) + 1):
                meet(terms + index - lag, terms + index)
        for index in range(out.shape[0]):
            compare(terms + first[index], terms + second[index], &out[index, 0])
    vectors = space.embed(analysis).astype(np.int32)
    features[:, TOPIC] = (vectors[firsts] * vectors[seconds]).sum(axis=1) / UNIT_LENGTH**2
    return features
