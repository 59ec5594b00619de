# Characters to tokens. Inlined into the tokeniser once for each width of Python string.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.folding cimport (
    ACCENT, CAPITAL, DIGIT, FIRST_LIGATURE, INVISIBLE, KIND, LAST_LIGATURE, LETTER, MARK, NEWLINE,
    OTHER_SCRIPT, SPACE, absorb, describe, digest,
)
from stream_app.analysis.layout cimport Shape, Token

ctypedef fused Unit:
    uint8_t
    uint16_t
    uint32_t


cdef inline uint32_t peek(
    const uint32_t* table, const Unit* text, Py_ssize_t at, Py_ssize_t length
) noexcept nogil:
    return describe(table, text[at]) if at < length else SPACE


cdef inline Py_ssize_t read_run(
    const uint32_t* table, const Unit* text, Py_ssize_t at, Py_ssize_t length, bint whole,
    Token* token,
) noexcept nogil:
    """Hash the letters and digits from `at`, or with `whole` everything; return where they end."""
    cdef uint64_t state = 0
    cdef uint32_t suffix = 0, seen = 0, entry, kind, folded
    cdef int small = 0, capitals = 0, digits = 0, shape = 0
    cdef Py_ssize_t start = at
    while at < length:
        folded = text[at]
        if folded - c'a' < 26u:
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
                # A combining accent on a Latin letter counts as the composed letter would.
                if (small or capitals) and not seen & OTHER_SCRIPT:
                    seen |= entry
                at += 1
                continue
            elif not whole and not (
                digits and not small and not capitals
                and (folded == c'.' or folded == c',' or folded == c':')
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
    memset(token, 0, sizeof(Token))
    token.start, token.end, token.form = start, at, digest(state)
    token.suffix, token.shape = suffix, shape
    return at


cdef inline int clitic_length(
    const uint32_t* table, const Unit* text, Py_ssize_t apostrophe, Py_ssize_t length
) noexcept nogil:
    """How many letters after the apostrophe spell s, d, m, t, re, ve or ll and end the word."""
    cdef uint32_t first = peek(table, text, apostrophe + 1, length) >> 8
    cdef uint32_t second = peek(table, text, apostrophe + 2, length)
    if second & KIND < DIGIT:
        return first == c's' or first == c'd' or first == c'm' or first == c't'
    second >>= 8
    if peek(table, text, apostrophe + 3, length) & KIND >= DIGIT:
        return 0
    if second == c'e':
        return 2 * (first == c'r' or first == c'v')
    return 2 * (first == c'l' and second == c'l')


cdef inline Py_ssize_t address_end(
    const uint32_t* table, const Unit* text, const Token* word, Py_ssize_t length
) noexcept nogil:
    """The end of the URL or e-mail address that `word` opens; 0 if it opens none."""
    cdef Py_ssize_t at = word.end
    cdef uint32_t code = text[at]
    if code == c':':
        if at + 2 >= length or text[at + 1] != c'/' or text[at + 2] != c'/':
            return 0
    elif code == c'@' or word.suffix == 0x777777:  # "www"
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
    const uint32_t* table, const Unit* text, Py_ssize_t length, Token* tokens
) noexcept nogil:
    """Write the tokens of one text, at most one a character, and return their number."""
    cdef Py_ssize_t at = 0, start, end
    cdef Token* token = tokens
    cdef uint32_t entry, kind, code
    cdef int gap = Shape.LINE_START, letters
    while at < length:
        entry = describe(table, text[at])
        kind = entry & KIND
        if kind <= INVISIBLE:
            if kind == NEWLINE:
                gap = Shape.LINE_START
            elif kind == SPACE:
                gap &= Shape.LINE_START
            at += 1
            continue
        start = at
        if kind < DIGIT:
            # A run of one sign, such as "..." or "=====", is one token.
            at += 1
            while at < length and describe(table, text[at]) == entry:
                at += 1
            read_run(table, text, start, at, True, token)
        else:
            at = read_run(table, text, at, length, False, token)
            code = text[at] if at < length else 0
            if code == c' ':
                token.shape |= gap
                token += 1
                at += 1
                gap = 0
                continue
            if code == c':' or code == c'@' or code == c'.':
                end = address_end(table, text, token, length)
                if end:
                    at = read_run(table, text, start, end, True, token)
                    token.shape = Shape.SYMBOL | Shape.ADDRESS
            elif describe(table, code) >> 8 == c"'":
                letters = clitic_length(table, text, at, length)
                end = at + 1 + letters
                if letters and describe(table, text[at + 1]) >> 8 == c't':
                    if token.suffix & 0xFF == c'n' and at - start > 1:
                        at = read_run(table, text, start, at - 1, True, token)
                    else:
                        letters = 0
                if letters:
                    token.shape |= gap
                    token += 1
                    at = read_run(table, text, at, end, True, token)
                    token.shape = Shape.WORD | Shape.CLITIC
                    gap = Shape.JOINED
        token.shape |= gap
        token += 1
        gap = Shape.JOINED
    return token - tokens
