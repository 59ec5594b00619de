"""The notice model: a linear one over hashed words and letter n-grams, read a sentence at a time.

It reads characters and not tokens, so that one table of weights serves every language.
"""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.folding cimport absorb, digest

import numpy as np

cdef extern from "Python.h":
    bint Py_UNICODE_ISALNUM(Py_UCS4)
    bint Py_UNICODE_ISSPACE(Py_UCS4)
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4)

cpdef enum:
    SLOTS = 524288
    STEPS = 8              # weights are whole eighths of a logit
    LONGEST_TEXT = 5000    # characters; a consent dialogue with all its tabs open is shorter
    MOST_SLOTS = 300       # of a sentence
    MARKS = 4096           # Slots are told apart by their remainder, which is near enough.
    FULL_SENTENCE = 6      # words; menus, buttons and headings have fewer
    SHORT_SENTENCE = 3     # words, which are enough before a full stop
    STEM = 5               # letters, which is enough to join the forms of an inflected word
    PLAIN_LEAN = 1         # logits; a sentence that leans no further is prose
    PLAIN_WORDS = 35       # beside a notice, this much prose is worth an extractor's time
    FRAGMENT_WORDS = 10    # count as one word of prose

cdef struct Reader:
    int kind
    void* data
    Py_ssize_t at, length
    # These describe the last sentence read.
    double words
    bint is_fragment
    uint32_t[MOST_SLOTS + 2] slots


cdef void start(Reader* reader, str text) noexcept:
    reader.kind, reader.data = PyUnicode_KIND(text), PyUnicode_DATA(text)
    reader.at, reader.length = 0, PyUnicode_GET_LENGTH(text)


cdef inline Py_UCS4 peek(const Reader* reader) noexcept:
    return PyUnicode_READ(reader.kind, reader.data, reader.at) if reader.at < reader.length else 10


cdef inline uint32_t letter(uint32_t code) noexcept:
    """A letter or digit in lower case, and 0 for any other character."""
    if code < 128:
        return code | 32 if (code | 32) - c"a" < 26u or code - c"0" < 10u else 0
    # From Devanagari to Lao, vowels are marks, which Python does not count as letters.
    if 0x900 <= code < 0xF00:
        return 0 if code == ord("।") else code
    return <uint32_t>Py_UNICODE_TOLOWER(code) if Py_UNICODE_ISALNUM(code) else 0


cdef inline double share_of_a_word(uint32_t code) noexcept:
    """Thai, Lao, Chinese, Japanese and Korean are read by letter. Other scripts get 0."""
    return 0 if code < 0xE00 else 0.25 if code < 0xF00 else 0.5 if 0x3000 <= code < 0xD7B0 else 0


cdef int next_sentence(Reader* reader) noexcept:
    """Fills the reader's slots and counts them; there are none at the end of the text."""
    cdef uint64_t window = c" ", word = 0, stem = 0, before = 0
    cdef uint32_t small, following = letter(peek(reader))
    cdef Py_UCS4 code
    cdef int count = 0, letters = 0, size, shortest
    cdef bint is_stopped = False
    reader.words = 0
    while reader.at < reader.length and count < MOST_SLOTS:
        code, small = peek(reader), following
        reader.at += 1
        following = letter(peek(reader))
        if not small:
            is_stopped = code in "。！？।؟۔" or code in ".!?" and Py_UNICODE_ISSPACE(peek(reader))
            if count and (is_stopped or code in "\n|•"):
                break
            window, is_stopped = c" ", False
            continue
        # A sliding window holds the last four letters in 16 bits each: "cook" and "i" give "ooki".
        # Shifting it left by 32 bits leaves the last two, "ki".
        window = window << 16 | small & 0xFFFF
        if share_of_a_word(small):
            # One letter of the Thai or Lao alphabet says nothing, so their n-grams are longer.
            shortest = 1 + (small < 0xF00)
            for size in range(shortest, shortest + 3):
                reader.slots[count] = digest(absorb(window << 16 * (4 - size), size)) % SLOTS
                count += 1
            reader.words += share_of_a_word(small)
            continue
        word, letters = absorb(word, small), letters + 1
        stem = word if letters <= STEM else stem
        if letters >= 3:
            reader.slots[count] = digest(window) % SLOTS
            count += 1
        if not following or share_of_a_word(following):
            reader.slots[count] = digest(word) % SLOTS
            reader.slots[count + 1] = digest(absorb(before, digest(stem))) % SLOTS
            before, word, letters, count = stem, 0, 0, count + 2
            reader.words += 1
    reader.is_fragment = reader.words < (SHORT_SENTENCE if is_stopped else FULL_SENTENCE)
    return count


def sentence_slots(str text not None):
    """Gives training each sentence's slots, as the bytes of 32-bit numbers."""
    cdef Reader reader
    cdef int count
    start(&reader, text)
    sentences = []
    while count := next_sentence(&reader):
        sentences.append((<char*>reader.slots)[: count * sizeof(uint32_t)])
    return sentences


cpdef double slot_value(int slots, int distinct) noexcept:
    """Evidence adds up only to a sentence's length, so a long text is no notice by a slight lean.

    Nor is a loop or mojibake, whose few slots come again and again.
    """
    return sqrt(min(distinct, <int>MOST_SLOTS)) / slots


cdef inline double evidence(int weight, int slots, int distinct) noexcept:
    return weight * slot_value(slots, distinct) / <int>STEPS


cdef double text_logit(Reader* reader, const int8_t* weights, double bias) noexcept:
    """Fragments whose weights sum to less than 0 are left out, as menus."""
    cdef double plain_words = 0, notice_words = 0, lean
    cdef int count, at, weight, total = 0, slots = 0, distinct = 0
    cdef uint8_t[MARKS] seen
    memset(seen, 0, MARKS)
    cdef bint has_message = False
    while count := next_sentence(reader):
        weight = 0
        for at in range(count):
            weight += weights[reader.slots[at]]
        if weight >= 0 or not reader.is_fragment:
            total, slots = total + weight, slots + count
            for at in range(count):
                distinct += not seen[reader.slots[at] % MARKS]
                seen[reader.slots[at] % MARKS] = True
        lean = evidence(weight, count, count)
        if lean + bias > 0:
            notice_words += reader.words
            has_message |= reader.words >= SHORT_SENTENCE
        elif lean < <int>PLAIN_LEAN:
            plain_words += reader.words / (<int>FRAGMENT_WORDS if reader.is_fragment else 1)
        has_message |= weight >= 0 and not reader.is_fragment
        # A long notice has a few sentences that could stand anywhere.
        if plain_words > <int>PLAIN_WORDS + notice_words / 4:
            return -INFINITY
    # A menu is no notice, whatever it links to.
    return bias + evidence(total, slots, distinct) if has_message else -INFINITY


def notice_logits(list texts not None, const int8_t[::1] weights not None, double bias):
    """A text is a notice if its logit is positive. One that cannot be gets minus infinity."""
    if len(weights) != SLOTS:
        raise ValueError(f"expected {SLOTS} weights, found {len(weights)}")
    logits = np.full(len(texts), -np.inf)
    cdef double[::1] view = logits
    cdef Reader reader
    cdef Py_ssize_t at
    for at in range(len(texts)):
        start(&reader, texts[at] or "")
        if reader.length <= LONGEST_TEXT:
            view[at] = text_logit(&reader, &weights[0], bias)
    return logits
