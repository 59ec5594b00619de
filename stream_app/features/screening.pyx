"""Picks out the texts that get no score: empty, too short, or not English."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from stream_app.analysis.layout cimport Analysis, Listed, Shape, Token

import numpy as np

REASONS = ("", "empty", "too_short", "not_english")

cdef enum:
    SCORABLE, EMPTY, TOO_SHORT, NOT_ENGLISH

cpdef enum:
    MIN_WORDS = 5


cdef bint has_enough_words(const Token* token, const Token* end) noexcept nogil:
    """Words as white space divides them, so that "well-known" and "don't" are one each."""
    cdef int words = 0
    cdef bint counted = False
    while token < end and words < MIN_WORDS:
        counted = counted and token.shape & Shape.JOINED
        if not counted and token.shape & (Shape.WORD | Shape.NUMBER | Shape.ADDRESS):
            words, counted = words + 1, True
        token += 1
    return words == MIN_WORDS


cdef int screen_one(const Token* token, const Token* end) noexcept nogil:
    cdef bint enough = has_enough_words(token, end)
    cdef int64_t latin = 0, other_script = 0, english = 0, foreign = 0
    cdef int64_t long_words = 0, common = 0, unlisted = 0, with_digits = 0, size
    cdef unsigned listed, is_long
    while token < end:
        size, listed = (token.end - token.start) * (token.shape & Shape.WORD), token.listed
        if token.shape & Shape.NON_LATIN:
            other_script += size
        else:
            latin += size
        english += ((listed & (Listed.STOP | Listed.FOREIGN)) == Listed.STOP) & (size > 1)
        foreign += (listed & (Listed.STOP | Listed.FOREIGN)) == Listed.FOREIGN
        is_long = size > 3
        long_words += is_long
        common += is_long & ((listed & Listed.COMMON) != 0)
        unlisted += is_long & ((listed & (Listed.DICTIONARY | Listed.NAME)) == 0)
        with_digits += (token.shape & Shape.HAS_DIGIT) != 0
        token += 1
    if other_script > latin and other_script >= MIN_WORDS:
        return NOT_ENGLISH
    if not enough:
        return TOO_SHORT
    # No language spells so many words with digits: this is OCR or a code, and the model says which.
    if 10 * with_digits > long_words:
        return SCORABLE
    # Menus, names and damaged English lack English function words too; they are left to the model.
    if foreign > english and 10 * foreign >= long_words and 5 * common < 3 * long_words:
        return NOT_ENGLISH
    if 8 * english < long_words and 4 * common < long_words and 2 * unlisted > long_words:
        return NOT_ENGLISH
    return SCORABLE


def screen(Analysis analysis not None):
    """For each document, an index into REASONS; 0 means that it can be scored."""
    cdef const int32_t[:, :] documents = analysis.documents
    cdef uint8_t[::1] found = np.full(len(documents), EMPTY, dtype=np.uint8)
    cdef Py_ssize_t index
    with nogil:
        for index in range(documents.shape[0]):
            if documents[index, 0] < documents[index, 1]:
                found[index] = screen_one(
                    analysis.token + analysis.sentence[documents[index, 0]].first,
                    analysis.token + analysis.sentence[documents[index, 1] - 1].end,
                )
    return np.asarray(found)
