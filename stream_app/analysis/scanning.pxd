# Characters to tokens. Inlined into the tokeniser once for each width of Python string.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.folding cimport (
    ACCENT, CAPITAL, COMBINING, DIGIT, FIRST_LIGATURE, INVISIBLE, KIND, LAST_LIGATURE, LETTER, MARK,
    NEWLINE, OPENING, OTHER_SCRIPT, SPACE, SPACED, UNSPACED, absorb, amend, describe, digest,
)
from stream_app.analysis.layout cimport Shape, Token
from stream_app.analysis.rules cimport AT_ONCE, LETTER_BITS, Rules

cdef extern from "stream_app/analysis/letters.h" nogil:
    uint64_t eight_characters(const void* text, size_t width)
    int small_letters(uint64_t characters)
    uint32_t __builtin_bswap32(uint32_t)
    bint unlikely(bint)

cdef enum:
    WWW = 0x777777        # as a Token.suffix
    SMALL = 0x20          # the bit that an ASCII capital lacks
    # These fold to a comma and a full stop, but never lie inside a number.
    IDEOGRAPHIC_COMMA = 0x3001
    IDEOGRAPHIC_STOP = 0x3002

ctypedef fused Unit:
    uint8_t
    uint16_t
    uint32_t


cdef inline uint32_t peek(
    const uint32_t* table, const Unit* text, Py_ssize_t at, Py_ssize_t length
) noexcept nogil:
    return describe(table, text[at]) if at < length else SPACE


cdef inline uint32_t compose(const Rules* rules, uint32_t letter, uint32_t accent) noexcept nogil:
    """The letter of the alphabet that the two spell, or 0."""
    cdef int at
    for at in range(rules.composition_count):
        if rules.compositions[at].letter == letter and rules.compositions[at].accent == accent:
            return rules.compositions[at].composed
    return 0


cdef inline void write_token(
    Token* token, Py_ssize_t start, Py_ssize_t end, uint64_t state, uint32_t suffix, int shape
) noexcept nogil:
    memset(token, 0, sizeof(Token))
    token.start, token.end, token.form = start, end, digest(state)
    token.suffix, token.shape = suffix, shape


cdef inline Py_ssize_t read_run(
    const Rules* rules, const Unit* text, Py_ssize_t at, Py_ssize_t length, bint whole,
    Token* token,
) noexcept nogil:
    """Hash the letters and digits from `at`, or with `whole` everything; return where they end."""
    cdef const uint32_t* table = &rules.characters[0]
    cdef uint64_t state = 0
    cdef uint32_t suffix = 0, seen = 0, entry, kind, folded, letter
    cdef int small = 0, capitals = 0, digits = 0, shape = 0
    cdef Py_ssize_t start = at
    while at < length:
        folded = text[at]
        if folded - <uint32_t>c'a' < rules.plain_letters:
            small += 1
        else:
            entry = describe(table, folded)
            kind = entry & KIND
            folded = entry >> 8
            if kind == LETTER:
                seen |= entry
                if not entry & CAPITAL:
                    small += 1
                else:
                    shape |= Shape.MIXED_CASE if small else Shape.CAPITALISED
                    capitals += 1
                if FIRST_LIGATURE <= folded <= LAST_LIGATURE:
                    state, suffix = absorb(state, c'f'), suffix << 8 | c'f'
                    if folded >= FIRST_LIGATURE + 3:
                        state, suffix = absorb(state, c'f'), suffix << 8 | c'f'
                    folded = (<const char*>b"filil")[folded - FIRST_LIGATURE]
            elif kind == DIGIT:
                digits += 1
            elif kind == INVISIBLE:
                # A combining accent on a letter counts as the composed letter would.
                if (small or capitals) and not seen & OTHER_SCRIPT:
                    letter = describe(table, text[at - 1]) >> 8
                    folded = compose(rules, letter, text[at])
                    if folded:
                        state, suffix = amend(state, letter, folded), suffix & ~0xFF | folded & 0xFF
                    else:
                        seen |= entry
                at += 1
                continue
            elif not whole and not (
                digits and not small and not capitals
                and (folded == c'.' or folded == c',' or folded == c':')
                and not IDEOGRAPHIC_COMMA <= <uint32_t>text[at] <= IDEOGRAPHIC_STOP
                and peek(table, text, at + 1, length) & KIND == DIGIT
            ):
                break
        state = absorb(state, folded)
        suffix = suffix << 8 | (folded & 0xFF)
        at += 1
    if small or capitals:
        shape |= Shape.WORD
        shape |= Shape.UPPER if capitals > 1 and not small else 0
        shape |= Shape.HAS_DIGIT if digits else 0
        shape |= Shape.ACCENTED if seen & ACCENT else 0
        shape |= Shape.NON_LATIN if seen & OTHER_SCRIPT else 0
    elif digits:
        shape = Shape.NUMBER
    elif peek(table, text, start, length) & KIND == MARK:
        shape = Shape.PUNCTUATION
    else:
        shape = Shape.SYMBOL
    write_token(token, start, at, state, suffix, shape)
    return at


cdef inline Py_ssize_t read_plain_word(
    const Rules* rules, const Unit* text, Py_ssize_t start, Py_ssize_t length, Token* token
) noexcept nogil:
    """This is `read_run` for an ASCII letter and any small ones after it, with more text to follow.

    Up to eight letters take no branch on their number, which the processor cannot predict.
    """
    cdef uint64_t letters = eight_characters(text + start, sizeof(Unit)) | SMALL, state = 0
    cdef int count = small_letters(letters), position
    cdef Py_ssize_t end = start + count
    # The shift aligns the word's end with the top byte, and the swap puts its last letter lowest.
    # From the top byte down, "cat sat " is " tas tac", then "tac00000", and the suffix is "0cat".
    letters <<= 8 * (AT_ONCE - count)
    cdef uint32_t suffix = __builtin_bswap32(letters >> 32)
    for position in range(AT_ONCE):
        state += rules.letter_hashes[position][letters >> 8 * position & LETTER_BITS]
    while end < length and text[end] - <uint32_t>c'a' < rules.plain_letters:
        state, suffix = absorb(state, text[end]), suffix << 8 | text[end]
        end += 1
    write_token(
        token, start, end, state, suffix,
        Shape.WORD | Shape.CAPITALISED * (text[start] & SMALL == 0),
    )
    return end


cdef inline Py_ssize_t read_signs(
    const uint32_t* table, const Unit* text, Py_ssize_t start, Py_ssize_t length, Token* token
) noexcept nogil:
    """A run of one sign, such as "..." or "=====", is one token."""
    cdef uint32_t entry = describe(table, text[start]), folded = entry >> 8, suffix = folded & 0xFF
    cdef uint64_t state = absorb(0, folded)
    cdef Py_ssize_t end = start + 1
    while peek(table, text, end, length) == entry:
        state, suffix = absorb(state, folded), suffix << 8 | folded & 0xFF
        end += 1
    write_token(
        token, start, end, state, suffix,
        Shape.PUNCTUATION if entry & KIND == MARK else Shape.SYMBOL,
    )
    return end


cdef inline Py_ssize_t read_character(
    const Rules* rules, const Unit* text, Py_ssize_t start, Py_ssize_t length, Token* token
) noexcept nogil:
    """A letter of a script without spaces is one token, with the marks that combine with it."""
    cdef uint32_t letter = describe(rules.characters, text[start]) >> 8, suffix = letter & 0xFF
    cdef uint32_t entry, composed
    cdef uint64_t state = absorb(0, letter)
    cdef Py_ssize_t end = start + 1
    while (entry := peek(rules.characters, text, end, length)) & 0xFF == COMBINING:
        if end == start + 1 and (composed := compose(rules, letter, entry >> 8)):
            state, suffix = absorb(0, composed), composed & 0xFF
        else:
            state, suffix = absorb(state, entry >> 8), suffix << 8 | entry >> 8 & 0xFF
        end += 1
    write_token(token, start, end, state, suffix, Shape.WORD)
    return end


cdef inline bint is_elided(const Rules* rules, const Token* word) noexcept nogil:
    cdef int at
    for at in range(rules.elision_count):
        if rules.elisions[at] == word.form:
            return True
    return False


cdef inline Token* split_at_apostrophe(
    const Rules* rules, const Unit* text, Py_ssize_t length, Token* word
) noexcept nogil:
    """Split a clitic from the word or give it its elision's apostrophe; return the last token."""
    cdef Py_ssize_t start = word.start, apostrophe = word.end, end = apostrophe + 1
    cdef uint64_t after = 0
    cdef uint32_t before
    cdef int at
    if is_elided(rules, word):
        read_run(rules, text, start, end, True, word)
        word.shape |= Shape.CLITIC
        return word
    while peek(rules.characters, text, end, length) & KIND >= DIGIT:
        after = absorb(after, describe(rules.characters, text[end]) >> 8)
        end += 1
    for at in range(rules.clitic_count):
        if rules.clitics[at].after != after:
            continue
        before = rules.clitics[at].before
        if before:
            if word.suffix & 0xFF != before or apostrophe - start == 1:
                continue
            read_run(rules, text, start, apostrophe - 1, True, word)
        read_run(rules, text, word.end, end, True, word + 1)
        word[1].shape = Shape.WORD | Shape.CLITIC | Shape.JOINED
        return word + 1
    return word


cdef inline Py_ssize_t address_end(
    const uint32_t* table, const Unit* text, const Token* word, Py_ssize_t length
) noexcept nogil:
    """The end of the URL or e-mail address that `word` opens; 0 if it opens none."""
    cdef Py_ssize_t at = word.end
    cdef uint32_t code = text[at]
    if code == c':':
        if at + 2 >= length or text[at + 1] != c'/' or text[at + 2] != c'/':
            return 0
    elif code == c'@' or word.suffix == WWW:
        if peek(table, text, at + 1, length) & KIND < DIGIT:
            return 0
    else:
        return 0
    while at < length and 32 < text[at] < 127 and text[at] != c'"' and text[at] != c'<':
        at += 1
    while describe(table, text[at - 1]) & KIND == MARK:
        at -= 1
    return at


cdef inline Py_ssize_t scan(
    const Rules* rules, const Unit* text, Py_ssize_t length, Token* tokens, Py_ssize_t most
) noexcept nogil:
    """Write the tokens of one text, at most one a character, and return their number.

    It stops one or two tokens past `most`.
    """
    cdef const uint32_t* table = &rules.characters[0]
    cdef Py_ssize_t at = 0, start, end
    cdef Token* token = tokens
    cdef Token* last
    cdef Token* limit = tokens + min(most, length)
    cdef uint32_t entry, kind, code
    cdef int spaced, gap = Shape.LINE_START
    cdef Py_ssize_t plain_end = length - AT_ONCE if rules.plain_capitals else 0
    while at < length and token <= limit:
        start = at
        if at < plain_end and <uint32_t>(text[at] | SMALL) - <uint32_t>c'a' < rules.plain_letters:
            at = read_plain_word(rules, text, start, length, token)
            if at < length and text[at] == c' ':
                token.shape |= gap
                token, at, gap = token + 1, at + 1, 0
                continue
            kind = peek(table, text, at, length) & KIND
            if kind >= DIGIT or kind == INVISIBLE:
                at = read_run(rules, text, start, length, False, token)
        else:
            entry = describe(table, text[at])
            kind = entry & KIND
            if kind <= INVISIBLE:
                if kind == NEWLINE:
                    gap = Shape.LINE_START
                elif kind == SPACE:
                    gap &= Shape.LINE_START
                at += 1
                continue
            if kind < DIGIT:
                if unlikely(entry & UNSPACED):
                    gap = (gap & Shape.LINE_START if entry & OPENING else gap) | Shape.UNSPACED
                if unlikely(entry & UNSPACED and kind != MARK):
                    at = read_character(rules, text, start, length, token)
                else:
                    at = read_signs(table, text, start, length, token)
                token.shape |= Shape.JOINED if entry & SPACED and not gap else gap
                spaced = at < length and text[at] == c' '
                token, at, gap = token + 1, at + spaced, Shape.JOINED * (1 - spaced)
                continue
            at = read_run(rules, text, start, length, False, token)
        code = text[at] if at < length else 0
        if code == c':' or code == c'@' or code == c'.':
            end = address_end(table, text, token, length)
            if end:
                at = read_run(rules, text, start, end, True, token)
                token.shape = Shape.SYMBOL | Shape.ADDRESS
        elif describe(table, code) >> 8 == c"'":
            last = split_at_apostrophe(rules, text, length, token)
            token.shape |= gap
            token, at, gap = last, last.end, 0
        token.shape |= gap
        spaced = code == c' '
        token, at, gap = token + 1, at + spaced, Shape.JOINED * (1 - spaced)
    return token - tokens
