"""Which hidden elements a reader does get to see. A rule that hides text must spare the content."""

cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport FARTHEST, Node
from stream_app.pages.text cimport Slice


cdef enum:  # in bytes
    SHORTEST_ARTICLE = 200  # of prose
    LONGEST_TOGGLE = 200
    LONGEST_READ_MORE = 24


cdef inline bint holds_article(Node* node, int page_size, int shown_prose) noexcept nogil:
    """Whether a hidden element holds what the page is for, which a script would show."""
    cdef bint shows_article = shown_prose >= SHORTEST_ARTICLE
    if node.styles & t.UNSEEN:
        return node.is_a("template") and not shows_article and node.prose >= 2 * SHORTEST_ARTICLE
    if not shows_article and 2 * node.size > page_size and node.prose >= shown_prose:
        return True
    if node.all_traits() & t.MAIN and 2 * node.prose >= SHORTEST_ARTICLE:
        return 4 * node.prose >= shown_prose
    if node.prose < SHORTEST_ARTICLE or (node.blocks < 2 and shows_article):
        return False
    return node.prose >= (shown_prose if node.all_traits() & t.ARTICLE else 3 * shown_prose // 2)


cdef inline bint is_folded(Node* node, Node* before) noexcept nogil:
    """Whether a click would show a hidden element."""
    cdef bint is_box = node.traits & t.BLOCK or node.blocks
    if node.styles & (t.SCREEN_READER | t.POPUP | t.POPUP_BODY) or node.is_a("noscript"):
        return False
    if node.styles & t.FOLDED:
        return (is_box or node.prose) and not _is_an_offer(node)
    if is_box and node.prose and _says_more(node.next_sibling()):
        return True
    if not is_box or not before or before.size > LONGEST_TOGGLE or before.blocks > 2:
        return False
    if before.all_styles() & t.TOGGLE or (node.prose and (_says_more(before) or _opens(before, node))):
        return True
    if (node.traits | before.traits) & t.PARAGRAPH:
        return False
    if node.parent().styles & t.FOLDED or node.is_a("dd"):
        return True
    if not node.prose or before.styles & t.HIDDEN or _last_text(before).last() != "?":
        return False
    if before.all_styles() & t.FOLDED or before.traits & t.CONTROL:
        return True
    return node.parent().size == node.size + before.size or _is_in_a_series(node, before)


cdef inline bint _is_an_offer(Node* node) noexcept nogil:
    """A paywall's name is also given to what sells the subscription."""
    cdef Slice name = node.attribute("class")
    name = name if name.contains_any("paywall premium") else node.attribute("id")
    return name.contains_any("paywall premium") and name.contains_any(
        "alert banner cta login message msg notice offer overlay promo prompt upsell"
    )


cdef inline bint _opens(Node* button, Node* node) noexcept nogil:
    """Other buttons stand before hidden messages, such as one that a link has been copied."""
    if button.all_traits() & (t.CONTROL | t.LINK) != t.CONTROL | t.LINK or button.styles & t.HIDDEN:
        return False
    if button.all_traits() & t.HEADING or button.all_styles() & t.FOLDED:
        return True
    cdef bint invites = _last_text(button).contains_any("answer details expand reveal show")
    return invites or _is_in_a_series(node, button)


cdef inline bint _is_in_a_series(Node* node, Node* label) noexcept nogil:
    """Whether a like pair of a label and a hidden element stands beside this one."""
    cdef Node* parent = node.parent()
    cdef Node* later = node.next_sibling()
    cdef Node* earlier = label.previous_sibling()
    if parent.size == node.size + label.size:
        return _is_like(parent, parent.next_sibling()) or _is_like(parent, parent.previous_sibling())
    if _is_like(label, later) and _is_like(node, later.next_sibling()):
        return True
    return _is_like(node, earlier) and _is_like(label, earlier.previous_sibling())


cdef inline bint _is_like(Node* one, Node* other) noexcept nogil:
    if not other or one.tag != other.tag or (one.all_traits() ^ other.all_traits()) & t.CONTROL:
        return False
    return not (one.all_styles() ^ other.all_styles()) & t.HIDDEN


cdef inline Slice _last_text(Node* node) noexcept nogil:
    """An element's last text that is more than a sign."""
    cdef int back
    for back in range(1, min(node.count, FARTHEST) + 1):
        inner = node.end() - back
        if not inner.tag and inner.size > 3:
            return inner.source().stripped()
    return Slice()


cdef inline bint _says_more(Node* node) noexcept nogil:
    cdef Slice text = _last_text(node) if node and node.size <= LONGEST_READ_MORE else Slice()
    return text.contains("read more") or text.contains("show more") or text.contains("continue reading")
