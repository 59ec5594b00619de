# Gives the tokens of a script without capitals the shapes that they would have in English, so that
# one sentence splitter and one set of features serve both.

from libc.stdint cimport uint16_t
from libc.stdlib cimport abs

from stream_app.analysis.layout cimport Listed, Shape, Token
from stream_app.analysis.sentences cimport WIDEST_WRAP, bullet_length, is_closer, is_sign, is_stop

cdef enum:
    LONGEST_LOAN = 17     # letters
    NARROWEST_COLUMN = 16
    SPELLING = Shape.CAPITALISED | Shape.UPPER | Shape.MIXED_CASE | Shape.HAS_DIGIT


cdef inline void level_words(Token* token, const Token* end, uint16_t loan, int spacing) noexcept nogil:
    """A word in plain Latin letters becomes the common word `loan`. All tokens get `spacing`."""
    cdef bint follows_unspaced = False
    while token < end:
        if follows_unspaced and not token.shape & Shape.PUNCTUATION:
            token.shape &= ~Shape.JOINED
        follows_unspaced = token.shape & Shape.UNSPACED
        token.shape |= spacing
        if spacing and not token.shape & Shape.LINE_START and token.start > (token - 1).end:
            token.shape |= Shape.AFTER_SPACE
        if token.shape & (Shape.NON_LATIN | Shape.ACCENTED) == Shape.NON_LATIN and (
            token.end - token.start <= LONGEST_LOAN
        ):
            token.shape &= ~SPELLING
            token.word, token.listed = loan, Listed.COMMON | Listed.DICTIONARY
        token += 1


cdef inline int line_width(const Token* first, const Token* end) noexcept nogil:
    cdef const Token* last = first
    while last + 1 < end and not last[1].shape & Shape.LINE_START:
        last += 1
    return last.end - first.start


cdef inline bint fills(int width, int column) noexcept nogil:
    return NARROWEST_COLUMN <= width <= WIDEST_WRAP and 8 * abs(width - column) <= width


cdef inline bint follows_quotation(const Token* word) noexcept nogil:
    """A particle may follow a closing quote, as と does in 「行こう。」と言った."""
    return (
        word.shape & (Shape.UNSPACED | Shape.LINE_START) == Shape.UNSPACED
        and word.listed & Listed.FUNCTION and is_closer(word - 1)
    )


cdef inline void mark_openings(Token* token, const Token* end) noexcept nogil:
    """The first word after a stop or on a line gets a capital, unless the line before runs on.

    A line runs on after a comma or a connector, or if it is as wide as the next or the last such.
    """
    cdef bint opens = True, is_letter
    cdef int width = 0, next_width, column = 0
    while token < end:
        if token.shape & Shape.LINE_START:
            next_width = line_width(token, end)
            # A letter of the script before a stop is more often a wrapped word's end than a label.
            is_letter = token.shape & (Shape.WORD | Shape.NON_LATIN) == Shape.WORD
            if opens or not is_letter and bullet_length(token, end):
                opens = True
            elif fills(width, next_width) or fills(width, column):
                column = width
            else:
                opens = not (is_sign(token - 1, c',') or (token - 1).listed & Listed.CONNECTOR)
            if not opens:
                token.shape &= ~Shape.LINE_START
                token.shape |= Shape.JOINED if token.shape & Shape.PUNCTUATION else 0
            width = next_width
        if token.shape & Shape.WORD:
            if opens and not (token.shape & Shape.JOINED or follows_quotation(token)):
                token.shape |= Shape.CAPITALISED
            opens = False
        elif is_stop(token):
            opens = True
        token += 1
