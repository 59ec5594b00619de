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

from stream_app.analysis.syntax.arrays import check_fill, checked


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


NAMES = (
    "sundance_verbless_sentences",
    "sundance_clauses_per_sentence",
    "sundance_sentence_length",
    "sundance_noun_phrases_per_sentence",
    "sundance_verb_phrases_per_sentence",
    "sundance_prepositional_phrases_per_sentence",
    "sundance_phrases_per_sentence",
    "sundance_phrases_per_clause",
    "pronoun_ratio",
    "syntax_verbless_words",
    "syntax_nonfinite_words",
    "syntax_subjectless_words",
    "syntax_disordered_words",
    "syntax_subjects_per_clause",
    "syntax_noun_runs",
    "syntax_tag_surprisal",
    "syntax_unlikely_tags",
    "syntax_disorder",
    "tag_nouns",
    "tag_names",
    "tag_verbs",
    "tag_finite_verbs",
    "tag_adjectives",
    "tag_adverbs",
    "tag_determiners",
    "tag_prepositions",
    "tag_conjunctions",
    "tag_numbers",
    "tag_interjections",
    "tag_strays",
)


cdef void _write(const Tally* tally, float[:] row) noexcept nogil:
    cdef int64_t phrases = 0
    cdef int chunk
    for chunk in range(1, CHUNK_COUNT, 2):
        phrases += tally.chunks[chunk]
    row[0] = _rate(tally.verbless_sentences, tally.sentences)
    row[1] = _rate(tally.clauses, tally.sentences)
    row[2] = _rate(tally.tokens, tally.sentences)
    row[3] = _rate(tally.chunks[<int>B_NP], tally.sentences)
    row[4] = _rate(tally.chunks[<int>B_VP], tally.sentences)
    row[5] = _rate(tally.chunks[<int>B_PP], tally.sentences)
    row[6] = _rate(phrases, tally.sentences)
    row[7] = _rate(phrases, tally.clauses)
    row[8] = _rate(_tagged(tally, PRP, WP_POSSESSIVE), tally.words)
    row[9] = _rate(tally.verbless_words, tally.words)
    row[10] = _rate(tally.nonfinite_words, tally.words)
    row[11] = _rate(tally.subjectless_words, tally.words)
    row[12] = _rate(tally.disordered_words, tally.words)
    row[13] = _rate(tally.subjects, tally.clauses)
    row[14] = _rate(tally.run_nouns, tally.tokens)
    row[15] = _rate(tally.surprisal, tally.tokens * STEPS_PER_LOGIT)
    row[16] = _rate(tally.unlikely, tally.tokens)
    row[17] = _rate(tally.disorder, tally.tokens * STEPS_PER_LOGIT)
    row[18] = _rate(_tagged(tally, NN, NNS), tally.tokens)
    row[19] = _rate(_tagged(tally, NNP, NNPS), tally.tokens)
    row[20] = _rate(_tagged(tally, VB, MD), tally.tokens)
    row[21] = _rate(_tagged(tally, VBD, MD), tally.tokens)
    row[22] = _rate(_tagged(tally, JJ, JJS), tally.tokens)
    row[23] = _rate(_tagged(tally, RB, WRB), tally.tokens)
    row[24] = _rate(_tagged(tally, DT, WDT), tally.tokens)
    row[25] = _rate(_tagged(tally, IN, TO), tally.tokens)
    row[26] = _rate(_tagged(tally, CC, CC), tally.tokens)
    row[27] = _rate(_tagged(tally, CD, CD), tally.tokens)
    row[28] = _rate(_tagged(tally, UH, UH), tally.tokens)
    row[29] = _rate(_tagged(tally, FW, SYM), tally.tokens)


cdef class SyntaxFeatures:
    """Reads what `Syntax.annotate` filled."""

    cdef const int8_t[:, ::1] transitions
    names = NAMES

    def __init__(self, arrays):
        self.transitions = checked(arrays, "tag_transitions", np.int8, (TAG_COUNT**3, 2))

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis.sentence_count, np.asarray(ranges), np.shape(out), len(NAMES))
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
                _write(&tally, out[row])
