"""The Sundance features of Kate et al., and other signs that words do or do not form sentences."""

import numpy as np

from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport WORD, Analysis, Token
from stream_app.analysis.syntax.codes cimport (
    B_NP, B_PP, B_VP, CC, CD, CHUNK_COUNT, DT, FW, IN, JJ, JJS, MD, NN, NNP, NNPS, NNS, NO_TAG,
    PRP, RB, STEPS_PER_LOGIT, SUBJECT, SYM, TAG_COUNT, TO, UH, VB, VBD, WDT, WP_POSSESSIVE, WRB,
    is_noun,
)
from stream_app.features.row cimport Row, filling, naming, put

from stream_app.analysis.syntax.arrays import checked
from stream_app.features.group import check_fill


cpdef enum:
    LONG_NOUN_RUN = 4
    UNLIKELY_TAG = 6 * STEPS_PER_LOGIT


cdef struct Transition:
    int8_t surprisal      # of a tag after two others, in edited prose
    int8_t disorder       # log odds that the three come from shuffled words


cdef struct Tally:
    int64_t tags[TAG_COUNT]
    int64_t chunks[CHUNK_COUNT]
    int64_t sentences, tokens, words, clauses, subjects, verbless_sentences
    int64_t verbless_words, nonfinite_words, subjectless_words, disordered_words, run_nouns
    int64_t surprisal, unlikely, disorder


cdef inline uint64_t _tag_bits(int first, int last) noexcept nogil:
    return (<uint64_t>2 << last) - (<uint64_t>1 << first)


cdef void _count(
    const Token* token, Py_ssize_t length, const Transition* transitions, Tally* tally
) noexcept nogil:
    cdef int words = 0, clauses = 0, subjects = 0, run = 0, run_nouns = 0
    cdef int surprisal = 0, unlikely = 0, disorder = 0
    cdef unsigned tag, history = 0, previous = NO_TAG
    cdef uint64_t seen = 0
    cdef int64_t verb_phrases = tally.chunks[<int>B_VP]
    cdef Transition step
    cdef Py_ssize_t at
    for at in range(length):
        tag = token[at].tag
        tally.tags[tag] += 1
        tally.chunks[token[at].chunk] += 1
        seen |= <uint64_t>1 << tag
        words += token[at].shape & WORD
        clauses += token[at].clause
        subjects += token[at].role == SUBJECT
        run = (run + 1) * is_noun(tag)
        run_nouns += run >= LONG_NOUN_RUN
        step = transitions[history * TAG_COUNT + tag]
        history, previous = previous * TAG_COUNT + tag, tag
        surprisal += step.surprisal
        unlikely += step.surprisal >= UNLIKELY_TAG
        disorder += step.disorder
    cdef bint verbless = tally.chunks[<int>B_VP] == verb_phrases
    tally.sentences += 1
    tally.tokens += length
    tally.words += words
    tally.clauses += clauses
    tally.subjects += subjects
    tally.verbless_sentences += verbless
    tally.verbless_words += words * verbless
    tally.nonfinite_words += words * (seen & _tag_bits(VBD, MD) == 0)
    tally.subjectless_words += words * (subjects == 0)
    tally.disordered_words += words * (disorder > 0)
    tally.run_nouns += run_nouns
    tally.surprisal += surprisal
    tally.unlikely += unlikely
    tally.disorder += disorder


cdef inline double _rate(double count, double total) noexcept nogil:
    return count / max(total, 1.0)


cdef inline double _tagged(const Tally* tally, int first, int last) noexcept nogil:
    cdef int64_t count = 0
    cdef int tag
    for tag in range(first, last + 1):
        count += tally.tags[tag]
    return count


cdef inline void _write(const Tally* tally, Row row) noexcept nogil:
    cdef int64_t phrases = 0
    cdef int chunk
    for chunk in range(1, CHUNK_COUNT, 2):
        phrases += tally.chunks[chunk]
    put(&row, "sundance_verbless_sentences", _rate(tally.verbless_sentences, tally.sentences))
    put(&row, "sundance_clauses_per_sentence", _rate(tally.clauses, tally.sentences))
    put(&row, "sundance_sentence_length", _rate(tally.tokens, tally.sentences))
    put(&row, "sundance_noun_phrases_per_sentence", _rate(tally.chunks[<int>B_NP], tally.sentences))
    put(&row, "sundance_verb_phrases_per_sentence", _rate(tally.chunks[<int>B_VP], tally.sentences))
    put(
        &row, "sundance_prepositional_phrases_per_sentence",
        _rate(tally.chunks[<int>B_PP], tally.sentences),
    )
    put(&row, "sundance_phrases_per_sentence", _rate(phrases, tally.sentences))
    put(&row, "sundance_phrases_per_clause", _rate(phrases, tally.clauses))
    put(&row, "pronoun_ratio", _rate(_tagged(tally, PRP, WP_POSSESSIVE), tally.words))
    put(&row, "syntax_verbless_words", _rate(tally.verbless_words, tally.words))
    put(&row, "syntax_nonfinite_words", _rate(tally.nonfinite_words, tally.words))
    put(&row, "syntax_subjectless_words", _rate(tally.subjectless_words, tally.words))
    put(&row, "syntax_disordered_words", _rate(tally.disordered_words, tally.words))
    put(&row, "syntax_subjects_per_clause", _rate(tally.subjects, tally.clauses))
    put(&row, "syntax_noun_runs", _rate(tally.run_nouns, tally.tokens))
    put(&row, "syntax_tag_surprisal", _rate(tally.surprisal, tally.tokens * STEPS_PER_LOGIT))
    put(&row, "syntax_unlikely_tags", _rate(tally.unlikely, tally.tokens))
    put(&row, "syntax_disorder", _rate(tally.disorder, tally.tokens * STEPS_PER_LOGIT))
    put(&row, "tag_nouns", _rate(_tagged(tally, NN, NNS), tally.tokens))
    put(&row, "tag_names", _rate(_tagged(tally, NNP, NNPS), tally.tokens))
    put(&row, "tag_verbs", _rate(_tagged(tally, VB, MD), tally.tokens))
    put(&row, "tag_finite_verbs", _rate(_tagged(tally, VBD, MD), tally.tokens))
    put(&row, "tag_adjectives", _rate(_tagged(tally, JJ, JJS), tally.tokens))
    put(&row, "tag_adverbs", _rate(_tagged(tally, RB, WRB), tally.tokens))
    put(&row, "tag_determiners", _rate(_tagged(tally, DT, WDT), tally.tokens))
    put(&row, "tag_prepositions", _rate(_tagged(tally, IN, TO), tally.tokens))
    put(&row, "tag_conjunctions", _rate(_tagged(tally, CC, CC), tally.tokens))
    put(&row, "tag_numbers", _rate(_tagged(tally, CD, CD), tally.tokens))
    put(&row, "tag_interjections", _rate(_tagged(tally, UH, UH), tally.tokens))
    put(&row, "tag_strays", _rate(_tagged(tally, FW, SYM), tally.tokens))


cdef Tally NOTHING
NAMES = []
_write(&NOTHING, naming(NAMES))


cdef class SyntaxFeatures:
    """Reads what `Syntax.annotate` filled."""

    cdef const int8_t[:, ::1] transitions
    names = tuple(NAMES)

    def __init__(self, arrays):
        self.transitions = checked(arrays, "tag_transitions", np.int8, (TAG_COUNT**3, 2))

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef const Transition* transitions = <const Transition*>&self.transitions[0, 0]
        cdef Tally tally
        cdef Py_ssize_t row, index, first
        with nogil:
            for row in range(ranges.shape[0]):
                memset(&tally, 0, sizeof(tally))
                for index in range(ranges[row, 0], ranges[row, 1]):
                    first = analysis.sentence[index].first
                    _count(
                        analysis.token + first,
                        analysis.sentence[index].end - first,
                        transitions,
                        &tally,
                    )
                _write(&tally, filling(&out[row, 0]))
