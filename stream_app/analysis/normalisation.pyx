"""Normalises two forms that cost a reader nothing and would blind the models.

A sentence broken over very short lines becomes one sentence again, and one set in capitals or
title case gets ordinary case. Only the analysis changes, so offsets into the text hold.
"""

from libc.stdint cimport int32_t

from stream_app.analysis.layout cimport (
    MAX_SENTENCE_TOKENS, Analysis, Ending, Listed, Reserved, Sentence, Shape, Token,
)
from stream_app.analysis.sentences cimport is_small

from stream_app.analysis.tokeniser import Tokeniser

cpdef enum:
    LONE_WORD_TOKENS = 3  # a word with its marks or its clitic
    FEWEST_WORDS = 5      # of a sentence whose case is normalised


cdef inline bint runs_on(const Token* token, const Sentence* line) noexcept nogil:
    return not line.ending & Ending.TERMINATED and (
        line.end - line.first <= LONE_WORD_TOKENS or is_small(token + line.end)
    )


cdef Sentence* rejoin(
    const Token* token, const Sentence* line, const Sentence* end, Sentence* target
) noexcept nogil:
    """Lines that run on to a full stop are a sentence if a third of them open in small letters."""
    cdef const Sentence* last
    cdef int small
    while line < end:
        last, small = line, 0
        while last + 1 < end and runs_on(token, last):
            last += 1
            small += is_small(token + last.first)
        if (
            last.ending & Ending.TERMINATED and 3 * small >= last - line
            and last.end - line.first <= MAX_SENTENCE_TOKENS
        ):
            target[0] = Sentence(line.first, last.end, line.document, last.ending)
            target, line = target + 1, last + 1
        while line <= last:
            target[0] = line[0]
            target, line = target + 1, line + 1
    return target


cdef bint is_in_capitals(const Token* token, const Token* end, int ending) noexcept nogil:
    """A headline has no full stop, and a list of names no closed-class words: both stay."""
    cdef int words = 0, closed = 0, upper = 0
    while token < end:
        if token.shape & Shape.WORD and not token.shape & (Shape.CLITIC | Shape.JOINED):
            if not token.shape & Shape.CAPITALISED:
                return False
            words += 1
            closed += (token.listed & Listed.STOP) != 0
            upper += (token.shape & Shape.UPPER) != 0
        token += 1
    return words >= FEWEST_WORDS and 6 * closed >= words and (
        ending & Ending.TERMINATED or 2 * upper > words
    )


cdef void recase(Token* token, const Token* end) noexcept nogil:
    """The first word keeps its capital, as do names and words that no dictionary has."""
    cdef bint first = True
    while token < end:
        if token.shape & Shape.WORD:
            token.shape &= ~(Shape.UPPER | Shape.MIXED_CASE)
            if not first and token.listed & (Listed.STOP | Listed.DICTIONARY) and (
                not token.listed & Listed.PROPER or token.listed & Listed.STOP
            ):
                token.shape &= ~Shape.CAPITALISED
                if token.word == Reserved.RARE_NAME:
                    token.word = Reserved.RARE_WORD
            first = False
        token += 1


def normalise(Analysis analysis not None):
    """Gives the normalised form of a tokeniser's analysis, which is used up."""
    cdef int32_t[:, :] bounds = analysis.documents
    cdef Sentence* sentences = analysis.sentence
    cdef Sentence* target = sentences
    cdef Token* token = analysis.token
    cdef Py_ssize_t index, first, end
    with nogil:
        for index in range(bounds.shape[0]):
            first, end = bounds[index, 0], bounds[index, 1]
            bounds[index, 0] = target - sentences
            target = rejoin(token, sentences + first, sentences + end, target)
            bounds[index, 1] = target - sentences
        for index in range(target - sentences):
            first, end = sentences[index].first, sentences[index].end
            if is_in_capitals(token + first, token + end, sentences[index].ending):
                recase(token + first, token + end)
    kept = analysis.sentences[:target - sentences]
    return Analysis(analysis.texts, analysis.tokens, kept, analysis.documents)


class NormalisingTokeniser(Tokeniser):
    def analyse(self, *arguments, **limits):
        return normalise(super().analyse(*arguments, **limits))
