from libc.stdint cimport int8_t, uint16_t, uint32_t
from libcpp.vector cimport vector

from stream_app.pages.blocks cimport Block, Blocks


cdef enum:
    SIGNALS = 8  # the first fields of `Local`, which are also taken over a block's surroundings
    ROLES = 16  # kinds of element that markup names by convention, such as captions and comments
    GROUPS = 3  # ancestors, each at least half as large again as the one before
    LARGEST_COUNT = 4000  # A larger one than any in training counts as this.
    LONGEST_MENU_ITEM = 8  # words
    LONG_WORD = 1  # the low bit of a word's hash


# What a block is, by itself. Counts and lengths are logarithms.
cdef struct Local:
    float size, link_share, ends_sentence, prose, heading, repeated, word_score, markup_score
    float opening_score, has_label
    float notice_score, common_words, element_markup, worst_markup, worst_markup_share, best_markup
    float letters, links, emphasis_share, images, controls, title_words, covers_title, seen_before
    float capitalised, capitals, numbers, symbols, commas, sentences, lines
    float starts_upper, starts_lower, starts_symbol, ends_colon, ends_ellipsis, ends_question
    float is_title, is_minor_heading, is_item, is_cell, is_paragraph, is_quote, is_code, is_row
    float is_caption, is_hidden, after_blank_line
    float thread_markup, thread_page, listing_page, manual_page
    float is_html, is_markdown, knows_words, loan_words
    float roles[ROLES]


cdef struct Group:  # the blocks under one ancestor
    float means[SIGNALS]
    float share, blocks, position


cdef struct Row:  # the network's inputs
    Local local
    Group groups[GROUPS]
    float page[SIGNALS]
    float blocks_before, blocks_after, page_words, before_title, after_title, after_next_title
    float same_path_blocks, same_path_prose, topic


cdef struct Tally:  # what else is known of a block
    int words, node, first_hash, end_hash
    float weight  # in a mean over blocks
    uint32_t signature  # a hash of its words
    int judge  # the entry of `Description.judged` that decides for it


cdef struct Path:  # the scores of an element and its ancestors
    float total, in_thread, alone, best, worst, worst_share
    float roles[ROLES]


cdef struct Node:  # an element
    Path path
    uint32_t signature  # a hash of the names on its path
    int parent, wider, first_block, blocks
    float words, weight
    float means[SIGNALS]


# What the hashed linear models say of a word, and of a name in the markup.
cdef struct WordWeights:
    int8_t content, notice, opening, is_common, is_loan


cdef struct NameWeights:
    int8_t on_path, alone, in_thread
    int8_t thread, listing, manual  # of a page that uses the name
    uint16_t roles


cdef float LOGS[LARGEST_COUNT + 1]


cdef inline float log_count(int count) noexcept nogil:
    """Gives log(1 + count)."""
    return LOGS[min(count, <int>LARGEST_COUNT)]


cdef int check_tables(const int8_t[:, ::1] words, const int8_t[:, ::1] names) except -1


cdef class Description:
    cdef Blocks batch
    cdef const int8_t[:, ::1] word_weights, name_weights
    # These describe the page that was read last. Its blocks and nodes count from 0.
    cdef int form, count, root
    cdef const char* text
    cdef Block* blocks
    cdef vector[Row] rows
    cdef vector[float*] judged  # the rows that the network reads
    cdef vector[Tally] tallies
    cdef vector[Node] nodes
    cdef vector[uint32_t] hashes  # of each block's words and symbols

    cdef int read(self, size_t number) except -1 nogil
    cdef void score(self) noexcept nogil


cdef inline bint is_short_link(Description page, int at) noexcept nogil:
    return page.rows[at].local.link_share > <float>0.8 and page.tallies[at].words <= LONGEST_MENU_ITEM
