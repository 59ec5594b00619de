from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from stream_app.analysis.discourse.lsa cimport LsaSpace
from stream_app.analysis.layout cimport MAX_SENTENCE_TOKENS, Token


cpdef enum Pair:
    # What two sentences share. A family holds one feature for each two values of a term's field.
    TOPIC = 0             # the LSA cosine
    OVERLAP = 1           # the cosine of their weighted terms
    RAREST = 2            # the greatest weight of a shared term
    PHRASE = 3            # the same, of a term that follows the same word in both
    PRONOUN = 4
    LATER_YEAR, EARLIER_YEAR, NEXT_NUMBER, PREVIOUS_NUMBER
    # Shared weight, by whether no other sentence nearby has the term, one has, or more have.
    EXCLUSIVE = 9         # 3
    # The share of each sentence's ties to its neighbours that goes to the other one.
    FIRST_SHARE = 12
    SECOND_SHARE = 13
    ROLES = 14            # 4 x 4
    MENTIONS = 30         # 6 x 6
    HALVES = 66           # 2 x 2
    # Neighbours tend to be built alike: one feature for each Trait that is the same in both.
    PARALLEL = 70
    # The cosine of their sets of word pairs, function words included.
    WORD_PAIRS = 77
    PAIR_FEATURES = 78


cdef enum Trait:
    FIRST_WORD, FIRST_WORDS, FIRST_TAGS, LAST_TOKEN, SUBJECT_WORD, TENSE, LENGTH, TRAITS


cpdef enum:
    REACH = 8             # sentences further apart are not compared


cdef struct Term:
    uint32_t key
    uint32_t follows
    float weight
    uint8_t neighbours    # sentences within REACH that have it too
    uint8_t role
    uint8_t mention
    uint8_t late
    uint8_t pronoun


cdef struct Terms:
    # A sentence's distinct terms, each as it is first mentioned, sorted by key.
    Term term[MAX_SENTENCE_TOKENS]
    int count
    uint64_t signature    # one bit for each term, by its hash; with no bit in common, no term is
    float norm
    float tied            # the weight of those that a neighbour has too
    int32_t year
    int32_t number
    uint32_t trait[<int>TRAITS]
    uint64_t word_pairs[8]  # one bit for each two adjacent words, by their hash
    int length


cdef void read_terms(LsaSpace space, const Token* first, const Token* end, Terms* out) noexcept nogil
cdef void meet(Terms* first, Terms* second) noexcept nogil
cdef void compare(const Terms* first, const Terms* second, float* out) noexcept nogil
