# distutils: language = c++
"""The network's inputs: each block by itself, under its ancestors, and on its page."""

from libc.math cimport logf, sqrtf
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from stream_app.pages.blocks cimport Block, Element, Page
from stream_app.pages.features.description cimport LONG_WORD, SIGNALS, Description, Local
from stream_app.pages.text cimport hashed, slot_of

import numpy as np

from stream_app.pages.features.description import OWN_NAMES


cdef enum:
    GROUPS = 3  # ancestors, each at least half as large again as the one before
    TOPIC_BITS = 12
    PATH_BITS = 10
    SHORTEST_STORY = 50  # words between a page's headline and that of another story
    # A page larger than any in training counts as the largest.
    MOST_BLOCKS = 4000
    MOST_WORDS = 150_000


cdef struct Group:
    float means[SIGNALS]
    float share, blocks, place


cdef struct Row:
    Local local
    Group groups[GROUPS]
    float page[SIGNALS]
    float blocks_before, blocks_after, page_words, before_title, after_title, after_next_title
    float same_path_blocks, same_path_prose, topic


def _names(path, value):
    """The dotted names of a struct's numbers, in the order in which they lie in memory."""
    if path == ["local"]:
        return OWN_NAMES
    if isinstance(value, float):
        return (".".join(path),)
    keys = value if isinstance(value, dict) else OWN_NAMES if len(value) == SIGNALS else "1234"
    values = value.values() if isinstance(value, dict) else value
    return tuple([name for key, each in zip(keys, values) for name in _names([*path, key], each)])


cdef Row _blank
NAMES = _names([], _blank)


cdef struct Node:  # an element
    float sums[SIGNALS]
    float weight, blocks, size
    int32_t first_block, wider
    uint32_t path


cdef class Context:
    """`rows` has the inputs of `NAMES` for each block."""

    cdef Description described
    cdef readonly object rows
    cdef Row* table
    cdef vector[Node] nodes

    def __init__(self, Description described not None):
        cdef size_t count = described.blocks.blocks.size()
        rows = np.empty((count + 1, len(NAMES)), "f4")
        cdef float[:, ::1] view = rows
        cdef Page page
        cdef int index
        self.described, self.rows, self.table = described, rows[:count], <Row*>&view[0, 0]
        with nogil:
            self.nodes.resize(described.blocks.elements.size())
            for page in described.blocks.pages:
                if page.end_block > page.first_block:
                    for index in range(page.first_block, page.end_block):
                        self.table[index].local = described.rows[index]
                    self._add_ancestors(page)
                    self._add_positions(page)
                    self._add_same_path(page)
                    self._add_topic(page)

    cdef void _add_ancestors(self, Page page) noexcept nogil:
        cdef Element* elements = self.described.blocks.elements.data()
        cdef Block* blocks = self.described.blocks.blocks.data()
        cdef Node* nodes = self.nodes.data()
        cdef Node* node
        cdef int index, at, level, root = page.first_element
        cdef float weight
        for index in range(root, page.end_element):
            nodes[index].first_block = page.end_block
        for index in range(page.end_block - 1, page.first_block - 1, -1):
            node, weight = &nodes[blocks[index].setting.element], self._weight(index)
            for at in range(SIGNALS):
                node.sums[at] += weight * (<float*>&self.table[index].local)[at]
            node.weight, node.blocks, node.first_block = node.weight + weight, node.blocks + 1, index
        for index in range(page.end_element - 1, root, -1):
            node, above = &nodes[index], &nodes[elements[index].parent]
            for at in range(SIGNALS):
                above.sums[at] += node.sums[at]
            above.weight, above.blocks = above.weight + node.weight, above.blocks + node.blocks
            above.first_block = min(above.first_block, node.first_block)

        nodes[root].wider = root
        for index in range(root, page.end_element):
            node = &nodes[index]
            if node.blocks > 1 or index == root:
                node.size = _log_blocks(node.blocks)
                for at in range(SIGNALS):
                    node.sums[at] /= node.weight
            if index > root:
                above = &nodes[elements[index].parent]
                node.wider = above.wider
                if above.blocks > 1 and above.weight >= 1.5 * node.weight:
                    node.wider = elements[index].parent
                node.path = above.path
                for at in range(elements[index].first_name, elements[index].end_name):
                    node.path = hashed(node.path, self.described.blocks.names[at])

        for index in range(page.first_block, page.end_block):
            node = &nodes[blocks[index].setting.element]
            node = node if node.blocks > 1 else &nodes[node.wider]
            for level in range(GROUPS):
                group = &self.table[index].groups[level]
                memcpy(group.means, node.sums, sizeof(node.sums))
                group.share, group.blocks = node.weight / nodes[root].weight, node.size
                group.place = (index - node.first_block) / node.blocks
                node = &nodes[node.wider]
            memcpy(self.table[index].page, nodes[root].sums, sizeof(node.sums))

    cdef void _add_positions(self, Page page) noexcept nogil:
        cdef int32_t* counts = self.described.word_counts
        cdef int words = 0, words_before = 0, at_title = 0, index, title = -1
        cdef float likeness, best = 0.3
        cdef int next_story_end = 0, last_prose = -1
        for index in range(page.first_block, page.end_block):
            row = &self.table[index]
            likeness = row.local.covers_title * (1 + row.local.heading) + row.local.is_title
            if likeness > best:
                best, title, at_title = likeness, index, words
            words += counts[index]
        for index in range(page.first_block, page.end_block):
            row = &self.table[index]
            row.blocks_before = _log_blocks(index - page.first_block + 1)
            row.blocks_after, row.page_words = _log_blocks(page.end_block - index), _log_words(words + 1)
            row.before_title = _log_words(2 + at_title - words_before) if index < title else 0
            row.after_title = _log_words(2 + words_before - at_title) if 0 <= title < index else 0
            if row.local.is_title and 0 <= title and words_before - at_title > SHORTEST_STORY:
                next_story_end = max(next_story_end, self._end_of_story(index, max(last_prose, title)))
            row.after_next_title = index < next_story_end
            if row.local.prose > 0 and not row.local.heading:
                last_prose = index
            words_before += counts[index]

    cdef int _end_of_story(self, int headline, int earlier) noexcept nogil:
        """A headline in a card, which an earlier block is outside, says nothing of what follows the card."""
        cdef Element* elements = self.described.blocks.elements.data()
        cdef int inner = self.described.blocks.blocks[headline].setting.element, box = inner, outer = inner
        while self.nodes[outer].first_block > earlier:
            box, outer = outer, elements[outer].parent
        box = outer if box == inner else box
        return self.nodes[box].first_block + <int>self.nodes[box].blocks

    cdef int _add_same_path(self, Page page) except -1 nogil:
        """The blocks under the same tags and classes: how many, and their share of the prose."""
        cdef Block* blocks = self.described.blocks.blocks.data()
        cdef vector[float] counts = vector[float](1 << PATH_BITS), prose = counts
        cdef float total = 0.1
        cdef int index, slot
        for index in range(page.first_block, page.end_block):
            slot = slot_of(self.nodes[blocks[index].setting.element].path, PATH_BITS)
            counts[slot], prose[slot] = counts[slot] + 1, prose[slot] + self.table[index].local.prose
            total += self.table[index].local.prose
        for index in range(page.first_block, page.end_block):
            slot = slot_of(self.nodes[blocks[index].setting.element].path, PATH_BITS)
            self.table[index].same_path_blocks = _log_blocks(counts[slot])
            self.table[index].same_path_prose = prose[slot] / total
        return 0

    cdef int _add_topic(self, Page page) except -1 nogil:
        """How far the page's other prose shares a block's long words."""
        cdef const uint32_t* hashes = self.described.hashes.data()
        cdef const int32_t* starts = self.described.starts.data()
        cdef vector[float] users = vector[float](1 << TOPIC_BITS)
        cdef vector[int] counted = vector[int](1 << TOPIC_BITS, -1)
        cdef float shared, prose
        cdef int index, at, slot, long_words
        for index in range(page.first_block, page.end_block):
            prose = self.table[index].local.prose
            for at in range(starts[index], starts[index + 1]):
                slot = slot_of(hashes[at], TOPIC_BITS)
                users[slot] += prose * ((hashes[at] & LONG_WORD) & (counted[slot] != index))
                counted[slot] = index
        for index in range(page.first_block, page.end_block):
            shared, long_words, prose = 0, 0, self.table[index].local.prose
            for at in range(starts[index], starts[index + 1]):
                slot = slot_of(hashes[at], TOPIC_BITS)
                shared += (hashes[at] & LONG_WORD) * min(users[slot] - prose, <float>2)
                long_words += hashes[at] & LONG_WORD
            self.table[index].topic = shared / (long_words + 1)
        return 0

    cdef inline float _weight(self, int block) noexcept nogil:
        return sqrtf(self.described.word_counts[block] + 1)


cdef inline float _log_blocks(float count) noexcept nogil:
    return logf(min(count, <float>MOST_BLOCKS))


cdef inline float _log_words(float count) noexcept nogil:
    return logf(min(count, <float>MOST_WORDS))
