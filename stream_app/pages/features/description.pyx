# distutils: language = c++
"""What each block is by itself: its shape, its markup, and what hashed linear models say of it.

Only the word scores belong to a language. They are near 0 for words that the model does not know.
"""

from libc.math cimport logf, sqrtf
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

cimport stream_app.pages.blocks as b
cimport stream_app.pages.text as tx
cimport stream_app.pages.traits as t
from stream_app.pages.blocks cimport Block, Page
from stream_app.pages.text cimport Slice, character_at, hashed, slot_of, width_of

import numpy as np


cdef enum:
    WORD_BITS = 18
    NAME_BITS = 16
    TITLE_BITS = 11
    FIRST_WORDS = 40  # that the word models read
    OPENING_WORDS = 3
    LONGEST_LABEL = 24  # bytes before a colon, as in "Read more:"

cpdef enum:
    STEPS = 16  # of a stored weight, in a unit

cdef enum:
    SPACE, LOWER, UPPER, DIGIT, JOINER, COMMA, STOP, SYMBOL, UNSPACED

cdef float KNOWN_SHARE = 0.1  # of a page's words are among the commonest, if it knows the language

WORD_BUCKETS, NAME_BUCKETS = 1 << WORD_BITS, 1 << NAME_BITS
OPENING_BUCKETS = 2 * OPENING_WORDS
ROLE_NAMES = (
    "caption", "comment", "byline", "teaser", "sharing", "menu", "footer", "sidebar", "dialog",
    "article", "entry", "product", "quote", "form", "lead", "question",
)
cdef Local _blank
OWN_NAMES = (*tuple(<dict>_blank)[: sizeof(Local) // 4 - ROLES], *(f"in_{role}" for role in ROLE_NAMES))

cdef uint8_t _ascii_kinds[128]
_ascii_kinds = [
    SPACE if c <= " " else LOWER if c.islower() else UPPER if c.isupper() else DIGIT if c.isdigit()
    else JOINER if c in "'-\"()" else COMMA if c in ",;" else STOP if c in ".!?" else SYMBOL
    for c in map(chr, range(128))
]


cdef inline int _kind_of(Py_UCS4 c) noexcept nogil:
    """The kind of a character beyond ASCII. Scripts without spaces get a word for every two characters."""
    if tx.is_full_stop(c):
        return STOP
    if c in "\u060c、，":
        return COMMA
    if c in "«»¡¿" or 0x2018 <= c <= 0x201F:
        return JOINER
    if c < 0xC0 or 0x2000 <= c < 0x3040 or 0xE000 <= c < 0xF900 or 0xFE00 <= c < 0xFF21:
        return SYMBOL
    if 0x1F000 <= c < 0x20000 or c == 0xFFFD:
        return SYMBOL
    return UNSPACED if tx.is_unspaced(c) else UPPER if tx.is_upper(c) else LOWER


cdef struct Counts:
    int hashes, words, letters, capitalised, capitals, numbers, symbols, commas, sentences, lines


cdef inline int _kind_at(const uint8_t* at) noexcept nogil:
    return _ascii_kinds[at[0]] if at[0] < 128 else _kind_of(character_at(at))


cdef Counts _scan(const uint8_t* at, const uint8_t* end, uint32_t* hashes) noexcept nogil:
    """Counts, and writes a hash for each word or symbol: at most one for each byte."""
    cdef Counts counts
    cdef uint32_t hash
    cdef int kind, first, length, capitals
    memset(&counts, 0, sizeof(counts))
    while at < end:
        first = kind = _kind_at(at)
        hash, length, capitals = tx.HASH_SEED, 0, 0
        if kind == LOWER or kind == UPPER or kind == DIGIT or kind == UNSPACED:
            while True:
                capitals += kind == UPPER
                length += 1
                if at[0] < 128:
                    hash = hashed(hash, c'0' if kind == DIGIT else at[0] | 32)
                    at += 1
                    while at < end and c'a' <= at[0] <= c'z':  # Most of any word needs no more.
                        hash, length, at = hashed(hash, at[0]), length + 1, at + 1
                else:
                    hash = hashed(hash, character_at(at))
                    at += width_of(at[0])
                if at >= end:
                    break
                kind = _kind_at(at)
                if first == UNSPACED:
                    if length == 2 or kind != UNSPACED:
                        break
                elif not LOWER <= kind <= DIGIT:
                    break
            counts.words += 1
            counts.letters += length
            counts.capitalised += first == UPPER
            counts.capitals += capitals == length and length > 1
            counts.numbers += first == DIGIT
            hashes[counts.hashes] = hash << 1 | (first == UNSPACED or length >= 5)
            counts.hashes += 1
            at += at < end and at[0] == c' '
            continue
        if kind == SYMBOL:
            counts.symbols += 1
            hashes[counts.hashes] = hashed(hash, character_at(at)) << 1
            counts.hashes += 1
        counts.commas += kind == COMMA
        counts.lines += at[0] == c'\n'
        counts.sentences += kind == STOP and (at[0] >= 128 or at + 1 == end or at[1] <= c' ')
        at += width_of(at[0])
    return counts


cdef float _logs[256]
_logs = np.log1p(np.arange(256)).tolist()


cdef inline float _log(int count) noexcept nogil:
    return _logs[count] if count < 256 else logf(1 + count)


cdef inline float _bounded(float score) noexcept nogil:
    return min(max(score, <float>-8), <float>8)


cdef class Description:
    """`own` has a row of `OWN_NAMES` for each block, and `words` the number of its words."""

    def __init__(self, Blocks blocks not None):
        cdef Py_ssize_t count = blocks.blocks.size(), number
        # One spare row, so that a batch without blocks has an address too.
        rows, words = np.zeros((count + 1, len(OWN_NAMES)), "f4"), np.empty(count + 1, "i4")
        cdef float[:, ::1] row_view = rows
        cdef int32_t[::1] word_view = words
        self.blocks, self.own, self.words = blocks, rows[:count], words[:count]
        self.rows, self.word_counts = <Local*>&row_view[0, 0], &word_view[0]
        with nogil:
            self.element_words.resize(blocks.elements.size())
            self.starts.push_back(0)
            self.hashes.reserve(blocks.text.size() // 4)
            for number in range(<Py_ssize_t>blocks.pages.size()):
                _describe_page(self, number)

    def score(self, const int8_t[:, ::1] words, const int8_t[:, ::1] names):
        """Fills the columns that come from the linear models."""
        if words.shape[0] != WORD_BUCKETS or words.shape[1] != sizeof(WordWeights):
            raise ValueError("the weights of words have the wrong shape")
        if names.shape[0] != NAME_BUCKETS or names.shape[1] != sizeof(NameWeights):
            raise ValueError("the weights of names have the wrong shape")
        cdef size_t number
        with nogil:
            for number in range(self.blocks.pages.size()):
                _score_words(self, number, <const WordWeights*>&words[0, 0])
                _score_kind(self, number, <const NameWeights*>&names[0, 0])
                _score_markup(self, number, <const NameWeights*>&names[0, 0])

    def word_buckets(self):
        """For training: every block's buckets, words and pairs in turn, and where each starts."""
        cdef int32_t[::1] buckets = np.empty(2 * self.hashes.size() + 1, "i4")
        cdef int32_t[::1] starts = np.zeros(self.starts.size(), "i4")
        cdef int block
        for block in range(starts.shape[0] - 1):
            starts[block + 1] = starts[block] + _buckets(self, block, &buckets[starts[block]])
        return np.array(buckets[: starts[starts.shape[0] - 1]]), np.asarray(starts)

    def markup(self):
        """For training: each block's element, and each element's parent, say and buckets."""
        cdef Page page
        says = [
            _say(self, index, page.first_element)
            for page in self.blocks.pages
            for index in range(page.first_element, page.end_element)
        ]
        buckets = [
            [slot_of(self.blocks.names[at], NAME_BITS) for at in range(each.first_name, each.end_name)]
            for each in self.blocks.elements
        ]
        parents = [each.parent for each in self.blocks.elements]
        return [block.setting.element for block in self.blocks.blocks], parents, says, buckets


cdef int _describe_page(Description described, int number) except -1 nogil:
    cdef Page page = described.blocks.pages[number]
    cdef const uint8_t* text = <const uint8_t*>described.blocks.text.data()
    cdef const uint8_t* title = <const uint8_t*>described.blocks.titles.data()
    cdef uint8_t in_title[1 << TITLE_BITS]
    cdef vector[uint32_t] hashes, signatures
    cdef uint32_t signature
    cdef int index, at, shared, title_words

    memset(in_title, 0, sizeof(in_title))
    hashes.resize(page.title_end - page.title_start)
    title_words = _scan(title + page.title_start, title + page.title_end, hashes.data()).hashes
    for at in range(title_words):
        in_title[slot_of(hashes[at], TITLE_BITS)] = True

    for index in range(page.first_block, page.end_block):
        block, row = &described.blocks.blocks[index], &described.rows[index]
        if <int>hashes.size() < block.end - block.start:
            hashes.resize(block.end - block.start)
        counts = _scan(text + block.start, text + block.end, hashes.data())
        described.hashes.insert(described.hashes.end(), hashes.data(), hashes.data() + counts.hashes)
        described.starts.push_back(described.hashes.size())
        described.word_counts[index] = counts.words
        described.element_words[block.setting.element] += counts.words + 1
        signature, shared = tx.HASH_SEED, 0
        for at in range(counts.hashes):
            signature = hashed(signature, hashes[at] ^ hashes[at] >> 15)
            shared += in_title[slot_of(hashes[at], TITLE_BITS)]
        signatures.push_back(signature)
        row.title_words = shared / <float>(counts.hashes + 1)
        row.covers_title = row.title_words * min(shared, title_words) / (title_words + 1)
        row.is_html, row.is_markdown = page.form == b.HTML, page.form == b.MARKDOWN
        _describe_block(row, block, counts, text)

    _mark_repeats(described.rows + page.first_block, signatures)
    for index in range(page.end_element - 1, page.first_element, -1):
        described.element_words[described.blocks.elements[index].parent] += described.element_words[index]
    return 0


cdef int _buckets(Description described, int block, int32_t* out) noexcept nogil:
    cdef const uint32_t* hashes = described.hashes.data() + described.starts[block]
    cdef int count = min(described.starts[block + 1] - described.starts[block], <int>FIRST_WORDS), at
    cdef uint32_t before = tx.HASH_SEED
    for at in range(count):
        out[2 * at] = slot_of(hashes[at], WORD_BITS)
        out[2 * at + 1] = slot_of(hashed(before * 31, hashes[at]), WORD_BITS)
        before = hashes[at]
    return 2 * count


cdef void _score_words(Description described, int number, const WordWeights* weights) noexcept nogil:
    cdef Page page = described.blocks.pages[number]
    cdef int32_t buckets[2 * FIRST_WORDS]
    cdef int index, at, count, content, notice, opening, common, loans
    cdef long all_words = 0, all_common = 0
    cdef float scale
    cdef Local* row
    for index in range(page.first_block, page.end_block):
        count = _buckets(described, index, buckets)
        content = notice = opening = common = loans = 0
        for at in range(0, count, 2):
            content += weights[buckets[at]].content + weights[buckets[at + 1]].content
            notice += weights[buckets[at]].notice + weights[buckets[at + 1]].notice
            common += weights[buckets[at]].is_common
            loans += weights[buckets[at]].is_loan
        for at in range(min(count, 2 * OPENING_WORDS)):
            opening += weights[buckets[at]].opening
        row, scale = &described.rows[index], 1 / (STEPS * sqrtf(max(count, 1)))
        row.word_score, row.notice_score = _bounded(content * scale), _bounded(notice * scale)
        row.common_words, row.knows_words = 2 * common / <float>max(count, 1), True
        row.opening_score = _bounded(opening / (STEPS * sqrtf(max(min(count, 2 * OPENING_WORDS), 1))))
        row.loan_words = _log(loans)
        all_words, all_common = all_words + count // 2, all_common + common
    if all_common <= KNOWN_SHARE * all_words:
        for row in described.rows[page.first_block : page.end_block]:
            row.common_words = row.knows_words = 0


cdef float _say(Description described, int element, int root) noexcept nogil:
    """An element that holds the whole page, as one left open does, tells no block apart."""
    cdef float share = described.element_words[element] / max(described.element_words[root], <float>1)
    return 1 - share * share


cdef int _score_markup(Description described, int number, const NameWeights* weights) except -1 nogil:
    cdef Page page = described.blocks.pages[number]
    if page.form != b.HTML:
        return 0
    cdef vector[Path] paths
    cdef int index, at, on_path, alone, in_thread, roles, root = page.first_element
    cdef float say, scale
    paths.resize(page.end_element - root)
    for index in range(root + 1, page.end_element):
        element = described.blocks.elements[index]
        on_path = alone = in_thread = roles = 0
        for at in range(element.first_name, element.end_name):
            weight = weights[slot_of(described.blocks.names[at], NAME_BITS)]
            on_path, alone = on_path + weight.on_path, alone + weight.alone
            in_thread, roles = in_thread + weight.in_thread, roles | weight.roles
        say = _say(described, index, root)
        scale = say / (STEPS * sqrtf(element.end_name - element.first_name))
        path = paths[element.parent - root]
        path.total, path.alone = path.total + on_path * scale, alone * scale
        path.in_thread += in_thread * scale
        path.best = max(path.best, path.alone)
        if path.alone < path.worst:
            path.worst = path.alone
            path.worst_share = described.element_words[index] / described.element_words[root]
        for at in range(ROLES if roles else 0):
            if roles >> at & 1:
                path.roles[at] = say
        paths[index - root] = path
    for index in range(page.first_block, page.end_block):
        row, path = &described.rows[index], paths[described.blocks.blocks[index].setting.element - root]
        row.markup_score, row.thread_markup = _bounded(path.total), _bounded(path.in_thread)
        row.own_markup, row.best_markup, row.worst_markup = path.alone, path.best, path.worst
        row.worst_markup_share = path.worst_share
        memcpy(row.roles, path.roles, sizeof(path.roles))
    return 0


cdef void _score_kind(Description described, int number, const NameWeights* weights) noexcept nogil:
    """Scores the set of names that a page uses, for each kind of page but the article."""
    cdef Page page = described.blocks.pages[number]
    cdef uint8_t is_seen[1 << NAME_BITS]
    cdef int index, bucket, count = 0, thread = 0, listing = 0, manual = 0
    if page.form != b.HTML:
        return
    memset(is_seen, 0, sizeof(is_seen))
    cdef int first = described.blocks.elements[page.first_element].first_name
    for index in range(first, described.blocks.elements[page.end_element - 1].end_name):
        bucket = slot_of(described.blocks.names[index], NAME_BITS)
        if not is_seen[bucket]:
            is_seen[bucket], count = True, count + 1
            thread, listing = thread + weights[bucket].thread, listing + weights[bucket].listing
            manual += weights[bucket].manual
    cdef float scale = 1 / (STEPS * sqrtf(max(count, 1)))
    for index in range(page.first_block, page.end_block):
        described.rows[index].thread_page = _bounded(thread * scale)
        described.rows[index].listing_page = _bounded(listing * scale)
        described.rows[index].manual_page = _bounded(manual * scale)


cdef struct Path:  # the scores of an element and its ancestors
    float total, in_thread, alone, best, worst, worst_share
    float roles[ROLES]


cdef void _describe_block(Local* row, Block* block, Counts counts, const uint8_t* texts) noexcept nogil:
    cdef Slice text = Slice(texts + block.start, block.end - block.start)
    cdef float size = text.size, words = max(counts.words, 1)
    cdef Py_UCS4 mark = tx.last_mark(text)
    cdef int first = _kind_at(text.start)
    row.size, row.letters = _log(counts.words), _log(counts.letters)
    row.links, row.link_share = _log(block.links), min(block.link_bytes / size, <float>1)
    row.emphasis_share = min(block.emphasis_bytes / size, <float>1)
    row.images, row.controls = min(block.images, 2), min(block.controls, 2)
    row.capitalised, row.capitals = counts.capitalised / words, counts.capitals / words
    row.numbers, row.commas = counts.numbers / words, min(counts.commas / words, <float>1)
    row.symbols = min(counts.symbols / words, <float>1)
    row.sentences, row.lines = _log(counts.sentences), _log(min(counts.lines, 20))
    row.starts_upper, row.starts_symbol = first == UPPER, first == SYMBOL or first == JOINER
    row.starts_lower = first == LOWER and tx.is_lower(text.first())
    row.ends_ellipsis = mark == "…" or (size > 2 and text.from_end(1) == text.from_end(2) == c'.')
    row.ends_sentence = tx.is_full_stop(mark) and not row.ends_ellipsis
    row.ends_colon, row.ends_question = mark in ":：", mark in "?？"
    row.has_label = text.before(min(text.size - 1, LONGEST_LABEL)).count(c':') > 0
    row.prose = min(counts.words, 40) / <float>40 * (counts.sentences > 0) * (1 - row.link_share)
    cdef int kind = block.setting.kind, traits = block.setting.traits
    row.heading = kind == b.HEADING
    row.is_title = row.heading * (block.setting.level == 1)
    row.is_minor_heading = row.heading * (block.setting.level > 3)
    row.is_item, row.is_cell = traits & t.ITEM != 0, traits & t.CELL != 0
    row.is_paragraph, row.is_quote = traits & t.PARAGRAPH != 0, traits & t.QUOTE != 0
    row.is_code, row.is_row, row.is_caption = kind == b.CODE, kind == b.ROW, kind == b.CAPTION
    row.is_hidden = block.setting.styles & t.HIDDEN != 0
    row.after_blank_line = block.gap == b.PARAGRAPH_GAP


cdef int _mark_repeats(Local* rows, vector[uint32_t]& signatures) except -1 nogil:
    """A slot keeps only its latest block, so that no page can make a search long."""
    cdef vector[int32_t] latest
    cdef int bits = 6, index, slot
    while 1 << bits < 8 * <int>signatures.size():
        bits += 1
    latest.assign(1 << bits, -1)
    for index in range(<int>signatures.size()):
        slot = slot_of(signatures[index], bits)
        if latest[slot] >= 0 and signatures[latest[slot]] == signatures[index]:
            rows[index].repeated = rows[index].seen_before = rows[latest[slot]].repeated = True
        latest[slot] = index
    return 0
