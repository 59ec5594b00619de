"""What shows without knowing a word: kinds of characters, case, and the shape of sentences."""

from libc.math cimport log2
from libc.stdint cimport int64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport Ending, Sentence, Shape, Token
from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch
from stream_app.features.compiled cimport CompiledGroup
from stream_app.features.row cimport Row, put
from stream_app.features.tally cimport rate

cpdef enum:
    LONG_WORD = 18
    # Past this many words, length says nothing more about how far to trust the other features.
    AMPLE_WORDS = 100

cdef enum:
    # Words in a sentence.
    TINY = 3
    SHORTEST_PROSE = 6
    SHORT = 8
    LONG = 45
    ENDLESS = 80

    UNUSUAL = (
        Shape.UPPER | Shape.MIXED_CASE | Shape.HAS_DIGIT | Shape.NON_LATIN | Shape.ACCENTED
        | Shape.SYMBOL | Shape.NUMBER
    )

cdef struct Tally:
    int64_t sentences, tokens, words, letters, long_words, capitalised, upper, mixed, with_digits
    int64_t other_script, accented, numbers, symbols, addresses, marks, commas, brackets, loose
    int64_t glued, broken, tiny, short_unended, unended, long, endless, small_opening, prose
    int64_t title_case, unended_count, unended_runs, stutter, was_unended, whole_words, spaces
    double log_length


cdef inline void count_unusual(unsigned shape, Tally* tally) noexcept nogil:
    tally.upper += (shape & Shape.UPPER) != 0
    tally.mixed += (shape & Shape.MIXED_CASE) != 0
    tally.with_digits += (shape & Shape.HAS_DIGIT) != 0
    tally.other_script += (shape & Shape.NON_LATIN) != 0
    tally.accented += (shape & Shape.ACCENTED) != 0
    tally.numbers += (shape & Shape.NUMBER) != 0
    tally.symbols += (shape & Shape.SYMBOL) != 0
    tally.addresses += (shape & Shape.ADDRESS) != 0


cdef inline void count_mark(const Token* token, const Token* last, Tally* tally) noexcept nogil:
    cdef const Token* following = token + (token < last)
    cdef unsigned mark = token.suffix & 0xFF, joined = (token.shape & Shape.JOINED) != 0
    cdef unsigned pause = (mark == c',') | (mark == c'.') | (mark == c';')
    cdef unsigned between = joined & following.shape & Shape.WORD
    cdef unsigned spaced = (following.shape & Shape.JOINED) == 0
    tally.marks += 1
    tally.commas += mark == c','
    tally.brackets += (mark == c':') | (mark == c'(') | (mark == c'[')
    tally.loose += pause & (joined ^ 1)
    tally.glued += between & pause & (spaced ^ 1) & (following.end - following.start > 1)
    tally.broken += between & (token.suffix == c'-') & spaced


cdef void count(const Token* token, int length, int ending, Tally* tally) noexcept nogil:
    cdef int at, words = 0, capitalised = 0, stutter = 0
    cdef int64_t letters = 0
    cdef unsigned shape, size, word, last_form = 0
    for at in range(length):
        __builtin_prefetch(token + at + TOKENS_AHEAD)
        shape = token[at].shape
        word = shape & Shape.WORD
        # A mask gives only words a size, without a branch: 5 & -1 is 5, and 5 & -0 is 0.
        size = (token[at].end - token[at].start) & -word
        words += word
        letters += size
        capitalised += (shape & Shape.CAPITALISED) != 0
        stutter += word & (token[at].form == last_form)
        last_form = token[at].form
        if size >= LONG_WORD:
            tally.long_words += size
        if shape & UNUSUAL:
            count_unusual(shape, tally)
        elif shape & Shape.PUNCTUATION:
            count_mark(token + at, token + length - 1, tally)
    cdef int unended = (ending & Ending.TERMINATED) == 0
    cdef int small_opening = token.shape & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD
    cdef int title_case = 2 * capitalised > words
    tally.sentences += 1
    tally.tokens += length
    tally.words += words
    tally.letters += letters
    tally.capitalised += capitalised
    tally.stutter += stutter
    if token.shape & Shape.UNSPACED:
        words = (words + 1) // 2
        for at in range(1, length):
            tally.spaces += (token[at].shape & Shape.AFTER_SPACE) != 0
    tally.whole_words += words
    tally.tiny += length * (words <= TINY)
    tally.short_unended += length * (unended & (words <= SHORT))
    tally.unended += length * unended
    tally.long += length * (words > LONG)
    tally.endless += length * (words > ENDLESS)
    tally.small_opening += length * small_opening
    tally.prose += length * (
        (words >= SHORTEST_PROSE) & ((unended | small_opening | title_case) ^ 1)
    )
    tally.title_case += length * title_case
    tally.unended_count += unended
    tally.unended_runs += length * (unended & tally.was_unended)
    tally.was_unended = unended
    tally.log_length += length * log2(length)


cdef class SurfaceFeatures(CompiledGroup):
    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil:
        cdef Sentence sentence
        cdef Tally tally
        memset(&tally, 0, sizeof(tally))
        for sentence in sentences[:size]:
            count(tokens + sentence.first, sentence.end - sentence.first, sentence.ending, &tally)
        put(&row, "surface_length", log2(1 + min(tally.whole_words, <int64_t>AMPLE_WORDS)))
        put(&row, "surface_word_length", min(rate(tally.letters, tally.words), <double>LONG_WORD))
        put(&row, "surface_long_words", rate(tally.long_words, tally.letters))
        put(&row, "surface_capitalised", rate(tally.capitalised, tally.words))
        put(&row, "surface_upper", rate(tally.upper, tally.words))
        put(&row, "surface_mixed_case", rate(tally.mixed, tally.words))
        put(&row, "surface_letters_with_digits", rate(tally.with_digits, tally.words))
        put(&row, "surface_other_script", rate(tally.other_script, tally.words))
        put(&row, "surface_accented", rate(tally.accented, tally.words))
        put(&row, "surface_numbers", rate(tally.numbers, tally.tokens))
        put(&row, "surface_symbols", rate(tally.symbols, tally.tokens))
        put(&row, "surface_addresses", rate(tally.addresses, tally.tokens))
        put(&row, "surface_punctuation", rate(tally.marks, tally.tokens))
        put(&row, "surface_commas", rate(tally.commas, tally.tokens))
        put(&row, "surface_colons_and_brackets", rate(tally.brackets, tally.tokens))
        put(&row, "surface_loose_marks", rate(tally.loose, tally.tokens))
        put(&row, "surface_glued_words", rate(tally.glued, tally.tokens))
        put(&row, "surface_broken_words", rate(tally.broken, tally.tokens))
        put(&row, "surface_needless_spaces", rate(tally.spaces, tally.tokens))
        put(&row, "sentences_tiny", rate(tally.tiny, tally.tokens))
        put(&row, "sentences_short_unended", rate(tally.short_unended, tally.tokens))
        put(&row, "sentences_unended", rate(tally.unended, tally.tokens))
        put(&row, "sentences_long", rate(tally.long, tally.tokens))
        put(&row, "sentences_endless", rate(tally.endless, tally.tokens))
        put(&row, "sentences_small_opening", rate(tally.small_opening, tally.tokens))
        put(&row, "sentences_prose", rate(tally.prose, tally.tokens))
        put(&row, "sentences_title_case", rate(tally.title_case, tally.tokens))
        put(&row, "sentences_unended_count", rate(tally.unended_count, tally.sentences))
        put(&row, "sentences_unended_runs", rate(tally.unended_runs, tally.tokens))
        put(&row, "sentences_log_length", rate(tally.log_length, tally.tokens))
        put(&row, "sentences_stutter", rate(tally.stutter, tally.words))
