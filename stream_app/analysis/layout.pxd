# The records that every compiled stage reads. layout.pyx gives Python the same ones as NumPy arrays.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t


cpdef enum Shape:
    # Exactly one of these four kinds is set.
    WORD = 1              # holds a letter
    NUMBER = 2            # digits, with any inner . , :
    PUNCTUATION = 4       # . , ; : ! ? quotes, brackets, dashes
    SYMBOL = 8            # any other visible character
    CAPITALISED = 16      # the first letter is a capital
    UPPER = 32            # two or more letters, all capitals
    MIXED_CASE = 64       # a capital after a small letter
    HAS_DIGIT = 128       # a word with a digit in it
    NON_LATIN = 256       # a letter of another script
    ACCENTED = 512        # a Latin letter outside ASCII
    CLITIC = 1024         # n't 's 're 've 'll 'd 'm, split off as the treebanks do
    ADDRESS = 2048        # a URL or an e-mail address, kept as one SYMBOL
    JOINED = 4096         # no white space before it
    LINE_START = 8192     # first on its line, wrapped or not
    UNSPACED = 16384      # of a language without spaces, where two tokens count as one word
    AFTER_SPACE = 32768   # of such a language, yet with a gap before it on its line


cpdef enum Listed:
    DICTIONARY = 1        # in a usual spelling dictionary
    COMMON = 2            # among its 50,000 or so commonest entries
    RARE = 4              # only in a very large dictionary
    NAME = 8              # in the gazetteer of people and places
    PROPER = 16           # the dictionary has it only with a capital
    FUNCTION = 32         # an article or a frequent preposition
    STOP = 64             # any closed-class word
    ABBREVIATION = 128    # a full stop after it does not end a sentence
    CONNECTOR = 256       # a line that ends in it runs on
    FOREIGN = 512         # a function word of another language in Latin script


cpdef enum Reserved:
    # Word ids that stand for a class of tokens. Real words follow them, commonest first.
    SENTENCE_START = 0
    SENTENCE_END = 1
    UNKNOWN_WORD = 2
    RARE_WORD = 3
    RARE_NAME = 4
    ANY_NUMBER = 5
    ANY_SYMBOL = 6
    ANY_ADDRESS = 7
    FIRST_WORD = 8


cpdef enum Ending:
    TERMINATED = 1        # by . ! ? or an ellipsis
    LINE_END = 2          # a line break that is not a wrap, or the end of the text, follows
    OVERLONG = 4          # cut at MAX_SENTENCE_TOKENS


cpdef enum:
    MAX_SENTENCE_TOKENS = 128
    STEPS_PER_DECADE = 16  # log10 probabilities are whole multiples of 1/16


cdef struct Token:
    uint32_t start        # characters into its document
    uint32_t end
    uint32_t form         # hash of the lower-case form, accents and typography folded
    uint32_t suffix       # the last four folded characters, the last in the low byte
    uint16_t word         # vocabulary id
    uint16_t listed
    uint16_t shape
    # Zero until the stage that owns the field has run.
    uint16_t surprisal    # -log10 p in the base model, in steps
    uint8_t order         # length of the longest n-gram that the base model holds
    uint8_t tag
    uint8_t chunk
    uint8_t clause
    uint8_t role
    uint8_t error
    uint8_t rarity        # -log10 p in the base unigram model, in steps
    uint8_t error_odds    # the error finder's odds that the word is wrong


cdef struct Sentence:
    int32_t first         # index into the batch's tokens; a sentence is never empty
    int32_t end
    int32_t document
    int32_t ending


cdef class Analysis:
    cdef readonly object texts            # the batch's strings
    cdef readonly object tokens           # array of TOKEN
    cdef readonly object sentences        # array of SENTENCE
    cdef readonly object documents        # int32 (documents, 2): first and end sentence
    cdef public object genre_surprisal    # int32 (sentences, models), in steps
    cdef Token* token
    cdef Sentence* sentence
    cdef Py_ssize_t token_count
    cdef Py_ssize_t sentence_count
