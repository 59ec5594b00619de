"""What characters show in any script: which kinds meet, how long their runs are, and what repeats."""

from cpython.ref cimport PyObject
from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from stream_app.analysis.layout cimport Analysis, Sentence
from stream_app.analysis.segmenter cimport (
    LAST_CODE, Character, CharacterTable, Kind, PyUnicode_READ, Text, Trait, text_at,
)
from stream_app.features.tally cimport rate

from stream_app.features.group import check_fill

cdef extern from "string.h" nogil:
    const char* memmem(const char* text, size_t size, const char* sought, size_t sought_size)
    int __builtin_clzll(uint64_t)

cpdef enum:
    BINS = 9              # of a run's letters: 1, 2 or 3, 4 to 7, and so on
    SLOT_BITS = 11        # A collision forgets a sequence of letters.
    # A loop can be longer than a window, so so many characters are also sought this far around it.
    PROBE = 40
    REACH = 3000
    MOST_COPIES = 8
    CLUSTER = 4           # Latin consonants in a row

cdef enum:
    KINDS = 10            # all but the invisible
    ORDERS = 5

cdef enum:
    # The stretches between any other characters, between marks, between stops, and between breaks.
    WORD, PHRASE, SENTENCE, OPEN_LINE, ENDED_LINE, RUNS

cdef struct Slot:
    uint16_t check, times

cdef struct Tally:
    int64_t pairs[KINDS][KINDS]
    int64_t runs[RUNS][BINS]
    int64_t starts[RUNS]
    int64_t repeated[ORDERS]
    int64_t matches[ORDERS]
    int64_t letters_with[1 << 7]  # by their traits
    int64_t width, letters, misdecoded, script_changes, doubled, clusters, stops, small_openings
    Slot slots[ORDERS][1 << SLOT_BITS]


cdef inline int length_of(int order) noexcept nogil:
    """The lengths of the sequences of letters that are remembered are 1, 2, 4, 8 and 32."""
    return 1 << order + (order == ORDERS - 1)


LENGTHS = [length_of(order) for order in range(ORDERS)]
KIND_NAMES = "letter capital digit space newline stop pause bracket symbol broken".split()
RUN_NAMES = "words phrases sentences open_lines ended_lines".split()
NAMES = [
    *[f"pairs_{first}_{second}" for first in KIND_NAMES for second in KIND_NAMES],
    *[f"in_{run}_of_{1 << size}" for run in RUN_NAMES for size in range(BINS)],
    *[f"letters_{length}_{name}" for length in LENGTHS for name in ("repeated", "coincidence")],
    *[f"letters_{name}" for name in ("cased", "unspaced", "latin_1", "vowels", "consonants")],
    *[f"letters_{name}" for name in ("misdecoded", "changing_script", "in_clusters", "doubled")],
    *["log_width", "small_after_stops", "copies_nearby"],
]


cdef inline void close(Tally* tally, int run, int counted_as) noexcept nogil:
    cdef int64_t width = tally.width - tally.starts[run]
    # The highest bit that is set gives the bin: 5 is 0b101, which goes to bin 2.
    tally.runs[counted_as][min(63 - __builtin_clzll(width | 1), BINS - 1)] += width
    tally.starts[run] = tally.width


cdef inline void remember(Tally* tally, uint64_t* hashes, uint32_t code) noexcept nogil:
    cdef uint64_t golden_ratio = 0x9E3779B97F4A7C15ULL, mixed
    cdef Slot* slot
    cdef int order, times
    cdef uint64_t letter = code * golden_ratio
    for order in range(ORDERS):
        # The shift drops the oldest letter out of the 64 bits. C cannot shift by all 64 at once.
        hashes[order] = (hashes[order] << 64 // length_of(order) - 1 << 1) + letter
        mixed = hashes[order] * golden_ratio
        slot = &tally.slots[order][mixed >> 64 - SLOT_BITS]
        times = slot.times * (slot.check == <uint16_t>(mixed >> 32))
        tally.repeated[order] += times > 0
        tally.matches[order] += times
        slot[0] = Slot(mixed >> 32, times + 1)


cdef void count(const Character* table, Text text, Py_ssize_t at, Py_ssize_t end, Tally* out) noexcept nogil:
    """It reads as if a line break stood before and after the characters."""
    cdef Character each, before = table[c'\n']
    cdef uint64_t hashes[ORDERS]
    cdef uint32_t code, last_letter = 0
    cdef bint stopped = False, follows_lead = False
    cdef int consonants = 0
    memset(hashes, 0, sizeof(hashes))
    for at in range(at, end + 1):
        code = PyUnicode_READ(text.unit, text.units, at) if at < end else c'\n'
        each = table[min(code, <uint32_t>LAST_CODE)]
        out.misdecoded += follows_lead and each.traits & Trait.TRAIL != 0
        follows_lead = each.traits & Trait.LEAD
        if each.kind == Kind.INVISIBLE or (
            Kind.SPACE <= each.kind <= before.kind <= Kind.NEWLINE
        ):
            continue
        out.pairs[before.kind][each.kind] += 1
        consonants = consonants + 1 if each.traits & Trait.CONSONANT else 0
        if each.kind <= Kind.DIGIT:
            # A stop inside a number or an address ends no sentence.
            if stopped and (before.kind != Kind.STOP or code > 127):
                close(out, SENTENCE, SENTENCE)
                out.stops += 1
                out.small_openings += each.kind == Kind.LETTER and each.traits & Trait.CASED != 0
            out.width, stopped = out.width + each.width, False
            if each.kind != Kind.DIGIT:
                remember(out, hashes, code)
                out.letters += 1
                out.doubled, last_letter = out.doubled + (code == last_letter), code
                out.letters_with[each.traits & 127] += 1
                out.clusters += consonants >= CLUSTER
                out.script_changes += before.kind <= Kind.CAPITAL and before.script != each.script
        else:
            close(out, WORD, WORD)
            if each.kind != Kind.SPACE:
                close(out, PHRASE, PHRASE)
            if each.kind == Kind.NEWLINE:
                close(out, OPEN_LINE, ENDED_LINE if stopped else OPEN_LINE)
            stopped |= each.kind == Kind.STOP
        before = each
    close(out, SENTENCE, SENTENCE)


cdef int copies(Text text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """How often the characters in the middle of a range stand near it, themselves included."""
    cdef Py_ssize_t size = min(end - start, <Py_ssize_t>PROBE), middle = (start + end - size) // 2
    cdef const char* at = text.units + text.unit * max(middle - REACH, 0)
    cdef const char* last = text.units + text.unit * min(middle + REACH, text.length)
    cdef int times = 0
    while times < MOST_COPIES:
        at = memmem(at, last - at, text.units + text.unit * middle, text.unit * size)
        if not at:
            break
        at, times = at + text.unit * size, times + 1
    return times


cdef double share(const Tally* tally, int trait) noexcept nogil:
    cdef int64_t letters = 0, traits
    for traits in range(1 << 7):
        letters += tally.letters_with[traits] * (traits & trait != 0)
    return rate(letters, tally.letters)


cdef void write(const Tally* tally, int copies, float* out) noexcept nogil:
    cdef const int64_t* pairs = &tally.pairs[0][0]
    cdef int64_t characters = 0, letters = tally.letters
    cdef int at
    for at in range(KINDS * KINDS):
        characters += pairs[at]
    for at in range(KINDS * KINDS):
        out[at] = rate(pairs[at], characters)
    out += KINDS * KINDS
    for at in range(RUNS * BINS):
        out[at] = rate((&tally.runs[0][0])[at], tally.width)
    out += RUNS * BINS
    for at in range(ORDERS):
        out[2 * at] = rate(tally.repeated[at], letters)
        out[2 * at + 1] = rate(2 * tally.matches[at], letters * (letters - 1))
    out += 2 * ORDERS
    out[0], out[1] = share(tally, Trait.CASED), share(tally, Trait.UNSPACED)
    out[2], out[3] = share(tally, Trait.LATIN_1), share(tally, Trait.VOWEL)
    out[4], out[5] = share(tally, Trait.CONSONANT), rate(tally.misdecoded, letters)
    out[6], out[7] = rate(tally.script_changes, letters), rate(tally.clusters, letters)
    out[8], out[9] = rate(tally.doubled, letters), log2(1 + tally.width)
    out[10], out[11] = rate(tally.small_openings, tally.stops + 1), copies


cdef class CharacterFeatures(CharacterTable):
    names = tuple(NAMES)

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(NAMES))
        cdef tuple texts = analysis.texts
        cdef Sentence first
        cdef Tally tally
        cdef Text text
        cdef Py_ssize_t row, start, end
        with nogil:
            for row in range(ranges.shape[0]):
                first = analysis.sentence[ranges[row, 0]]
                text, start = text_at(<PyObject*>texts, first.document), analysis.token[first.first].start
                end = analysis.token[analysis.sentence[ranges[row, 1] - 1].end - 1].end
                memset(&tally, 0, sizeof(tally))
                count(self.table, text, start, end, &tally)
                write(&tally, copies(text, start, end), &out[row, 0])
