"""Weighs each sentence of a short text by its hashed words, and tallies how like a notice they are.

It reads characters and not tokens, so that one table of weights serves every language's tokeniser.
"""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
from libc.math cimport sqrt
from libc.stdint cimport int8_t, int32_t, uint32_t, uint64_t

from stream_app.analysis.folding cimport absorb, digest

import numpy as np

cdef extern from "Python.h":
    bint Py_UNICODE_ISALNUM(Py_UCS4)
    bint Py_UNICODE_ISSPACE(Py_UCS4)
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4)

cpdef enum:
    SLOTS = 131072
    STEPS = 16             # weights are whole sixteenths of a logit
    LONGEST_TEXT = 5000    # characters; a consent dialogue with all its tabs open is shorter
    MOST_WORDS = 60        # of a sentence
    FULL_SENTENCE = 6      # words; menus, buttons and headings have fewer
    SHORT_SENTENCE = 3     # words, which are enough before a full stop
    STEM = 5               # letters, which is enough to join the forms of an inflected word
    SLOTS_A_WORD = 3
    # Reading stops once plain sentences hold this many words, and half as many as the notices.
    PLAIN_WORDS = 40

cdef enum:
    BULLET = 0x2022
    BANDS = 6
    BAND_WIDTH = 2         # logits; half of the bands lie below 0
    PLAIN = -2
    FAINT = -1
    HIGHEST = 2 * BANDS
    MEAN = HIGHEST + 1

NAMES = (
    *[f"{kind}_words_{band}" for kind in ("fragment", "sentence") for band in range(BANDS)],
    "highest_logit",
    "mean_logit",
)

cdef struct Reader:
    int kind
    void* data
    Py_ssize_t at, length
    bint is_fragment       # the last one read
    uint32_t[SLOTS_A_WORD * MOST_WORDS] slots


cdef void start(Reader* reader, str text) noexcept:
    reader.kind, reader.data = PyUnicode_KIND(text), PyUnicode_DATA(text)
    reader.at, reader.length = 0, PyUnicode_GET_LENGTH(text)


cdef inline uint32_t peek(const Reader* reader) noexcept:
    return PyUnicode_READ(reader.kind, reader.data, reader.at) if reader.at < reader.length else 10


cdef inline uint32_t letter(uint32_t code) noexcept:
    """A letter or digit in lower case, and 0 for any other character."""
    if code < 128:
        return code | 32 if (code | 32) - c"a" < 26u or code - c"0" < 10u else 0
    return <uint32_t>Py_UNICODE_TOLOWER(code) if Py_UNICODE_ISALNUM(code) else 0


cdef int next_sentence(Reader* reader) noexcept:
    """Its number of words, or 0 at the end. Each has a slot for itself, its stem and a pair."""
    cdef uint64_t word, stem, before = 0
    cdef uint32_t code, small
    cdef uint32_t* slot = reader.slots
    cdef int words = 0, letters
    cdef bint is_stopped = False
    while reader.at < reader.length and words < MOST_WORDS:
        code = peek(reader)
        small = letter(code)
        if not small:
            reader.at += 1
            is_stopped = words and code in b".!?" and Py_UNICODE_ISSPACE(peek(reader))
            if is_stopped or words and (code in b"\n|" or code == BULLET):
                break
            continue
        word = stem = letters = 0
        while small:
            word, letters = absorb(word, small), letters + 1
            if letters <= STEM:
                stem = word
            reader.at += 1
            small = letter(peek(reader))
        slot[0] = digest(absorb(word, 0)) % SLOTS
        slot[1] = digest(stem) % SLOTS
        slot[2] = digest(absorb(before, digest(stem))) % SLOTS
        before, words, slot = stem, words + 1, slot + SLOTS_A_WORD
    reader.is_fragment = words < (SHORT_SENTENCE if is_stopped else FULL_SENTENCE)
    return words


def sentence_slots(str text not None):
    """For training: each sentence's slots, as the bytes of 32-bit numbers."""
    cdef Reader reader
    cdef int words
    start(&reader, text)
    found = []
    while words := next_sentence(&reader):
        found.append((<char*>reader.slots)[: words * SLOTS_A_WORD * sizeof(uint32_t)])
    return found


cdef bint tally_one(Reader* reader, const int8_t* weights, double bias, float* row) noexcept:
    cdef double logit, highest = -BANDS * BAND_WIDTH, total = 0
    cdef int words, at, weight, band, all_words = 0, plain = 0, like_a_notice = 0
    for at in range(HIGHEST):
        row[at] = 0
    while words := next_sentence(reader):
        weight = 0
        for at in range(words * SLOTS_A_WORD):
            weight += weights[reader.slots[at]]
        logit = bias + weight / (<int>STEPS * sqrt(words))
        band = <int>min(max(logit / <int>BAND_WIDTH + BANDS // 2, 0.0), BANDS - 1.0)
        row[band + BANDS * (not reader.is_fragment)] += words
        total, all_words = total + logit * words, all_words + words
        like_a_notice += words * (logit > 0)
        if not reader.is_fragment:
            highest, plain = max(highest, logit), plain + words * (logit < <int>PLAIN)
        if plain > PLAIN_WORDS + like_a_notice // 2:
            return False
    # A menu is no notice, whatever it links to.
    if highest < <int>FAINT:
        return False
    row[<int>HIGHEST], row[<int>MEAN] = highest, total / all_words
    return True


def tally(list texts not None, const int8_t[::1] weights not None, double bias):
    """The places of the texts that could be notices, and for each of those a row of NAMES."""
    if len(weights) != SLOTS:
        raise ValueError(f"expected {SLOTS} weights, found {len(weights)}")
    places, rows = np.empty(len(texts), np.int32), np.empty((len(texts), len(NAMES)), np.float32)
    cdef int32_t[::1] place = places
    cdef float[:, ::1] row = rows
    cdef Reader reader
    cdef Py_ssize_t at, count = 0
    cdef str text
    for at in range(len(texts)):
        text = texts[at] or ""
        start(&reader, text)
        if reader.length <= LONGEST_TEXT and tally_one(&reader, &weights[0], bias, &row[count, 0]):
            place[count] = at
            count += 1
    return places[:count], rows[:count]
