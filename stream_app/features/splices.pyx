"""Signs that text was spliced, at line breaks and at the edges of a repeated keyword.

Wrapping a paragraph leaves its line breaks as predictable as any other gap between words, and
reading across columns does not. A subject comes again in phrases that fit; a keyword is planted.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.layout cimport STEPS_PER_DECADE, Ending, Listed, Sentence, Shape, Token
from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch
from stream_app.features.compiled cimport CompiledGroup
from stream_app.features.row cimport Row, put
from stream_app.features.tally cimport rate

cpdef enum:
    SLOT_BITS = 10
    # A mean over few gaps is shrunk as if there were this many more, all ordinary.
    PRIOR = 3

cdef struct Seen:
    uint32_t form
    int32_t position      # in the batch's tokens; -1 in an empty slot

cdef struct Gaps:
    int64_t count, gain, missed

cdef struct Tally:
    Gaps every, wraps, entries, exits
    int64_t sentences, stray_openings, dangling, planted_phrases, unlinked


cdef inline void add(Gaps* gaps, int times, const Token* token) noexcept nogil:
    """Counts the gap before a token once, not at all, or -1 times to take it back."""
    gaps.count += times
    gaps.gain += times * (token.rarity - token.surprisal)
    gaps.missed += times * (token.order < 2)


cdef inline bint is_stray_opening(const Token* token) noexcept nogil:
    cdef const Token* before = token - 1
    return (
        token.listed & Listed.STOP and token.end - token.start > 1
        and token.shape & (Shape.CAPITALISED | Shape.UPPER) == Shape.CAPITALISED
        and before.shape & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD
    )


cdef void count(const Token* tokens, int first, Sentence sentence, Seen* seen, Tally* tally) noexcept nogil:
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
        # Unsigned, -1 is a huge number, so one comparison tests both ends of the earlier sentences.
        again = (
            token.shape & Shape.WORD & (closed ^ 1) & (slot.form == token.form)
            & (<unsigned>(slot.position - first) < earlier)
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
                add(&tally.exits, -1, token)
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


cdef inline double extra_gain(Gaps gaps, Gaps every) noexcept nogil:
    cdef double usual = gaps.count * rate(every.gain, every.count)
    return (gaps.gain - usual) / (gaps.count + PRIOR) / STEPS_PER_DECADE


cdef inline double extra_misses(Gaps gaps, Gaps every) noexcept nogil:
    return (gaps.missed - gaps.count * rate(every.missed, every.count)) / (gaps.count + PRIOR)


cdef class SpliceFeatures(CompiledGroup):
    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil:
        cdef Seen seen[1 << SLOT_BITS]
        cdef Sentence sentence
        cdef Tally tally
        memset(seen, 0xFF, sizeof(seen))
        memset(&tally, 0, sizeof(tally))
        for sentence in sentences[:size]:
            count(tokens, sentences[0].first, sentence, seen, &tally)
        cdef Gaps every = tally.every
        put(&row, "seams_wrap_gain", extra_gain(tally.wraps, every))
        put(&row, "seams_wrap_misses", extra_misses(tally.wraps, every))
        put(&row, "seams_stray_openings", rate(tally.stray_openings, every.count))
        put(&row, "seams_dangling_ends", rate(tally.dangling, tally.sentences))
        put(&row, "seams_keyword_gain", extra_gain(tally.entries, every))
        put(&row, "seams_keyword_gain_after", extra_gain(tally.exits, every))
        put(&row, "seams_planted_words", rate(tally.entries.missed, every.count))
        put(&row, "seams_planted_phrases", rate(tally.planted_phrases, every.count))
        put(&row, "seams_unlinked_sentences", rate(tally.unlinked, every.count))
