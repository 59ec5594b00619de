# An entry is a word of the vocabulary or, for any other word, its ending and first letter's case.

from libc.stdint cimport uint8_t

from stream_app.analysis.layout cimport CAPITALISED, RARE_NAME, UNKNOWN_WORD, Token


cpdef enum:
    ENDING_KEYS = 32768   # the last three letters, five bits each
    ENDINGS = 256
    WORD_CLASSES = 1024   # the commonest words alone, the others clustered; 0 is a sentence's edge
    WORD_KINDS = 80       # words that take the same tags; 0 is a sentence's edge


cdef inline unsigned ending_key(unsigned suffix) noexcept nogil:
    # The low five bits of a letter are its number in the alphabet: "ing" gives 9 << 10 | 14 << 5 | 7.
    return suffix & 31 | (suffix >> 3) & (31 << 5) | (suffix >> 6) & (31 << 10)


cdef inline unsigned entry_of(
    const Token* token, const uint8_t* endings, unsigned vocabulary
) noexcept nogil:
    cdef unsigned word = token.word
    if (word - UNKNOWN_WORD > RARE_NAME - UNKNOWN_WORD) & (word < vocabulary):
        return word
    return vocabulary + 2 * endings[ending_key(token.suffix)] + (token.shape & CAPITALISED != 0)
