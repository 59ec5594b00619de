"""Places where pieces of text were joined: line breaks, and the edges of a repeated keyword.

Wrapping a paragraph leaves its line breaks as predictable as any other gap between words, and
reading across columns does not. A subject comes again in phrases that fit; a keyword is planted.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.lanes cimport TOKENS_AHEAD, __builtin_prefetch
from stream_app.analysis.layout cimport (
    STEPS_PER_DECADE, Analysis, Ending, Listed, Sentence, Shape, Token,
)
from stream_app.features.row cimport Row, filling, naming, put
from stream_app.features.tally cimport rate

from stream_app.features.group import check_fill

cpdef enum:
    SLOT_BITS = 10
    # A mean over few seams is shrunk as if there were this many more, all ordinary.
    PRIOR = 3

cdef struct Seen:
    uint32_t form
    int32_t place         # in the batch's tokens; one before the current range counts as empty

cdef struct Seams:
    int64_t count, gain, missed

cdef struct Tally:
    Seams every, wraps, entries, exits
    int64_t sentences, stray_openings, dangling, planted_phrases, unlinked


cdef inline void add(Seams* seams, int chosen, const Token* token) noexcept nogil:
    seams.count += chosen
    seams.gain += (token.rarity - token.surprisal) & -chosen
    seams.missed += chosen & (token.order < 2)


cdef inline void take_back(Seams* seams, const Token* token) noexcept nogil:
    seams.count -= 1
    seams.gain -= token.rarity - token.surprisal
    seams.missed -= token.order < 2


cdef inline bint is_stray_opening(const Token* token) noexcept nogil:
    cdef const Token* before = token - 1
    return (
        token.listed & Listed.STOP and token.end - token.start > 1
        and token.shape & (Shape.CAPITALISED | Shape.UPPER) == Shape.CAPITALISED
        and before.shape & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD
    )


cdef void count(
    const Token* tokens, int first, Sentence sentence, Seen* seen, Tally* tally
) noexcept nogil:
    cdef int closed, again, entry, gain = 0, missed = 0, linked = 0, was_forced = 0
    cdef int last_again = -2, length = sentence.end - sentence.first
    cdef unsigned earlier = sentence.first - first
    cdef const Token* token
    cdef Seen* slot
    cdef Py_ssize_t at
    for at in range(sentence.first, sentence.end):
        token = tokens + at
        __builtin_prefetch(token + TOKENS_AHEAD)
        gain += token.rarity - token.surprisal
        missed += token.order < 2
        closed = (token.listed & Listed.STOP) != 0
        slot = seen + (token.form >> (32 - SLOT_BITS))
        again = (
            token.shape & Shape.WORD & (closed ^ 1) & (slot.form == token.form)
            & (<unsigned>(slot.place - first) < earlier)
        )
        slot[0] = Seen(token.form, at)
        if token.shape & (Shape.LINE_START | Shape.CAPITALISED * closed) and at > sentence.first:
            add(&tally.wraps, (token.shape & Shape.LINE_START) != 0, token)
            tally.stray_openings += is_stray_opening(token) != 0
        if again:
            entry = at > sentence.first and (token - 1).shape & Shape.WORD & (last_again < at - 1)
            add(&tally.entries, entry, token)
            tally.planted_phrases += was_forced & (last_again == at - 1)
            # The next word counts as an exit, until it proves to come again too.
            if last_again == at - 1:
                take_back(&tally.exits, token)
            if at + 1 < sentence.end:
                add(&tally.exits, token[1].shape & Shape.WORD, token + 1)
            linked, last_again, was_forced = 1, at, entry & (token.order < 2)
    tally.every.count += length
    tally.every.gain += gain
    tally.every.missed += missed
    at = max(sentence.first, sentence.end - 1 - (sentence.ending & Ending.TERMINATED))
    tally.dangling += (tokens[at].listed & Listed.FUNCTION) != 0
    tally.unlinked += length * ((sentence.first > first) & (linked ^ 1))
    tally.sentences += 1


cdef inline double extra_gain(Seams seams, Seams every) noexcept nogil:
    cdef double usual = seams.count * rate(every.gain, every.count)
    return (seams.gain - usual) / (seams.count + PRIOR) / STEPS_PER_DECADE


cdef inline double extra_misses(Seams seams, Seams every) noexcept nogil:
    return (seams.missed - seams.count * rate(every.missed, every.count)) / (seams.count + PRIOR)


cdef inline void write(const Tally* tally, Row row) noexcept nogil:
    cdef Seams every = tally.every
    put(&row, "seams_wrap_gain", extra_gain(tally.wraps, every))
    put(&row, "seams_wrap_misses", extra_misses(tally.wraps, every))
    put(&row, "seams_stray_openings", rate(tally.stray_openings, every.count))
    put(&row, "seams_dangling_ends", rate(tally.dangling, tally.sentences))
    put(&row, "seams_keyword_gain", extra_gain(tally.entries, every))
    put(&row, "seams_keyword_gain_after", extra_gain(tally.exits, every))
    put(&row, "seams_planted_words", rate(tally.entries.missed, every.count))
    put(&row, "seams_planted_phrases", rate(tally.planted_phrases, every.count))
    put(&row, "seams_unlinked_sentences", rate(tally.unlinked, every.count))


cdef Tally NOTHING
NAMES = []
write(&NOTHING, naming(NAMES))


cdef class SeamFeatures:
    names = tuple(NAMES)

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef Seen seen[1 << SLOT_BITS]
        cdef Tally tally
        cdef Py_ssize_t row, index
        cdef int first, end = INT32_MAX
        with nogil:
            for row in range(ranges.shape[0]):
                first = analysis.sentence[ranges[row, 0]].first
                if first < end:
                    memset(seen, 0xFF, sizeof(seen))
                memset(&tally, 0, sizeof(tally))
                for index in range(ranges[row, 0], ranges[row, 1]):
                    count(analysis.token, first, analysis.sentence[index], seen, &tally)
                end = analysis.sentence[ranges[row, 1] - 1].end
                write(&tally, filling(&out[row, 0]))
