# distutils: language = c++
"""The rest of the network's inputs: each block under its ancestors, and on its page."""

from libc.math cimport logf
from libc.stdint cimport uint32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from stream_app.pages.features.description cimport (
    GROUPS, LONG_WORD, SIGNALS, Node, Row, is_short_link, log_count,
)
from stream_app.pages.text cimport hashed, slot_of

from collections import namedtuple

import numpy as np

from stream_app.pages.features.description import ROLE_NAMES


cdef enum:
    TOPIC_BITS = 12
    PATH_BITS = 10
    SHORTEST_STORY = 50  # words between a page's headline and that of another story
    # A block is routine if its scores for its words and its markup add up to less.
    PLAIN_BOILERPLATE = -3
    PLAIN_MENU_ITEM = -1
    SHORTEST_ARTICLE = 4  # in paragraphs, each of which counts as its input `prose`
    MOST_WORDS = 150_000  # A page larger than any in training counts as the largest.


def _names(dict row):
    """Gives the dotted names of a row's numbers, in the order in which they lie in memory."""
    local = [name for name in row["local"] if name != "roles"] + [f"in_{role}" for role in ROLE_NAMES]
    group = [f"means.{name}" for name in local[:SIGNALS]] + [*row["groups"][0]][1:]
    groups = [f"groups.{level + 1}.{name}" for level in range(GROUPS) for name in group]
    return (*local, *groups, *[f"page.{name}" for name in local[:SIGNALS]], *[*row][3:])


cdef Row _blank
NAMES = _names(_blank)
Inputs = namedtuple("Inputs", "rows words is_judged")


def inputs(Description page not None):
    """Gives each block of the batch a row of `NAMES`, its words, and whether the network reads it."""
    cdef float[:, ::1] rows = np.empty((len(page.batch), len(NAMES)), np.float32)
    cdef list words = [], is_judged = []
    cdef int at
    for number in range(page.batch.pages.size()):
        page.read(number)
        if page.count:
            page.score()
            add_context(page)
        for at in range(page.count):
            memcpy(&rows[len(words), 0], &page.rows[at], sizeof(Row))
            words.append(page.tallies[at].words)
            is_judged.append(page.judged[page.tallies[at].judge] == <float*>&page.rows[at])
    return Inputs(np.asarray(rows), np.array(words, np.int32), np.array(is_judged, bool))


cdef int add_context(Description page) except -1 nogil:
    _choose_judged(page)
    _sum_nodes(page)
    _add_ancestors(page)
    _add_positions(page)
    _add_same_path(page)
    return _add_topic(page)


cdef int _choose_judged(Description page) except -1 nogil:
    """Many blocks lie inside a run of routine ones, as in a menu. They go as its first block does.

    On a page without an article, such a run may be the content: an index, or a list of products.
    """
    cdef int index
    cdef float article = 0
    for index in range(page.count):
        row = &page.rows[index].local
        article += row.prose * (row.word_score + row.markup_score > 0)
    cdef bint before = False, here = False, after = _is_routine(page, 0)
    page.judged.clear()
    for index in range(page.count):
        before, here, after = here, after, index + 1 < page.count and _is_routine(page, index + 1)
        if not (before and here and after and article >= SHORTEST_ARTICLE):
            page.judged.push_back(<float*>&page.rows[index])
        page.tallies[index].judge = page.judged.size() - 1
    return 0


cdef inline bint _is_routine(Description page, int index) noexcept nogil:
    row = &page.rows[index].local
    cdef bint is_link = is_short_link(page, index)
    return row.word_score + row.markup_score < (PLAIN_MENU_ITEM if is_link else PLAIN_BOILERPLATE)


cdef void _sum_nodes(Description page) noexcept nogil:
    cdef Node* nodes = page.nodes.data()
    cdef int index, at
    for index in range(page.count - 1, -1, -1):
        node, weight = &nodes[page.tallies[index].node], page.tallies[index].weight
        for at in range(SIGNALS):
            node.means[at] += weight * (<float*>&page.rows[index])[at]
        node.weight, node.blocks, node.first_block = node.weight + weight, node.blocks + 1, index
    for index in range(<int>page.nodes.size() - 1, 0, -1):
        node, above = &nodes[index], &nodes[nodes[index].parent]
        for at in range(SIGNALS):
            above.means[at] += node.means[at]
        if node.blocks:
            above.first_block = min(above.first_block, node.first_block) if above.blocks else node.first_block
        above.weight, above.blocks = above.weight + node.weight, above.blocks + node.blocks
    for index in range(<int>page.nodes.size()):
        node, above = &nodes[index], &nodes[nodes[index].parent]
        for at in range(SIGNALS):
            node.means[at] /= max(node.weight, <float>1)
        node.wider = node.parent if above.blocks > 1 and above.weight >= 1.5 * node.weight else above.wider
        node.signature, element = above.signature, page.batch.elements[page.root + index]
        for at in range(element.first_name, element.end_name):
            node.signature = hashed(node.signature, page.batch.names[at])


cdef void _add_ancestors(Description page) noexcept nogil:
    cdef Node* nodes = page.nodes.data()
    cdef int index, level
    for index in range(page.count):
        node = &nodes[page.tallies[index].node]
        node = node if node.blocks > 1 else &nodes[node.wider]
        for level in range(GROUPS):
            group = &page.rows[index].groups[level]
            memcpy(group.means, node.means, sizeof(node.means))
            group.share, group.blocks = node.weight / nodes[0].weight, log_count(node.blocks - 1)
            group.position = (index - node.first_block) / <float>node.blocks
            node = &nodes[node.wider]
        memcpy(page.rows[index].page, nodes[0].means, sizeof(node.means))


cdef void _add_positions(Description page) noexcept nogil:
    cdef int words = 0, words_before = 0, at_title = 0, index, title = -1, next_story_end = 0, last_prose = -1
    cdef float likeness, best = 0.3
    for index in range(page.count):
        row = &page.rows[index]
        likeness = row.local.covers_title * (1 + row.local.heading) + row.local.is_title
        if likeness > best:
            best, title, at_title = likeness, index, words
        words += page.tallies[index].words
    cdef float page_words = _log_words(words + 1)
    for index in range(page.count):
        row = &page.rows[index]
        row.blocks_before, row.blocks_after = log_count(index), log_count(page.count - index - 1)
        row.page_words = page_words
        row.before_title = _log_words(2 + at_title - words_before) if index < title else 0
        row.after_title = _log_words(2 + words_before - at_title) if 0 <= title < index else 0
        if row.local.is_title and 0 <= title and words_before - at_title > SHORTEST_STORY:
            next_story_end = max(next_story_end, _end_of_story(page, index, max(last_prose, title)))
        row.after_next_title = index < next_story_end
        if row.local.prose > 0 and not row.local.heading:
            last_prose = index
        words_before += page.tallies[index].words


cdef int _end_of_story(Description page, int headline, int earlier) noexcept nogil:
    """A headline in a card, which an earlier block is outside, says nothing of what follows the card."""
    cdef int inner = page.tallies[headline].node, box = inner, outer = inner
    while page.nodes[outer].first_block > earlier:
        box, outer = outer, page.nodes[outer].parent
    box = outer if box == inner else box
    return page.nodes[box].first_block + page.nodes[box].blocks


cdef int _add_same_path(Description page) except -1 nogil:
    """Counts the blocks under the same tags and classes, and their share of the prose."""
    cdef vector[int] counts = vector[int](1 << PATH_BITS)
    cdef vector[float] prose = vector[float](1 << PATH_BITS)
    cdef float total = 0.1
    cdef int index, slot
    for index in range(page.count):
        slot = slot_of(page.nodes[page.tallies[index].node].signature, PATH_BITS)
        counts[slot], prose[slot] = counts[slot] + 1, prose[slot] + page.rows[index].local.prose
        total += page.rows[index].local.prose
    for index in range(page.count):
        row, slot = &page.rows[index], slot_of(page.nodes[page.tallies[index].node].signature, PATH_BITS)
        row.same_path_blocks, row.same_path_prose = log_count(counts[slot] - 1), prose[slot] / total
    return 0


cdef int _add_topic(Description page) except -1 nogil:
    """Measures how far the page's other prose shares a block's long words."""
    cdef const uint32_t* hashes = page.hashes.data()
    cdef vector[float] users = vector[float](1 << TOPIC_BITS)
    cdef vector[int] counted = vector[int](1 << TOPIC_BITS, -1)
    cdef float shared, prose
    cdef int index, at, slot, long_words
    for index in range(page.count):
        prose = page.rows[index].local.prose
        for at in range(page.tallies[index].first_hash, page.tallies[index].end_hash if prose else 0):
            slot = slot_of(hashes[at], TOPIC_BITS)
            users[slot] += prose * ((hashes[at] & LONG_WORD) & (counted[slot] != index))
            counted[slot] = index
    for index in range(page.count):
        shared, long_words, prose = 0, 0, page.rows[index].local.prose
        for at in range(page.tallies[index].first_hash, page.tallies[index].end_hash):
            slot = slot_of(hashes[at], TOPIC_BITS)
            shared += (hashes[at] & LONG_WORD) * min(users[slot] - prose, <float>2)
            long_words += hashes[at] & LONG_WORD
        page.rows[index].topic = shared / (long_words + 1)
    return 0


cdef inline float _log_words(float count) noexcept nogil:
    return logf(min(count, <float>MOST_WORDS))
