"""Places where pieces of text were joined: line breaks, and the edges of a repeated keyword.

Wrapping a paragraph leaves its line breaks as predictable as any other gap between words, and
reading across columns does not. A subject comes again in phrases that fit; a keyword is planted.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t
from libc.string cimport memset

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


cdef inline void add(Seams* seams, int chosen, int gain, int missed) noexcept nogil:
    seams.count += chosen
    seams.gain += gain & -chosen
    seams.missed += chosen & missed


cdef void count(
    const Token* token, int first, const Sentence* sentence, Seen* seen, Tally* tally
) noexcept nogil:
    cdef Tally sums = tally[0]
    cdef int at, gain, missed, word, closed, again, entry, linked = 0
    cdef int was_word = 0, was_small = 0, was_again = 0, was_forced = 0
    cdef unsigned shape
    cdef Seen* slot
    for at in range(sentence.first, sentence.end):
        shape, gain = token[at].shape, token[at].rarity - token[at].surprisal
        missed, word = token[at].order < 2, shape & Shape.WORD
        closed = (token[at].listed & Listed.STOP) != 0
        slot = seen + (token[at].form >> (32 - SLOT_BITS))
        again = (
            word & (closed ^ 1) & (slot.form == token[at].form)
            & (slot.place >= first) & (slot.place < sentence.first)
        )
        slot[0] = Seen(token[at].form, at)
        entry = again & was_word & (was_again ^ 1)
        add(&sums.every, 1, gain, missed)
        add(&sums.wraps, ((shape & Shape.LINE_START) != 0) & (at > sentence.first), gain, missed)
        add(&sums.entries, entry, gain, missed)
        add(&sums.exits, was_again & word & (again ^ 1), gain, missed)
        sums.planted_phrases += again & was_forced
        sums.stray_openings += (
            was_small & closed & ((shape & (Shape.CAPITALISED | Shape.UPPER)) == Shape.CAPITALISED)
            & (token[at].end - token[at].start > 1)
        )
        linked |= again
        was_word, was_again, was_forced = word, again, entry & missed
        was_small = word & ((shape & Shape.CAPITALISED) == 0)
    at = max(sentence.first, sentence.end - 1 - (sentence.ending & Ending.TERMINATED))
    sums.dangling += (token[at].listed & Listed.FUNCTION) != 0
    sums.unlinked += (sentence.end - sentence.first) * ((sentence.first > first) & (linked ^ 1))
    sums.sentences += 1
    tally[0] = sums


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
                    count(analysis.token, first, analysis.sentence + index, seen, &tally)
                end = analysis.sentence[ranges[row, 1] - 1].end
                write(&tally, filling(&out[row, 0]))
