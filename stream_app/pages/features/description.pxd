from libc.stdint cimport int8_t, int32_t, uint16_t, uint32_t
from libcpp.vector cimport vector

from stream_app.pages.blocks cimport Blocks


cdef enum:
    SIGNALS = 8  # the first fields of `Local`, which are also taken over a block's surroundings
    ROLES = 16  # kinds of element that markup names by convention, such as captions and comments
    LONG_WORD = 1  # the low bit of a word's hash


# What a block is, by itself. Counts and lengths are logarithms.
cdef struct Local:
    float size, link_share, ends_sentence, prose, heading, repeated, word_score, markup_score
    float opening_score, has_label
    float notice_score, common_words, own_markup, worst_markup, worst_markup_share, best_markup
    float letters, links, emphasis_share, images, controls, title_words, covers_title, seen_before
    float capitalised, capitals, numbers, symbols, commas, sentences, lines
    float starts_upper, starts_lower, starts_symbol, ends_colon, ends_ellipsis, ends_question
    float is_title, is_minor_heading, is_item, is_cell, is_paragraph, is_quote, is_code, is_row
    float is_caption, is_hidden, after_blank_line
    float thread_markup, thread_page, listing_page, manual_page
    float is_html, is_markdown, knows_words, loan_words
    float roles[ROLES]


# What the hashed linear models say of a word, and of a name in the markup.
cdef struct WordWeights:
    int8_t content, notice, opening, is_common, is_loan


cdef struct NameWeights:
    int8_t on_path, alone, in_thread
    int8_t thread, listing, manual  # of a page that uses the name
    uint16_t roles


cdef class Description:
    cdef readonly Blocks blocks
    cdef readonly object own, words
    cdef Local* rows
    cdef int32_t* word_counts
    cdef vector[uint32_t] hashes  # of every block's words and symbols
    cdef vector[int32_t] starts  # where each block's hashes start, and the last one's end
    cdef vector[float] element_words
