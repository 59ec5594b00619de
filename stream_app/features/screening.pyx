"""Picks out the texts that get no score: empty, too short, or in another language."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from stream_app.analysis.layout cimport Analysis, Listed, Shape, Token
from stream_app.analysis.simd cimport TOKENS_AHEAD, __builtin_prefetch

import numpy as np

from stream_app.analysis.language import ENGLISH

cdef enum:
    SCORABLE, EMPTY, TOO_SHORT, OTHER_LANGUAGE

cdef enum:
    WHOLE = 1000          # shares are compared in thousandths, which is exact
    SAMPLED_TOKENS = 128
    SAMPLES_AHEAD = 32
    FEWEST_CLOSED = 3

cdef struct Bars:
    # As in language.Screening.
    int64_t fewest_words, long_word, letter_weight
    int64_t coded, foreign, common_beside_foreign, closed_class, common, unlisted
    int64_t plain_closed_class, plain_common, plain_with_names

ctypedef int (*Judge)(const Token*, const Token*, Bars) noexcept nogil


def reasons(language):
    return "", "empty", "too_short", language.screening.other_language


REASONS = reasons(ENGLISH)


cdef bint has_enough_words(const Token* token, const Token* end, int64_t fewest) noexcept nogil:
    """Words as white space divides them, so that "well-known" and "don't" are one each."""
    cdef int words = 0
    cdef bint counted = False
    while token < end and words < fewest:
        counted = counted and token.shape & Shape.JOINED
        if not counted and token.shape & (Shape.WORD | Shape.NUMBER | Shape.ADDRESS):
            words, counted = words + 1, True
        token += 1
    return words == fewest


cdef int screen_one(const Token* token, const Token* end, Bars bars) noexcept nogil:
    cdef bint enough = has_enough_words(token, end, bars.fewest_words)
    cdef int64_t native_script = 0, other_script = 0, closed = 0, foreign = 0
    cdef int64_t long_words = 0, common = 0, unlisted = 0, with_digits = 0, size
    cdef unsigned listed, is_long
    while token < end:
        __builtin_prefetch(token + TOKENS_AHEAD)
        size, listed = (token.end - token.start) * (token.shape & Shape.WORD), token.listed
        if token.shape & Shape.NON_LATIN:
            other_script += size
        else:
            native_script += size
        closed += ((listed & (Listed.STOP | Listed.FOREIGN)) == Listed.STOP) & (size > 1)
        foreign += (listed & (Listed.STOP | Listed.FOREIGN)) == Listed.FOREIGN
        is_long = size >= bars.long_word
        long_words += is_long
        common += is_long & ((listed & Listed.COMMON) != 0)
        unlisted += is_long & ((listed & (Listed.DICTIONARY | Listed.NAME)) == 0)
        with_digits += (token.shape & Shape.HAS_DIGIT) != 0
        token += 1
    if WHOLE * other_script > bars.letter_weight * native_script and other_script >= bars.fewest_words:
        return OTHER_LANGUAGE
    if not enough:
        return TOO_SHORT
    if WHOLE * with_digits > bars.coded * long_words:
        return SCORABLE
    # Menus, names and damaged text lack function words too; they are left to the model.
    if (
        foreign > closed
        and WHOLE * foreign >= bars.foreign * long_words
        and WHOLE * common < bars.common_beside_foreign * long_words
    ) or (
        WHOLE * closed < bars.closed_class * long_words
        and WHOLE * common < bars.common * long_words
        and WHOLE * unlisted > bars.unlisted * long_words
    ):
        return OTHER_LANGUAGE
    return SCORABLE


cdef int is_plain(const Token* token, const Token* end, Bars bars) noexcept nogil:
    cdef int64_t words = 0, closed = 0, letters = 0, common = 0, with_names = 0, size
    cdef Py_ssize_t at = 0, count = end - token, stride = count // SAMPLED_TOKENS + 1
    cdef unsigned shape, is_common, counts
    while at < count:
        __builtin_prefetch(token + at + stride * SAMPLES_AHEAD)
        shape, is_common = token[at].shape, (token[at].listed & Listed.COMMON) != 0
        counts = shape & Shape.WORD & (
            is_common | ((shape & (Shape.CAPITALISED | Shape.NON_LATIN)) != Shape.CAPITALISED)
        )
        size = (token[at].end - token[at].start) * (shape & Shape.WORD)
        with_names += size
        size *= counts
        words += counts
        closed += ((token[at].listed & Listed.STOP) != 0) & (size > 1)
        letters += size
        common += size * is_common
        at += stride
    return (
        closed >= FEWEST_CLOSED
        and WHOLE * closed >= bars.plain_closed_class * words
        and WHOLE * common >= bars.plain_common * letters
        and WHOLE * common >= bars.plain_with_names * with_names
    )


def screen(Analysis analysis not None, language=ENGLISH):
    """Each document gets an index into `reasons(language)`; 0 means that it can be scored."""
    return judge_each(analysis, language, screen_one, EMPTY)


def plainly_native(Analysis analysis not None, language=ENGLISH):
    """A document is plainly native if the lexicon alone shows that it is in this language."""
    return judge_each(analysis, language, is_plain, False).view(bool)


cdef judge_each(Analysis analysis, language, Judge judge, uint8_t if_empty):
    cdef Bars bars = {
        name: round(WHOLE * value) if name not in ("fewest_words", "long_word") else value
        for name, value in vars(language.screening).items()
        if name != "other_language"
    }
    cdef const int32_t[:, :] documents = analysis.documents
    cdef uint8_t[::1] answers = np.full(len(documents), if_empty, dtype=np.uint8)
    cdef Py_ssize_t index
    with nogil:
        for index in range(documents.shape[0]):
            if documents[index, 0] < documents[index, 1]:
                answers[index] = judge(
                    analysis.token + analysis.sentence[documents[index, 0]].first,
                    analysis.token + analysis.sentence[documents[index, 1] - 1].end,
                    bars,
                )
    return np.asarray(answers)
