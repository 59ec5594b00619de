# distutils: language = c++
"""Cuts consent dialogs, galleries and menus by their markup.

The network takes the bulk of a page for its content, so it may keep one that outweighs the article.
"""

from libc.stdint cimport uint32_t
from libcpp.unordered_map cimport unordered_map
from libcpp.unordered_set cimport unordered_set
from libcpp.vector cimport vector

cimport stream_app.pages.traits as t
from stream_app.pages.features.description cimport is_short_link
from stream_app.pages.html.styles cimport hash_of_name
from stream_app.pages.text cimport NameTable, Slice

from stream_app.pages.html import meanings


cdef enum:  # what an element's names call it
    DIALOG = 1
    GALLERY = 2
    CAPTION = 4
    TITLE = 8
    PRODUCT = 16

cdef enum:
    LONG_GALLERY = 300  # words of captions
    PROSE_BESIDE_GALLERY = 300  # words
    PROSE_AFTER_GALLERY = 50  # of those words; a photo essay has only an introduction
    FEWEST_SLIDE_TITLES = 3  # of an article that is told in slides
    PROSE_BESIDE_MENU = 100  # words; fewer may only introduce an index
    FEWEST_LINKS = 50  # of a menu

cdef float DIALOG_SCORE = 1.5  # The content of one page in 300 has a higher mean notice score.


cdef struct Ancestry:  # of an element
    bint is_known
    int parts  # what it and its ancestors are called
    int gallery  # the outermost that it is in, or 0


cdef struct Kept:  # a block
    int at, prose_words
    Ancestry ancestry


cdef struct Gallery:
    int caption_words, article_words_before
    bint has_headline


cdef NameTable[int] _parts
for _names, _part in (
    (meanings.CONSENT_DIALOGS, DIALOG), (meanings.GALLERIES, GALLERY), (meanings.CAPTIONS, CAPTION),
    (["title"], TITLE), (["product", "products"], PRODUCT),
):
    for _name in _names:
        _parts.add(hash_of_name(_name), _part)


cdef int cut_long_boilerplate(Description page, uint8_t* reasons, float least_prose) except -1 nogil:
    cdef vector[Ancestry] known = vector[Ancestry](page.nodes.size())
    cdef vector[Kept] kept
    cdef int at, words
    for at in range(page.count):
        if reasons[at] == SHOWN:
            words = page.tallies[at].words if page.rows[at].local.prose > least_prose else 0
            kept.push_back(Kept(at, words, _ancestry(page, page.tallies[at].node, known.data())))
    _cut_dialogs(page, kept, reasons)
    _forget_cut(kept, reasons)
    _cut_captions(page, kept, reasons)
    _forget_cut(kept, reasons)
    return _cut_menus(page, kept, reasons)


cdef int _forget_cut(vector[Kept]& kept, const uint8_t* reasons) except -1 nogil:
    cdef int count = 0
    for block in kept:
        kept[count], count = block, count + (reasons[block.at] == SHOWN)
    kept.resize(count)
    return 0


cdef Ancestry _ancestry(Description page, int node, Ancestry* known) noexcept nogil:
    element, ancestry = &page.batch.elements[page.root + node], known + node
    cdef int at
    if node and not ancestry.is_known:
        ancestry[0] = _ancestry(page, page.nodes[node].parent, known)
        ancestry.is_known = True
        for at in range(element.first_name, element.end_name):
            ancestry.parts |= _parts.get(page.batch.names[at])
        if ancestry.parts & GALLERY and not ancestry.gallery:
            ancestry.gallery = node
    return ancestry[0]


cdef void _cut_dialogs(Description page, vector[Kept]& kept, uint8_t* reasons) noexcept nogil:
    """What wraps an article may have a dialog's name too, and so may a manual's section on dialogs."""
    cdef int words_inside = 0, words_outside = 0
    cdef bint has_headline_inside = False, has_headline_outside = False
    cdef double notice_total = 0
    for block in kept:
        row = &page.rows[block.at].local
        if not block.ancestry.parts & DIALOG:
            words_outside += block.prose_words
            has_headline_outside |= row.is_title != 0
        elif row.heading and _text(page, block.at).contains_any("dialog modal"):
            return
        else:
            words_inside += block.prose_words
            has_headline_inside |= row.is_title != 0
            notice_total += <double>block.prose_words * row.notice_score
    if has_headline_inside and not has_headline_outside:
        return
    # With no prose beside it, what reads like a notice may be the site's policy on cookies.
    if words_outside > words_inside or (words_outside and notice_total > DIALOG_SCORE * words_inside):
        for block in kept:
            if block.ancestry.parts & DIALOG:
                reasons[block.at] = NOTICE


cdef inline Slice _text(Description page, int at) noexcept nogil:
    return Slice(page.text + page.blocks[at].start, page.blocks[at].end - page.blocks[at].start)


cdef int _cut_captions(Description page, vector[Kept]& kept, uint8_t* reasons) except -1 nogil:
    """A long gallery that interrupts an article loses its captions, unless its slides have titles."""
    cdef unordered_map[int, Gallery] galleries
    cdef unordered_map[int, unordered_set[uint32_t]] titles
    cdef int article_words = 0
    cdef bint is_story, interrupts
    for block in kept:
        if not block.ancestry.gallery:
            article_words += block.prose_words
            continue
        gallery = &galleries[block.ancestry.gallery]
        gallery.article_words_before = article_words
        gallery.caption_words += page.tallies[block.at].words * _is_caption(page, block)
        gallery.has_headline |= page.rows[block.at].local.is_title != 0
        if _is_slide_title(page, block):
            titles[block.ancestry.gallery].insert(_text(page, block.at).hash())
    if article_words < PROSE_BESIDE_GALLERY:
        return 0
    for block in kept:
        if not _is_caption(page, block):
            continue
        gallery = &galleries[block.ancestry.gallery]
        is_story = gallery.has_headline or titles[block.ancestry.gallery].size() >= FEWEST_SLIDE_TITLES
        interrupts = article_words - gallery.article_words_before >= PROSE_AFTER_GALLERY
        if gallery.caption_words >= LONG_GALLERY and interrupts and not is_story:
            reasons[block.at] = BOILERPLATE
    return 0


cdef inline bint _is_caption(Description page, Kept block) noexcept nogil:
    """A table may have a class such as `caption-top`, and scroll in a slider."""
    if not block.ancestry.gallery or page.rows[block.at].local.is_row:
        return False
    return block.ancestry.parts & (CAPTION | PRODUCT) == CAPTION


cdef inline bint _is_slide_title(Description page, Kept block) noexcept nogil:
    row = &page.rows[block.at].local
    if row.heading or row.emphasis_share > <float>0.9:
        return True
    return block.ancestry.parts & (TITLE | CAPTION) == TITLE


cdef int _cut_menus(Description page, vector[Kept]& kept, uint8_t* reasons) except -1 nogil:
    """A long run of links goes if it stands outside the article, as the filters of a search do."""
    cdef int at, end, first = 0, links = 0, prose_words = 0
    for block in kept:
        prose_words += block.prose_words
    if prose_words < PROSE_BESIDE_MENU:
        return 0
    cdef vector[uint8_t] in_article = vector[uint8_t](page.nodes.size())
    in_article[_article(page, kept)] = True
    for at in range(<int>page.nodes.size()):
        in_article[at] |= in_article[page.nodes[at].parent]
    for end in range(page.count + 1):
        if end < page.count and _is_menu_item(page, end) and not in_article[page.tallies[end].node]:
            links += reasons[end] == SHOWN
            continue
        if links >= FEWEST_LINKS and not _follows_kept_heading(page, first, reasons):
            for at in range(first, end):
                reasons[at] = reasons[at] or BOILERPLATE
        first, links = end + 1, 0
    return 0


cdef int _article(Description page, vector[Kept]& kept) noexcept nogil:
    """Gives the innermost element that holds the grandparents of all the prose and headlines.

    Parents would not do, since a list often has a section of its own.
    """
    cdef int node, first = page.nodes.size(), last = 0
    for block in kept:
        if block.prose_words or page.rows[block.at].local.is_title:
            node = page.nodes[page.nodes[page.tallies[block.at].node].parent].parent
            first, last = min(first, node), max(last, node)
    # Elements are numbered as they open, so an ancestor of the last that is early enough holds all.
    while last > first:
        last = page.nodes[last].parent
    return last


cdef inline bint _follows_kept_heading(Description page, int at, const uint8_t* reasons) noexcept nogil:
    return at > 0 and reasons[at - 1] == SHOWN and page.rows[at - 1].local.heading > 0


cdef inline bint _is_menu_item(Description page, int at) noexcept nogil:
    """Links with pictures are products, and those in a table's rows are data."""
    row = &page.rows[at].local
    if row.images or row.is_row or row.heading or page.blocks[at].setting.traits & t.ARTICLE:
        return False
    return is_short_link(page, at)
