# The RST parser's view of a subtree, and the features of a parser state.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.discourse.hashing cimport bucket, hash_to_slots, mix
from stream_app.analysis.layout cimport LINE_END, Sentence, Token
from stream_app.analysis.syntax.codes cimport SUBJECT, is_mark, is_noun, is_verb


cdef enum:
    STATE_BITS = 16
    STATE_TEMPLATES = 50


cdef enum Edge:
    INSIDE_SENTENCE, SENTENCE_EDGE, LINE_EDGE


cdef enum:
    # rhetoric.Nucleus
    LEFT, RIGHT, BOTH


cdef packed struct Unit:
    int32_t first
    int32_t end
    int32_t sentence


cdef packed struct Node:
    int32_t first
    int32_t split
    int32_t end
    int32_t relation
    int32_t nucleus
    int32_t parent


cdef struct Head:
    # The unit that carries a subtree's point.
    uint32_t word
    uint32_t tags
    uint32_t verb
    uint32_t verb_tag
    uint32_t subject
    uint64_t nouns        # one bit for each noun, by its hash


cdef struct Span:
    int32_t first
    int32_t end
    int32_t node          # -1 for a single unit
    uint32_t label        # of that node, from 1
    uint32_t opens        # the Edge before it
    uint32_t tokens
    uint32_t sentences    # that begin in it
    uint32_t lines
    uint32_t word         # its first word, first two words, first three tags and last token
    uint32_t words
    uint32_t tags
    uint32_t last
    uint32_t last_tags
    uint64_t last_nouns
    Head head


cdef inline void mark_end(Span* span) noexcept nogil:
    # Stands for what lies below the stack and after the last unit.
    memset(span, 0, sizeof(Span))
    span.opens = LINE_EDGE


cdef inline void read_unit(
    Span* span, int32_t index, const Unit* unit, const Token* tokens, const Sentence* sentences
) noexcept nogil:
    cdef const Token* token = tokens + unit.first
    cdef const Token* last = tokens + unit.end - 1
    cdef int step
    memset(span, 0, sizeof(Span))
    span.first = index
    span.end = index + 1
    span.node = -1
    span.tokens = unit.end - unit.first
    if unit.first == sentences[unit.sentence].first:
        span.sentences = 1
        span.lines = unit.sentence == 0 or sentences[unit.sentence - 1].ending & LINE_END != 0
        span.opens = SENTENCE_EDGE + span.lines
    span.word = token.word
    span.words = <uint32_t>token.word << 16 | (token[1].word if token < last else 0)
    for step in range(3):
        span.tags = span.tags << 8 | (token[step].tag if token + step <= last else 0)
    span.last = last.word if is_mark(last.tag) else 0
    span.last_tags = ((last - 1).tag if token < last else 0) << 8 | last.tag
    span.head.word = span.word
    span.head.tags = span.tags >> 8
    while token <= last:
        if is_verb(token.tag):
            span.head.verb = token.word
            if not span.head.verb_tag:
                span.head.verb_tag = token.tag
        elif is_noun(token.tag):
            span.head.nouns |= 1ull << (mix(token.form, 0) >> 26)
        if token.role == SUBJECT and not span.head.subject:
            span.head.subject = token.word
        token += 1
    span.last_nouns = span.head.nouns


cdef inline void join(Span* left, const Span* right, int32_t index, const Node* node) noexcept nogil:
    left.end = right.end
    left.node = index
    left.label = 1 + node.relation * 3 + node.nucleus
    left.tokens += right.tokens
    left.sentences += right.sentences
    left.lines += right.lines
    left.last = right.last
    left.last_tags = right.last_tags
    left.last_nouns = right.last_nouns
    if node.nucleus == RIGHT:
        left.head = right.head


cdef inline uint32_t shared(uint64_t first, uint64_t second) noexcept nogil:
    # It counts common bits as none, one or more. `x & (x - 1)` clears the lowest bit that is set,
    # so 0b110 leaves 0b100, and 0b100 leaves nothing.
    cdef uint64_t both = first & second
    return (both != 0) + (both & (both - 1) != 0)


cdef inline void find_state_slots(
    const Span* below, const Span* left, const Span* right, const Span* next, uint32_t* slot
) noexcept nogil:
    # `left` and `right` top the stack, and would be joined; `next` would be shifted.
    cdef uint32_t edges = left.opens << 4 | right.opens << 2 | next.opens
    cdef uint32_t sizes = bucket(left.sentences) << 8 | bucket(right.sentences)
    slot[0] = edges
    slot[1] = edges << 16 | sizes
    slot[2] = edges << 16 | bucket(left.lines) << 8 | bucket(right.lines)
    slot[3] = edges << 16 | bucket(left.end - left.first) << 8 | bucket(right.end - right.first)
    slot[4] = bucket(left.tokens)
    slot[5] = bucket(right.tokens)
    slot[6] = bucket(next.tokens) << 8 | next.opens
    slot[7] = bucket(below.sentences) << 8 | edges
    slot[8] = left.word
    slot[9] = right.word
    slot[10] = next.word
    slot[11] = left.words
    slot[12] = right.words
    slot[13] = next.words
    slot[14] = left.tags >> 8
    slot[15] = right.tags
    slot[16] = next.tags >> 8
    slot[17] = left.tags >> 16
    slot[18] = right.tags >> 16
    slot[19] = next.tags >> 16
    slot[20] = left.last
    slot[21] = right.last
    slot[22] = next.last
    slot[23] = left.last_tags
    slot[24] = right.last_tags
    slot[25] = left.head.word
    slot[26] = right.head.word
    slot[27] = left.head.tags
    slot[28] = right.head.tags
    slot[29] = left.head.verb
    slot[30] = right.head.verb
    slot[31] = left.head.subject
    slot[32] = right.head.subject
    slot[33] = next.head.subject
    slot[34] = left.label
    slot[35] = right.label
    slot[36] = below.label
    slot[37] = left.label << 8 | right.label
    slot[38] = left.last << 16 | right.last << 8 | right.opens
    slot[39] = (left.last_tags & 255) << 8 | right.tags >> 16
    slot[40] = (right.last_tags & 255) << 8 | next.tags >> 16
    slot[41] = right.word << 16 | right.head.verb_tag << 8 | right.opens
    slot[42] = left.word << 8 | right.opens
    # Whether the two are alike, whether the next one is, and how they sit in their sentences.
    slot[43] = left.head.verb_tag << 16 | right.head.verb_tag << 8 | (right.opens != 0)
    slot[44] = right.head.verb_tag << 16 | next.head.verb_tag << 8 | (next.opens != 0)
    slot[45] = shared(left.head.nouns, right.head.nouns) << 8 | right.opens
    slot[46] = (
        shared(left.last_nouns, right.head.nouns) << 8
        | shared(right.last_nouns | right.head.nouns, next.head.nouns) << 4
        | next.opens
    )
    slot[47] = (
        (left.head.subject == right.head.subject) << 2
        | (left.head.tags == right.head.tags) << 1
        | (left.word == right.word)
    )
    slot[48] = (next.tokens == 0) << 1 | (below.tokens == 0)
    slot[49] = right.label << 8 | edges
    hash_to_slots(slot, STATE_TEMPLATES, STATE_BITS)
