"""The sentence-order model: how far apart two sentences stood, if they are of one text at all.

A small network reads what the two share (pairs.pyx) and each one's words and cues.
"""

import numpy as np

from libc.math cimport sqrtf
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.discourse.hashing cimport bucket, hash_to_slots
from stream_app.analysis.discourse.kernels cimport (
    CLASSES, ENCODED, PAIRS, SHARED, SUMMED, UNITS, add_embeddings, dot_with_earlier, hidden_layer,
    output_layer,
)
from stream_app.analysis.discourse.lsa cimport DIMENSIONS, LsaSpace, as_cosine, earlier_sentences
from stream_app.analysis.discourse.pairs cimport (
    OVERLAP, PAIR_FEATURES, REACH, TOPIC, Terms, compare, meet, read_terms,
)
from stream_app.analysis.layout cimport MAX_SENTENCE_TOKENS, Analysis, Sentence, Token
from stream_app.analysis.syntax.codes cimport (
    CLOSE_BRACKET, CLOSE_QUOTE, OPEN_BRACKET, OPEN_QUOTE, SUBJECT, is_finite,
)

from stream_app.analysis.arrays import checked


cpdef enum Link:
    # Where the second sentence stood, seen from the first. FAR is from 3 to REACH sentences.
    NEXT, SECOND_NEXT, FAR_AFTER, PREVIOUS, SECOND_PREVIOUS, FAR_BEFORE, UNRELATED
    # Not a class: the last column carries the pair's word overlap.
    WORD_OVERLAP
    LINK_COLUMNS


cpdef enum:
    RING = 32             # sentences kept at once: more than twice REACH
    SUMS = 64             # hidden units that add the two sentences and what they share
    PRODUCTS = 32         # hidden units that multiply the two sentences
    HIDDEN = SUMS + PRODUCTS
    # A sentence is encoded twice: as the first of a pair, then as the second.
    ENCODING = 2 * HIDDEN
    COMMON_WORDS = 2048   # rarer words are known only by their tag
    WORD_SLOTS = COMMON_WORDS + 256
    CUE_BITS = 12
    CUES = 10


assert [ENCODED, SUMMED, UNITS, SHARED, PAIRS, CLASSES] == list(
    map(int, [ENCODING, SUMS, HIDDEN, PAIR_FEATURES, REACH, LINK_COLUMNS])
), "kernels.h has other sizes"


cdef struct Encoded:
    Terms terms
    float encoding[ENCODING]


cdef inline uint32_t word_slot(const Token* token) noexcept nogil:
    return token.word if token.word < COMMON_WORDS else COMMON_WORDS + token.tag


cdef void find_cues(const Token* first, const Token* end, uint32_t* slot) noexcept nogil:
    cdef const Token* last = end - 1
    cdef const Token* token = first
    cdef uint32_t subject = 0, determiner = 0, verb = 0, tense = 0
    cdef int quotes = 0, brackets = 0, cue
    while token < end:
        if not subject and token.role == SUBJECT:
            subject = word_slot(token)
            determiner = word_slot(token - 1) if token > first else 0
        if not tense and is_finite(token.tag):
            verb, tense = word_slot(token), token.tag
        quotes += (token.tag == OPEN_QUOTE) - (token.tag == CLOSE_QUOTE)
        brackets += (token.tag == OPEN_BRACKET) - (token.tag == CLOSE_BRACKET)
        token += 1
    # Shifts pack small fields into one number: the tags 0x18 and 0x01 give 0x1801.
    slot[0] = word_slot(first)
    slot[1] = word_slot(first + 1) if first < last else 0
    slot[2] = first.tag << 8 | (first[1].tag if first < last else 0)
    slot[3] = word_slot(last) << 8 | ((last - 1).tag if first < last else 0)
    slot[4] = subject
    slot[5] = determiner
    slot[6] = verb
    slot[7] = tense
    slot[8] = (quotes > 0) << 3 | (quotes < 0) << 2 | (brackets > 0) << 1 | (brackets < 0)
    slot[9] = bucket((end - first) * (end - first))
    hash_to_slots(slot, CUES, CUE_BITS)
    for cue in range(CUES):
        slot[cue] += WORD_SLOTS


cdef class LinkModel:
    cdef LsaSpace space
    cdef const int8_t[:, ::1] embeddings
    cdef float step
    cdef const float[:, ::1] pair_weights
    cdef const float[:, ::1] output_weights
    cdef const float[::1] output_bias

    def __init__(self, arrays, LsaSpace space not None):
        self.space = space
        slots = WORD_SLOTS + (1 << CUE_BITS)
        self.embeddings = checked(arrays, "embeddings", np.int8, (slots, ENCODING))
        self.step = checked(arrays, "embedding_step", np.float32, (1,), 0, 1)[0]
        self.pair_weights = checked(arrays, "pair_weights", np.float32, (PAIR_FEATURES, SUMS))
        self.output_weights = checked(arrays, "output_weights", np.float32, (HIDDEN, LINK_COLUMNS))
        self.output_bias = checked(arrays, "output_bias", np.float32, (LINK_COLUMNS,))

    def link(self, Analysis analysis not None, const int16_t[:, ::1] vectors not None):
        """Gives the logits (Link, sentences, REACH) of each sentence after the one 1, 2, ... before it.

        They are 0 where that one would lie outside the document. The sentences are adjacent in
        memory, so that NumPy is quick across the other two axes.
        """
        if vectors.shape[0] != analysis.sentence_count or vectors.shape[1] != DIMENSIONS:
            raise ValueError("the vectors are not those of this analysis")
        logits = np.zeros((LINK_COLUMNS, REACH, analysis.sentence_count), np.float32)
        cdef float[:, :, ::1] out = logits
        cdef Py_ssize_t index, count = analysis.sentence_count
        cdef uint8_t[::1] memory = np.empty(RING * sizeof(Encoded), np.uint8)
        cdef Encoded* ring = <Encoded*>&memory[0]
        cdef float logit[<int>REACH][<int>LINK_COLUMNS]
        cdef int column, lag, lags
        with nogil:
            # Reading runs REACH sentences ahead, so that each has met all of its neighbours.
            for index in range(-<int>REACH, count):
                if index + REACH < count:
                    self.read(analysis.token, analysis.sentence, index + REACH, ring)
                if index > 0:
                    lags = earlier_sentences(analysis.sentence, index, REACH)
                    self.classify(ring, index, lags, &vectors[index, 0], &logit[0][0])
                    for lag in range(lags):
                        for column in range(<int>LINK_COLUMNS):
                            out[column, lag, index] = logit[lag][column]
        return logits.transpose(0, 2, 1)

    cdef void read(
        self, const Token* tokens, const Sentence* sentences, Py_ssize_t index, Encoded* ring
    ) noexcept nogil:
        cdef Encoded* out = ring + index % RING
        cdef Py_ssize_t lag
        self.encode(tokens + sentences[index].first, tokens + sentences[index].end, out)
        for lag in range(1, earlier_sentences(sentences, index, REACH) + 1):
            meet(&ring[(index - lag) % RING].terms, &out.terms)

    cdef void encode(self, const Token* first, const Token* end, Encoded* out) noexcept nogil:
        cdef uint32_t words[<int>MAX_SENTENCE_TOKENS]
        cdef uint32_t cues[CUES]
        cdef int index, size = min(end - first, MAX_SENTENCE_TOKENS)
        read_terms(self.space, first, end, &out.terms)
        find_cues(first, first + size, cues)
        for index in range(size):
            words[index] = word_slot(first + index)
        memset(out.encoding, 0, sizeof(out.encoding))
        add_embeddings(out.encoding, &self.embeddings[0, 0], words, size, self.step / sqrtf(size))
        add_embeddings(out.encoding, &self.embeddings[0, 0], cues, CUES, self.step)

    cdef void classify(
        self, const Encoded* ring, Py_ssize_t index, int lags, const int16_t* vector, float* out
    ) noexcept nogil:
        """Writes a row of `out` for each of the `lags` sentences before this one."""
        cdef const Encoded* first
        cdef const Encoded* second = ring + index % RING
        cdef float features[<int>PAIR_FEATURES]
        cdef float hidden[<int>REACH][HIDDEN]
        cdef float overlaps[<int>REACH]
        cdef int32_t dots[<int>REACH]
        cdef int lag
        memset(&hidden[0][0] + lags * HIDDEN, 0, (REACH - lags) * sizeof(hidden[0]))
        dot_with_earlier(vector, lags, dots)
        for lag in range(lags):
            first = ring + (index - lag - 1) % RING
            compare(&first.terms, &second.terms, features)
            features[<int>TOPIC], overlaps[lag] = as_cosine(dots[lag]), features[<int>OVERLAP]
            hidden_layer(
                hidden[lag], first.encoding, second.encoding + HIDDEN, features,
                &self.pair_weights[0, 0],
            )
        output_layer(out, &hidden[0][0], &self.output_weights[0, 0], &self.output_bias[0])
        for lag in range(lags):
            out[lag * <int>LINK_COLUMNS + <int>WORD_OVERLAP] = overlaps[lag]


def sentence_slots(Analysis analysis not None):
    """Gives training the (sentence, slot, weight) entries whose embeddings sum to the encodings."""
    cdef Py_ssize_t size = analysis.token_count + CUES * analysis.sentence_count
    entries = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.float32)
    cdef int32_t[::1] sentences = entries[0], slots = entries[1]
    cdef float[::1] weights = entries[2]
    cdef uint32_t slot[CUES]
    cdef const Token* first
    cdef Py_ssize_t index, at, count = 0
    for index in range(analysis.sentence_count):
        first = analysis.token + analysis.sentence[index].first
        size = min(analysis.token + analysis.sentence[index].end - first, MAX_SENTENCE_TOKENS)
        find_cues(first, first + size, slot)
        for at in range(size + CUES):
            sentences[count] = index
            slots[count] = word_slot(first + at) if at < size else slot[at - size]
            weights[count] = 1 / sqrtf(size) if at < size else 1
            count += 1
    return tuple([entry[:count] for entry in entries])
