"""The items and quotations that blocks stand in."""

cimport stream_app.pages.blocks as b
cimport stream_app.pages.traits as t
from stream_app.pages.html.node cimport Node
from stream_app.pages.html.rendering cimport List, Reader


cdef enum:
    DEEPEST_CONTAINER = 12
    MOST_BLOCKS_OF_AN_ITEM = 8  # More, under a class, is a post or a card that is laid out as a list.
    LARGEST_NUMBER = 999_999_999  # that Markdown can write


cdef inline void begin_list(Node* node, Reader reader) noexcept nogil:
    if not node.is_a("dl"):
        reader.setting.group = reader.setting.element
    # Editors put a list beside the item that it belongs to.
    if node.parent().traits & t.LIST and reader.items.last_item >= 0:
        reader.setting.container = reader.items.last_item
    # Markdown counts only upwards and in digits, and a wrong number is worse than none.
    cdef bint is_numbered = (
        node.is_a("ol")
        and not node.has("reversed")
        and (not node.attribute("type").size or node.attribute("type").number(0) == 1)
        and not node.attribute("style").contains_any("-alpha -latin -roman")
    )
    reader.items = List(node.attribute("start").number(1) if is_numbered else <int>b.BULLET, -1)


cdef inline int _blocks_beside_lists(Node* item) noexcept nogil:
    """An item may hold a list of any length, and a card or a post hides its lists deeper."""
    cdef Node* child = item + 1
    cdef int blocks = item.blocks
    while child < item.end():
        blocks, child = blocks - (child.blocks if child.traits & t.LIST else 0), child.end()
    return blocks


cdef inline int begin_item(Node* node, Reader reader) except -1 nogil:
    cdef int marker = reader.items.marker
    if marker != b.BULLET:
        marker = node.attribute("value").number(marker)
        reader.items.marker = min(marker + 1, <int>LARGEST_NUMBER)
    cdef bint is_card = node.styles & t.NAMED and _blocks_beside_lists(node) > MOST_BLOCKS_OF_AN_ITEM
    if node.size and not is_card and not node.held_traits & (t.ARTICLE | t.MAIN):
        begin_container(reader, marker)
        reader.items.last_item = reader.setting.container
    return 0


cdef inline int begin_container(Reader reader, int marker) except -1 nogil:
    cdef b.Setting* setting = &reader.setting
    cdef b.Container outer = b.Container(-1, 0, 0, 0, 0)
    if setting.container >= 0 and reader.built.containers[setting.container].depth == DEEPEST_CONTAINER:
        setting.container = reader.built.containers[setting.container].parent
    if setting.container >= 0:
        outer = reader.built.containers[setting.container]
    cdef bint is_item = marker != b.QUOTATION
    reader.built.containers.push_back(
        b.Container(setting.container, outer.depth + 1, outer.level + is_item, marker, setting.group)
    )
    setting.container = reader.built.containers.size() - 1
    setting.kind, setting.level = b.ITEM if is_item else b.QUOTE, outer.level + 1 if is_item else 0
    return 0
