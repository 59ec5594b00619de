"""How much context helps the base model: its gain over the unigram model, and what it matches.

Rare words raise perplexity in good and bad text alike; the gain leaves that part out.
"""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport (
    STEPS_PER_DECADE, Analysis, Listed, Reserved, Sentence, Shape, Token,
)
from stream_app.features.row cimport Row, filling, naming, put
from stream_app.features.tally cimport rate

from stream_app.features.group import check_fill

cpdef enum:
    # Two words whose rarities sum to less would meet by chance in the corpora, if they could meet.
    EXPECTED_PAIR = 7 * STEPS_PER_DECADE
    JOLT = -STEPS_PER_DECADE // 2
    FORESEEN = 3 * STEPS_PER_DECADE // 2

cdef enum:
    # The next two decades of summed rarity.
    LIKELY = 7
    POSSIBLE = 8

cdef struct Tally:
    int64_t sentences, tokens, gain, jolts, foreseen, opening, closing
    int64_t closed, closed_gain, content, content_gain, content_rarity, followers, follower_gain
    int64_t bigrams, trigrams, fourgrams, pairs, matched_pairs, expected, missed
    int64_t likely, missed_likely, possible, missed_possible
    # Everyday words are common content words in lower case: no name or jargon explains their misfit.
    int64_t everyday, everyday_gain, gain_after, in_trigrams, isolated, everyday_rarity
    int64_t under[3]
    double squares


cdef void count(const Token* token, int length, Tally* tally) noexcept nogil:
    cdef Tally sums = tally[0]
    cdef int at, gain = 0, total = 0, plain, closed, content, pair, expected, matched
    cdef int was_plain = 0, was_content = 0, last_rarity = 0, small, everyday, both, band
    cdef int was_small = 0, was_everyday = 0, last_order = 0
    for at in range(length):
        gain = token[at].rarity - token[at].surprisal
        plain = token[at].shape & Shape.WORD & (token[at].word >= Reserved.FIRST_WORD)
        closed = (token[at].listed & Listed.STOP) != 0
        content = plain & (closed ^ 1)
        pair = plain & was_plain
        expected = pair & (token[at].rarity + last_rarity < EXPECTED_PAIR)
        matched = token[at].order > 1
        total += gain
        sums.jolts += gain <= JOLT
        sums.foreseen += gain >= FORESEEN
        sums.closed += closed
        sums.closed_gain += gain & -closed
        sums.content += content
        sums.content_gain += gain & -content
        sums.content_rarity += token[at].rarity & -content
        sums.followers += was_content
        sums.follower_gain += gain & -was_content
        sums.bigrams += matched
        sums.trigrams += token[at].order > 2
        sums.fourgrams += token[at].order > 3
        sums.pairs += pair
        sums.matched_pairs += pair & matched
        sums.expected += expected
        sums.missed += expected & (matched ^ 1)
        small = plain & ((token[at].shape & Shape.CAPITALISED) == 0)
        everyday = small & ((token[at].listed & (Listed.COMMON | Listed.STOP)) == Listed.COMMON)
        both = small & was_small
        band = (token[at].rarity + last_rarity) // STEPS_PER_DECADE
        sums.likely += both & (band == LIKELY)
        sums.missed_likely += both & (band == LIKELY) & (matched ^ 1)
        sums.possible += both & (band == POSSIBLE)
        sums.missed_possible += both & (band == POSSIBLE) & (matched ^ 1)
        sums.everyday += everyday
        sums.everyday_gain += gain & -everyday
        sums.everyday_rarity += token[at].rarity & -everyday
        sums.gain_after += gain & -was_everyday
        sums.in_trigrams += was_everyday & ((last_order > 2) | (token[at].order > 2))
        sums.isolated += was_everyday & (last_order < 2) & (matched ^ 1)
        was_small, was_everyday, last_order = small, everyday, token[at].order
        was_plain, was_content, last_rarity = plain, content, token[at].rarity
    sums.sentences += 1
    sums.tokens += length
    sums.gain += total
    sums.opening += token[0].rarity - token[0].surprisal
    sums.closing += gain
    sums.squares += <double>total * total / length
    sums.under[0] += length * (100 * total < 10 * STEPS_PER_DECADE * length)
    sums.under[1] += length * (100 * total < 35 * STEPS_PER_DECADE * length)
    sums.under[2] += length * (100 * total < 60 * STEPS_PER_DECADE * length)
    tally[0] = sums


cdef inline double decades(double steps, int64_t total) noexcept nogil:
    return rate(steps, total) / STEPS_PER_DECADE


cdef inline void write(const Tally* tally, Row row) noexcept nogil:
    cdef double mean = rate(tally.gain, tally.tokens)
    put(&row, "gain", mean / STEPS_PER_DECADE)
    put(&row, "gain_closed_class", decades(tally.closed_gain, tally.closed))
    put(&row, "gain_content", decades(tally.content_gain, tally.content))
    put(&row, "gain_after_content", decades(tally.follower_gain, tally.followers))
    put(&row, "gain_jolts", rate(tally.jolts, tally.tokens))
    put(&row, "gain_foreseen", rate(tally.foreseen, tally.tokens))
    put(
        &row, "gain_sentence_spread",
        sqrt(max(0.0, rate(tally.squares, tally.tokens) - mean * mean)) / STEPS_PER_DECADE,
    )
    put(&row, "gain_sentences_under_0.1", rate(tally.under[0], tally.tokens))
    put(&row, "gain_sentences_under_0.35", rate(tally.under[1], tally.tokens))
    put(&row, "gain_sentences_under_0.6", rate(tally.under[2], tally.tokens))
    put(&row, "gain_sentence_openings", decades(tally.opening, tally.sentences))
    put(&row, "gain_sentence_closings", decades(tally.closing, tally.sentences))
    put(&row, "matched_bigrams", rate(tally.bigrams, tally.tokens))
    put(&row, "matched_trigrams", rate(tally.trigrams, tally.tokens))
    put(&row, "matched_fourgrams", rate(tally.fourgrams, tally.tokens))
    put(&row, "matched_word_pairs", rate(tally.matched_pairs, tally.pairs))
    put(&row, "missed_expected_pairs", rate(tally.missed, tally.expected))
    put(&row, "rarity_content", decades(tally.content_rarity, tally.content))
    put(&row, "missed_likely_pairs", rate(tally.missed_likely, tally.likely))
    put(&row, "missed_possible_pairs", rate(tally.missed_possible, tally.possible))
    put(&row, "everyday_gain", decades(tally.everyday_gain, tally.everyday))
    put(&row, "everyday_gain_after", decades(tally.gain_after, tally.everyday))
    put(&row, "everyday_in_trigrams", rate(tally.in_trigrams, tally.everyday))
    put(&row, "everyday_isolated", rate(tally.isolated, tally.everyday))
    put(&row, "everyday_rarity", decades(tally.everyday_rarity, tally.everyday))


cdef Tally NOTHING
NAMES = []
write(&NOTHING, naming(NAMES))


cdef class FluencyFeatures:
    names = tuple(NAMES)

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef const Sentence* sentence
        cdef Tally tally
        cdef Py_ssize_t row, index
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                for index in range(ranges[row, 0], ranges[row, 1]):
                    sentence = analysis.sentence + index
                    count(analysis.token + sentence.first, sentence.end - sentence.first, &tally)
                write(&tally, filling(&out[row, 0]))
