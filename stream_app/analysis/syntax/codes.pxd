# The values of Token.tag, .chunk, .clause, .role and .error.

cpdef enum Tag:
    # Penn Treebank tags, ordered so that each family is a range.
    NO_TAG = 0            # also stands for the edge of a sentence
    NN, NNS, NNP, NNPS
    PRP, PRP_POSSESSIVE, WP, WP_POSSESSIVE, EX
    VB, VBG, VBN, VBD, VBP, VBZ, MD
    JJ, JJR, JJS
    RB, RBR, RBS, WRB
    DT, PDT, WDT
    CD, POS, IN, TO, RP, CC
    UH, FW, LS, ADD, SYM, CURRENCY
    NFP, HYPH, COMMA, PERIOD, COLON, OPEN_QUOTE, CLOSE_QUOTE, OPEN_BRACKET, CLOSE_BRACKET


cpdef enum Chunk:
    # As in CoNLL-2000, a PP is the preposition alone. Odd codes begin a chunk.
    OUTSIDE = 0
    B_NP, I_NP, B_VP, I_VP, B_PP, I_PP, B_ADJP, I_ADJP, B_ADVP, I_ADVP, B_SBAR, I_SBAR, B_PRT


cpdef enum Clause:
    SAME_CLAUSE = 0
    CLAUSE_START = 1      # first of its sentence, or of a further finite clause


cpdef enum Role:
    # Set on nouns, pronouns and the head of any other noun phrase. Only a head is more than OTHER.
    NO_ROLE = 0
    OTHER, OBJECT, SUBJECT


cpdef enum Mistake:
    NO_MISTAKE = 0
    AGREEMENT, ARTICLE, VERB_FORM, CONFUSED_WORD, REPEATED_WORD, FRAGMENT, RUN_ON
    SPELLING, PUNCTUATION_MARK, CAPITALISATION, USAGE


cpdef enum:
    TAG_COUNT = 48
    CHUNK_COUNT = 14
    MISTAKE_COUNT = 12
    STEPS_PER_LOGIT = 10  # every weight is a whole number of these steps
    EVEN_ODDS = 128       # Token.error_odds is this plus the log odds of a mistake


# One unsigned comparison tests both ends of a range. For NO_TAG, 0 - NN wraps round to 2**32 - 1.
cdef inline bint is_noun(unsigned tag) noexcept nogil:
    return tag - NN <= NNPS - NN


cdef inline bint is_name(unsigned tag) noexcept nogil:
    return tag - NNP <= NNPS - NNP


cdef inline bint is_verb(unsigned tag) noexcept nogil:
    return tag - VB <= MD - VB


cdef inline bint is_finite(unsigned tag) noexcept nogil:
    return tag - VBD <= MD - VBD


cdef inline bint is_adjective(unsigned tag) noexcept nogil:
    return tag - JJ <= JJS - JJ


cdef inline bint is_adverb(unsigned tag) noexcept nogil:
    return tag - RB <= WRB - RB


cdef inline bint is_mark(unsigned tag) noexcept nogil:
    return tag >= NFP


cdef inline bint continues_chunk(unsigned chunk) noexcept nogil:
    return (chunk != OUTSIDE) & (chunk % 2 == 0)
