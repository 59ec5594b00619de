# Tokens to sentences. Wrapped lines, blank lines and bullets make no difference to the result.

from libc.stdint cimport uint32_t

from stream_app.analysis.layout cimport (
    MAX_SENTENCE_TOKENS, Ending, Listed, Sentence, Shape, Token,
)
from stream_app.analysis.rules cimport Rules

cdef enum:
    NARROWEST_WRAP = 20   # characters; a shorter line was ended on purpose
    NARROWEST_PAGE = 36   # from here a line as long as its wrapped neighbour is wrapped too
    WIDEST_WRAP = 125
    # Low bytes, as Token.suffix holds them.
    DASH = 0x14
    ELLIPSIS = 0x26


cdef inline bint is_sign(const Token* token, uint32_t character) noexcept nogil:
    # Only among marks does the low byte tell the character: an emoji can share a comma's.
    return token.shape & Shape.PUNCTUATION and token.suffix & 0xFF == character


cdef inline bint is_stop(const Token* token) noexcept nogil:
    cdef uint32_t last = token.suffix & 0xFF
    return token.shape & Shape.PUNCTUATION and (
        last == c'.' or last == c'!' or last == c'?' or last == ELLIPSIS
    )


cdef inline bint is_closer(const Token* token) noexcept nogil:
    cdef uint32_t last = token.suffix & 0xFF
    return token.shape & Shape.PUNCTUATION and token.shape & Shape.JOINED and (
        last == c'"' or last == c"'" or last == c')' or last == c']'
    )


cdef inline bint is_small(const Token* token) noexcept nogil:
    return token.shape & (Shape.WORD | Shape.CAPITALISED) == Shape.WORD


cdef inline int bullet_length(const Token* token, const Token* end) noexcept nogil:
    """The tokens that a bullet or an item number takes at the start of a line."""
    cdef int length = 0
    if token.shape & Shape.SYMBOL and not token.shape & Shape.ADDRESS or is_sign(token, c'-'):
        length = 1
    elif is_sign(token, DASH):
        length = 1
    else:
        if is_sign(token, c'('):
            length = 1
        if token + length + 1 >= end or token[length].end - token[length].start > (
            2 if token[length].shape & Shape.NUMBER else <int>is_small(token + length)
        ):
            return 0
        if not token[length + 1].shape & Shape.PUNCTUATION or (
            token[length + 1].suffix != c'.' and token[length + 1].suffix != c')'
        ):
            return 0
        length += 2
    if token + length >= end or token[length].shape & (Shape.JOINED | Shape.LINE_START):
        return 0
    return length


cdef inline bint plainly_opens(const Token* token) noexcept nogil:
    """A closed-class word has a capital only at the start of a sentence."""
    return token.shape & Shape.CAPITALISED and token.listed & Listed.STOP and (
        token.end - token.start > 1
    )


cdef inline bint stop_ends_sentence(
    const Rules* rules, const Token* first, const Token* last, const Token* following
) noexcept nogil:
    if following.shape & Shape.JOINED:
        return False
    if last.suffix == c'.' and last > first and last.shape & Shape.JOINED:
        if (last - 1).listed & Listed.ABBREVIATION:
            return False
        if (last - 1).shape & (Shape.WORD | Shape.UNSPACED) == Shape.WORD and (
            (last - 1).end - (last - 1).start == 1
        ):
            # An initial, as in "J. Smith" or "the U.S. Army"; but "the U.S. It is".
            return plainly_opens(following)
        if (last - 1).shape & Shape.NUMBER and (
            (last - 1).end - (last - 1).start <= rules.ordinal_digits
        ):
            # As in "am 3. Oktober"; but "Es waren 3. Die".
            return plainly_opens(following)
        if rules.stop_before_small:
            return True
    return not is_small(following)


cdef inline bint is_wrap(
    const Token* last, const Token* following, int width, int wrapped_width
) noexcept nogil:
    """Whether a line of this width only ran out of room; `wrapped_width` is of the last that did."""
    if width < NARROWEST_WRAP:
        return False
    if is_small(following) or is_sign(last, c','):
        return True
    if last.listed & Listed.CONNECTOR and is_small(last):
        return True
    if width < NARROWEST_PAGE or width > WIDEST_WRAP:
        return False
    if is_sign(last, c'-') or is_sign(last, c'.'):
        return True
    return width + <int>(following.end - following.start) + 10 >= wrapped_width >= width - 16


cdef inline int first_wrap(const Token* token, const Token* end) noexcept nogil:
    """The width of the first line that is plainly wrapped, if one comes early; else 0."""
    cdef const Token* line = token
    cdef int width
    end = min(end, token + MAX_SENTENCE_TOKENS)
    token += 1
    while token < end:
        if token.shape & Shape.LINE_START:
            width = (token - 1).end - line.start
            if is_small(token) and NARROWEST_PAGE <= width <= WIDEST_WRAP:
                return width
            line = token
        token += 1
    return 0


cdef inline Token* after_last_pause(Token* end) noexcept nogil:
    """Where to cut an overlong sentence without spaces, so that no word is cut if that can be."""
    cdef Token* token = end - 1
    while token > end - MAX_SENTENCE_TOKENS // 2:
        if not token.shape & Shape.JOINED and (
            is_sign(token - 1, c',') or is_sign(token - 1, c';') or token.start > (token - 1).end
        ):
            return token
        token -= 1
    return end


cdef inline Py_ssize_t split(
    const Rules* rules, Token* tokens, Py_ssize_t first, Py_ssize_t* end, int document,
    Sentence* sentences, Py_ssize_t most,
) noexcept nogil:
    """Write the sentences of tokens[first:end[0]] and return their number. Bullets are removed.

    It stops one sentence past `most`.
    """
    cdef Token* limit = tokens + end[0]
    cdef Token* source = tokens + first
    cdef Token* target = source
    cdef Token* opening = source
    cdef Token* plain_end
    cdef Token* cut
    cdef Sentence* sentence = sentences
    cdef int ending, bullet, width, wrapped_width = first_wrap(source, limit), unwrapped = 0
    cdef uint32_t line_start = source.start if source < limit else 0
    cdef bint stopped = False
    bullet = bullet_length(source, limit) if source < limit else 0
    while source < limit:
        if bullet:
            source += bullet
            source.shape |= Shape.LINE_START
            bullet = 0
        # No sentence ends at a token that is no mark and has more after it on its line.
        plain_end = min(limit - 1, source + (MAX_SENTENCE_TOKENS - 1 - (target - opening)))
        while source < plain_end and not (
            source.shape & Shape.PUNCTUATION | source[1].shape & Shape.LINE_START
        ):
            if target != source:
                target[0] = source[0]
            source, target, stopped = source + 1, target + 1, False
        if target != source:
            target[0] = source[0]
        source += 1
        stopped = target.shape & Shape.PUNCTUATION and (
            is_stop(target) or stopped and is_closer(target)
        )
        ending = 0
        if source == limit:
            ending = Ending.LINE_END | (Ending.TERMINATED if stopped else 0)
        else:
            if stopped and stop_ends_sentence(rules, opening, target, source):
                ending = Ending.TERMINATED
            if source.shape & Shape.LINE_START:
                width, line_start = target.end - line_start, source.start
                bullet = bullet_length(source, limit)
                if ending or bullet and not is_small(source + bullet):
                    ending = Ending.LINE_END | (Ending.TERMINATED if stopped else 0)
                elif is_wrap(target, source, width, wrapped_width) and (
                    not bullet or wrapped_width
                ):
                    if is_small(source) and width >= NARROWEST_PAGE:
                        wrapped_width, unwrapped = width, 0
                    unwrapped += 1
                    if unwrapped > 4:
                        wrapped_width = 0
                else:
                    ending = Ending.LINE_END | (Ending.TERMINATED if stopped else 0)
            if not ending and target + 1 - opening == MAX_SENTENCE_TOKENS:
                ending = Ending.OVERLONG
        target += 1
        if ending:
            cut = target
            if ending == Ending.OVERLONG and opening.shape & Shape.UNSPACED:
                cut = after_last_pause(target)
            sentence[0] = Sentence(opening - tokens, cut - tokens, document, ending)
            sentence += 1
            opening = cut
            stopped = stopped and cut < target
            if sentence - sentences > most:
                break
    end[0] = target - tokens
    return sentence - sentences
