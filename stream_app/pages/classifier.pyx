# distutils: language = c++
"""The block model: which blocks are a page's content."""

from libc.stdint cimport int8_t, uint8_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

cimport stream_app.pages.blocks as b
cimport stream_app.pages.traits as t
from stream_app.pages.blocks cimport Blocks
from stream_app.pages.boilerplate cimport BOILERPLATE, NOTICE, SHOWN, SITE_RULE, cut_long_boilerplate
from stream_app.pages.features.context cimport add_context
from stream_app.pages.features.description cimport Description, Row, check_tables

import re
from collections import namedtuple


cdef extern from "stream_app/pages/network.h" nogil:
    enum:
        MOST_INPUTS, DENSE, STATE, HEAD, ENCODED, RECALLED

    ctypedef struct Network:
        float dense[MOST_INPUTS][DENSE]
        float dense_bias[DENSE]
        float encoder[DENSE][ENCODED]
        float encoder_bias[ENCODED]
        float recurrent[2][STATE][RECALLED]
        float output[HEAD]
        float output_bias[1]

    void run_network(Network* network, vector[float*]& rows, int inputs, float* probabilities) except +


cdef enum:  # in a run of lines that counts as a list
    FEWEST_LINES = 8
    MOST_WORDS_A_LINE = 12  # on average


cdef struct Tuning:  # turns probabilities into choices
    # The threshold falls from the highest as the model grows unsure of a page's likeliest words.
    float highest_threshold, slope, lowest_threshold
    float whole_share  # Plain text with this share of its words in prose or in kept blocks
    float whole_threshold  # gets this threshold, and keeps its prose.
    float whole_prose  # A block is prose if its input of that name is over this.
    float notice_score  # A cut block over this is a notice,
    float notice_words  # if it has more words than this.
    float teaser_words  # Fewer words beside a longer notice may be a paywall's teaser.
    float list_weight  # How far an item follows the mean of its list, from 0 to 1.


cdef struct Group:  # a list or a table
    float weight, total
    bint is_table


SIZES = MOST_INPUTS, DENSE, STATE, HEAD
# A page's `reasons` has a byte for each block, and `words` a count for each block that is shown.
Choice = namedtuple("Choice", "reasons words visible_words has_content is_as_ruled")
_PAYWALL = re.compile(rb"subscri(?:ber|ption)|unlimited|(?:continue|keep) reading|to (?:read|unlock)", re.I)


cdef class BlockModel:
    """Threads can share it. `network` and `tuning` map the fields of those structs to their values."""

    cdef const int8_t[:, ::1] word_weights, name_weights
    cdef Network network
    cdef Tuning tuning

    def __init__(self, word_weights, name_weights, dict network, dict tuning):
        check_tables(word_weights, name_weights)
        self.word_weights, self.name_weights = word_weights, name_weights
        self.network, self.tuning = network, tuning

    def choose(self, Blocks blocks not None, bint cuts_plain_text):
        """Gives a `Choice` for each page. Only one page's inputs exist at a time, so they stay cached."""
        cdef Description page = Description(blocks, self.word_weights, self.name_weights)
        cdef vector[uint8_t] reasons = vector[uint8_t](blocks.blocks.size())
        cdef vector[int] words
        cdef vector[float] probabilities
        cdef size_t number
        cdef int at
        with nogil:
            for number in range(blocks.pages.size()):
                page.read(number)
                for at in range(page.count):
                    words.push_back(page.tallies[at].words)
                # A lone block has nothing to be told apart from, so it stays for later steps to judge.
                if page.count < 2 or (page.form == b.PLAIN and not cuts_plain_text):
                    continue
                page.score()
                add_context(page)
                probabilities.resize(page.count)
                run_network(&self.network, page.judged, sizeof(Row) // sizeof(float), probabilities.data())
                for at in range(page.count - 1, -1, -1):
                    probabilities[at] = probabilities[page.tallies[at].judge]
                _decide(page, probabilities.data(), &self.tuning, &reasons[blocks.pages[number].first_block])
        return [_as_ruled(blocks, each, reasons.data(), words.data()) for each in blocks.pages]


def page_probabilities(dict network, float[:, ::1] rows):
    """Runs the network alone on one page, so that it can be compared with what was trained."""
    cdef Network weights = network
    cdef vector[float*] pointers
    cdef vector[float] probabilities = vector[float](len(rows))
    for at in range(len(rows)):
        pointers.push_back(&rows[at, 0])
    run_network(&weights, pointers, min(rows.shape[1], <int>MOST_INPUTS), probabilities.data())
    return probabilities


cdef int _decide(Description page, float* probabilities, Tuning* tuning, uint8_t* reasons) except -1 nogil:
    cdef double weight, weights = 1e-12, sure = 0, likely_words = 0, all_words = 0
    cdef int at
    for at in range(page.count):
        weight = page.tallies[at].words * probabilities[at] * probabilities[at] * probabilities[at]
        weights, sure = weights + weight, sure + weight * probabilities[at]
    cdef float threshold = tuning.highest_threshold - tuning.slope * (1 - sure / weights)
    threshold = max(threshold, tuning.lowest_threshold)
    _pool_groups(page, probabilities, tuning.list_weight)
    if page.form == b.HTML:
        _pool_lines(page, probabilities, tuning.notice_score)

    # Such a text may never have been a page, so it gets the benefit of the doubt.
    for at in range(page.count if page.form == b.PLAIN else 0):
        if probabilities[at] >= threshold or _is_prose(&page.rows[at], tuning):
            likely_words += page.tallies[at].words
        all_words += page.tallies[at].words
    cdef bint is_notice, is_whole = likely_words > tuning.whole_share * all_words
    threshold = tuning.whole_threshold if is_whole else threshold

    for at in range(page.count):
        if probabilities[at] >= threshold or (is_whole and _is_prose(&page.rows[at], tuning)):
            continue
        is_notice = page.rows[at].local.notice_score > tuning.notice_score
        reasons[at] = NOTICE if is_notice and page.tallies[at].words > tuning.notice_words else BOILERPLATE
    if page.form != b.PLAIN:
        cut_long_boilerplate(page, reasons, tuning.whole_prose)
    for at in range(page.count if _is_walled(page, reasons, tuning) else 0):
        reasons[at] = reasons[at] or BOILERPLATE
    return 0


cdef inline bint _is_prose(Row* row, Tuning* tuning) noexcept nogil:
    return row.local.prose > tuning.whole_prose and row.local.notice_score <= tuning.notice_score


cdef int _pool_groups(Description page, float* probabilities, float list_weight) except -1 nogil:
    """A table stays or goes whole, with its caption. A list's items lean towards one another."""
    cdef unordered_map[int, Group] groups
    cdef vector[int] members
    cdef int at
    cdef float weight, pull
    for at in range(page.count):
        setting = &page.blocks[at].setting
        if setting.group and setting.kind in (b.ROW, b.ITEM, b.CAPTION):
            group = &groups[setting.group]
            weight = 1e-6 if setting.kind == b.CAPTION else page.tallies[at].weight
            group.weight, group.total = group.weight + weight, group.total + weight * probabilities[at]
            group.is_table |= setting.kind == b.ROW
            members.push_back(at)
    for at in members:
        group = &groups[page.blocks[at].setting.group]
        pull = 1 if group.is_table else list_weight * (page.blocks[at].setting.kind == b.ITEM)
        probabilities[at] = pull * (group.total / group.weight) + (1 - pull) * probabilities[at]
    return 0


cdef void _pool_lines(Description page, float* probabilities, float notice_score) noexcept nogil:
    """Many short lines with only `<br>` between them are a list, in which none falls under the mean."""
    cdef int at, end, first = 0, words = 0
    cdef float weight = 0, total = 0
    for end in range(1, page.count + 1):
        weight, words = weight + page.tallies[end - 1].weight, words + page.tallies[end - 1].words
        total += page.tallies[end - 1].weight * probabilities[end - 1]
        if end < page.count and _is_next_line(&page.blocks[end - 1], &page.blocks[end]):
            continue
        if end - first >= FEWEST_LINES and words <= MOST_WORDS_A_LINE * (end - first):
            for at in range(first, end):
                if page.rows[at].local.notice_score <= notice_score:
                    probabilities[at] = max(probabilities[at], total / weight)
        first, weight, total, words = end, 0, 0, 0


cdef inline bint _is_next_line(const b.Block* before, const b.Block* block) noexcept nogil:
    cdef bint is_line = block.gap == b.LINE_GAP and block.setting.kind == b.PARAGRAPH
    return is_line and block.setting.element == before.setting.element


cdef int _is_walled(Description page, const uint8_t* reasons, Tuning* tuning) except -1 nogil:
    """A wall leaves only an article's headings, or a teaser that trails off beside a call to pay."""
    cdef int at, content = 0, notices = 0
    cdef bint has_body = False, trails_off = False
    for at in range(page.count):
        notices += page.tallies[at].words * (reasons[at] == NOTICE)
        if reasons[at] == SHOWN:
            content += page.tallies[at].words
            has_body |= page.blocks[at].setting.kind != b.HEADING
            trails_off |= page.rows[at].local.ends_ellipsis != 0
    if content >= min(tuning.teaser_words, notices):
        return False
    for at in range(page.count if trails_off else 0):
        if reasons[at] == NOTICE:
            with gil:
                if _PAYWALL.search(page.text[page.blocks[at].start : page.blocks[at].end]):
                    return True
    return not has_body


cdef _as_ruled(Blocks blocks, b.Page page, uint8_t* reasons, const int* words):
    """The user's rules overrule the model. A page without content shows all that they leave."""
    cdef int at, styles = 0, visible_words = 0
    cdef bint has_content = page.first_block == page.end_block
    for at in range(page.first_block, page.end_block):
        styles |= blocks.blocks[at].setting.styles
    cdef bint is_as_ruled = styles & t.KEEP != 0
    for at in range(page.first_block, page.end_block):
        styles = blocks.blocks[at].setting.styles
        if styles & t.DROP or is_as_ruled:
            reasons[at] = SHOWN if styles & (t.KEEP | t.DROP) == t.KEEP else SITE_RULE
        has_content, visible_words = has_content or reasons[at] == SHOWN, visible_words + words[at]
    for at in range(page.first_block, page.first_block if has_content else page.end_block):
        reasons[at] = SITE_RULE if reasons[at] == SITE_RULE else SHOWN
    shown = [words[at] for at in range(page.first_block, page.end_block) if reasons[at] == SHOWN]
    return Choice(reasons[page.first_block : page.end_block], shown, visible_words, has_content, is_as_ruled)
