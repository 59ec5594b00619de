"""Words and phrases that come again: loops and stuffing at one end, unconnected text at the other."""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t
from libc.string cimport memset

from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch
from stream_app.analysis.layout cimport Analysis, Listed, Sentence, Shape, Token
from stream_app.features.row cimport Row, filling, naming, put
from stream_app.features.tally cimport rate

from stream_app.features.group import check_fill

cpdef enum:
    # Places are remembered by a slot of the hash. A collision forgets a word, and invents none.
    SLOT_BITS = 10
    NEAR = 30
    RECENT_SENTENCES = 16

cdef struct Seen:
    uint32_t hashed
    int32_t position      # in the batch's tokens; one before the current range counts as empty

cdef enum:
    AT_ONCE = 128         # tokens

cdef struct Repeat:
    int32_t position, before, times

cdef struct Memory:
    Seen word[1 << SLOT_BITS]
    Seen pair[1 << SLOT_BITS]
    int32_t times[1 << SLOT_BITS]

cdef struct Tally:
    int64_t content, repeated, near, often, top, pairs, triples, phrases, openings, linked, copied
    int64_t tokens, sentences
    int word_size         # in tokens


cdef void count_words(
    const Token* token, int first, Sentence sentence, int previous, Memory* memory, Tally* tally
) noexcept nogil:
    """Every token is remembered, and the few that come again are then counted."""
    cdef int before, content, again, times, contents = 0, linked = 0
    cdef Py_ssize_t at, count, start = sentence.first, end
    cdef uint32_t form, slot
    cdef Repeat repeats[AT_ONCE]
    cdef Repeat repeat
    while start < sentence.end:
        end, count = min(start + AT_ONCE, <Py_ssize_t>sentence.end), 0
        for at in range(start, end):
            __builtin_prefetch(token + at + TOKENS_AHEAD)
            content = token[at].shape & Shape.WORD & ((token[at].listed & Listed.STOP) == 0)
            form = token[at].form
            slot = form >> (32 - SLOT_BITS)
            before = memory.word[slot].position
            again = content & (before >= first) & (memory.word[slot].hashed == form)
            # A mask restarts the count without a branch: 3 & -1 is 3, and 3 & -0 is 0.
            times = (memory.times[slot] & -again) + 1
            memory.word[slot], memory.times[slot] = Seen(form, at), times
            repeats[count] = Repeat(at, before, times)
            count += again
            contents += content
        tally.repeated += count
        for repeat in repeats[:count]:
            tally.near += repeat.position - repeat.before <= NEAR * tally.word_size
            tally.often += repeat.times > 3
            tally.top = max(tally.top, <int64_t>repeat.times - 1)
            linked |= (repeat.before >= previous) & (repeat.before < sentence.first)
        start = end
    tally.content += contents
    tally.linked += linked


cdef int count_pairs(
    const Token* token, int first, Sentence sentence, int run, Memory* memory, Tally* tally
) noexcept nogil:
    """`run` is how many pairs in a row, up to here, have come before."""
    cdef Py_ssize_t at
    cdef uint32_t hashed, slot
    for at in range(max(sentence.first, first + 1), sentence.end):
        hashed = token[at].form + 3 * token[at - 1].form
        slot = hashed >> (32 - SLOT_BITS)
        if (memory.pair[slot].position >= first) & (memory.pair[slot].hashed == hashed):
            run += 1
            tally.pairs += 1
            tally.triples += run >= 3 * tally.word_size - 1
            tally.phrases += run >= 7 * tally.word_size - 1
            tally.openings += at == sentence.first + 1
        else:
            run = 0
        memory.pair[slot] = Seen(hashed, at)
    return run


cdef inline bint is_copy(const Token* token, const Sentence* sentence, int earlier) noexcept nogil:
    """Whether one of so many earlier sentences is the same. Exact, where the slots can forget."""
    cdef int at, back, other, length = sentence.end - sentence.first
    for back in range(1, earlier + 1):
        other = (sentence - back).first
        if (sentence - back).end - other == length:
            at = 0
            while at < length and token[other + at].form == token[sentence.first + at].form:
                at += 1
            if at == length:
                return True
    return False


cdef inline void write(const Tally* tally, Row row) noexcept nogil:
    put(&row, "repeated_content", rate(tally.repeated, tally.content))
    put(&row, "repeated_content_near", rate(tally.near, tally.content))
    put(&row, "repeated_content_often", rate(tally.often, tally.content))
    put(&row, "repeated_top_word", rate(tally.top, tally.content))
    put(&row, "repeated_pairs", rate(tally.pairs, tally.tokens))
    put(&row, "repeated_triples", rate(tally.triples, tally.tokens))
    put(&row, "repeated_long_phrases", rate(tally.phrases, tally.tokens))
    put(&row, "repeated_openings", rate(tally.openings, tally.sentences))
    put(&row, "repeated_from_last_sentence", rate(tally.linked, tally.sentences - 1))
    put(&row, "repeated_sentences", rate(tally.copied, tally.tokens))


cdef Tally NOTHING
NAMES = []
write(&NOTHING, naming(NAMES))


cdef class RepetitionFeatures:
    names = tuple(NAMES)

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef const Sentence* sentence
        cdef Memory memory
        cdef Tally tally
        cdef Py_ssize_t row, index
        cdef int first, previous, run, end = INT32_MAX
        with nogil:
            for row in range(ranges.shape[0]):
                first = previous = analysis.sentence[ranges[row, 0]].first
                if first < end:
                    memset(&memory, 0xFF, sizeof(memory))
                memset(&tally, 0, sizeof(tally))
                tally.word_size = 2 if analysis.token[first].shape & Shape.UNSPACED else 1
                run = 0
                for index in range(ranges[row, 0], ranges[row, 1]):
                    sentence = analysis.sentence + index
                    count_words(analysis.token, first, sentence[0], previous, &memory, &tally)
                    run = count_pairs(analysis.token, first, sentence[0], run, &memory, &tally)
                    if is_copy(
                        analysis.token, sentence, min(index - ranges[row, 0], RECENT_SENTENCES)
                    ):
                        tally.copied += sentence.end - sentence.first
                    previous, end = sentence.first, sentence.end
                tally.sentences = ranges[row, 1] - ranges[row, 0]
                tally.tokens = end - first
                write(&tally, filling(&out[row, 0]))
