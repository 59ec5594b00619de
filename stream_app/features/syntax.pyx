"""The Sundance features of Kate et al., and other signs that words do or do not form sentences."""

import numpy as np

from libc.stdint cimport int8_t, int64_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport WORD, Sentence, Token
from stream_app.analysis.syntax.codes cimport (
    B_NP, B_PP, B_VP, CC, CD, CHUNK_COUNT, DT, FW, IN, JJ, JJS, MD, NN, NNP, NNPS, NNS, NO_TAG,
    PRP, RB, STEPS_PER_LOGIT, SUBJECT, SYM, TAG_COUNT, TO, UH, VB, VBD, WDT, WP_POSSESSIVE, WRB,
    is_noun,
)
from stream_app.features.compiled cimport CompiledGroup
from stream_app.features.row cimport Row, put
from stream_app.features.tally cimport rate

from stream_app.analysis.arrays import checked


cpdef enum:
    LONG_NOUN_RUN = 4
    UNLIKELY_TAG = 6 * STEPS_PER_LOGIT


cdef struct Transition:
    int8_t surprisal      # of a tag after two others, in edited prose
    int8_t disorder       # log odds that the three come from shuffled words


cdef struct Tally:
    int64_t tags[TAG_COUNT]
    int64_t chunks[CHUNK_COUNT]
    int64_t tokens, words, clauses, subjects, verbless_sentences
    int64_t verbless_words, nonfinite_words, subjectless_words, disordered_words, run_nouns
    int64_t surprisal, unlikely, disorder


cdef inline uint64_t _tag_bits(int first, int last) noexcept nogil:
    """Sets a bit for each tag of a range. From 2 to 4, it is 0b100000 - 0b100 = 0b11100."""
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


cdef inline double _tagged(const Tally* tally, int first, int last) noexcept nogil:
    cdef int64_t count = 0
    cdef int tag
    for tag in range(first, last + 1):
        count += tally.tags[tag]
    return count


cdef class SyntaxFeatures(CompiledGroup):
    """It reads what `Syntax.annotate` filled."""

    cdef const int8_t[:, ::1] transitions

    def __init__(self, arrays):
        self.transitions = checked(arrays, "tag_transitions", np.int8, (TAG_COUNT**3, 2))
        super().__init__()

    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil:
        cdef const Transition* transitions = <const Transition*>&self.transitions[0, 0]
        cdef Sentence sentence
        cdef Tally tally
        memset(&tally, 0, sizeof(tally))
        for sentence in sentences[:size]:
            _count(tokens + sentence.first, sentence.end - sentence.first, transitions, &tally)
        cdef int64_t phrases = 0
        cdef int chunk
        for chunk in range(1, CHUNK_COUNT, 2):
            phrases += tally.chunks[chunk]
        put(&row, "sundance_verbless_sentences", rate(tally.verbless_sentences, size))
        put(&row, "sundance_clauses_per_sentence", rate(tally.clauses, size))
        put(&row, "sundance_sentence_length", rate(tally.tokens, size))
        put(&row, "sundance_noun_phrases_per_sentence", rate(tally.chunks[<int>B_NP], size))
        put(&row, "sundance_verb_phrases_per_sentence", rate(tally.chunks[<int>B_VP], size))
        put(&row, "sundance_prepositional_phrases_per_sentence", rate(tally.chunks[<int>B_PP], size))
        put(&row, "sundance_phrases_per_sentence", rate(phrases, size))
        put(&row, "sundance_phrases_per_clause", rate(phrases, tally.clauses))
        put(&row, "pronoun_ratio", rate(_tagged(&tally, PRP, WP_POSSESSIVE), tally.words))
        put(&row, "syntax_verbless_words", rate(tally.verbless_words, tally.words))
        put(&row, "syntax_nonfinite_words", rate(tally.nonfinite_words, tally.words))
        put(&row, "syntax_subjectless_words", rate(tally.subjectless_words, tally.words))
        put(&row, "syntax_disordered_words", rate(tally.disordered_words, tally.words))
        put(&row, "syntax_subjects_per_clause", rate(tally.subjects, tally.clauses))
        put(&row, "syntax_noun_runs", rate(tally.run_nouns, tally.tokens))
        put(&row, "syntax_tag_surprisal", rate(tally.surprisal, tally.tokens * STEPS_PER_LOGIT))
        put(&row, "syntax_unlikely_tags", rate(tally.unlikely, tally.tokens))
        put(&row, "syntax_disorder", rate(tally.disorder, tally.tokens * STEPS_PER_LOGIT))
        put(&row, "tag_nouns", rate(_tagged(&tally, NN, NNS), tally.tokens))
        put(&row, "tag_names", rate(_tagged(&tally, NNP, NNPS), tally.tokens))
        put(&row, "tag_verbs", rate(_tagged(&tally, VB, MD), tally.tokens))
        put(&row, "tag_finite_verbs", rate(_tagged(&tally, VBD, MD), tally.tokens))
        put(&row, "tag_adjectives", rate(_tagged(&tally, JJ, JJS), tally.tokens))
        put(&row, "tag_adverbs", rate(_tagged(&tally, RB, WRB), tally.tokens))
        put(&row, "tag_determiners", rate(_tagged(&tally, DT, WDT), tally.tokens))
        put(&row, "tag_prepositions", rate(_tagged(&tally, IN, TO), tally.tokens))
        put(&row, "tag_conjunctions", rate(_tagged(&tally, CC, CC), tally.tokens))
        put(&row, "tag_numbers", rate(_tagged(&tally, CD, CD), tally.tokens))
        put(&row, "tag_interjections", rate(_tagged(&tally, UH, UH), tally.tokens))
        put(&row, "tag_strays", rate(_tagged(&tally, FW, SYM), tally.tokens))
