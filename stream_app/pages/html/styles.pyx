# distutils: language = c++
"""How an element is shown, as far as its attributes tell. Style sheets are not read."""

from libc.string cimport memcmp, memcpy

cimport stream_app.pages.traits as t
from stream_app.pages.html.anchors cimport stands_for_heading
from stream_app.pages.html.node cimport Attribute
from stream_app.pages.text cimport (
    HASH_SEED, Byte, NameTable, Slice, hash_of, hashed, is_digit, is_letter, slot_of,
)

from stream_app.pages.html import meanings


cdef enum:
    MAX_NAMES = 24  # of one element
    OFF_SCREEN = 500  # pixels
    SHORTEST_SECTION = 1000  # bytes of prose, where it is only paragraphs
    UNSEEN_BY_SIGHT = t.HIDDEN | t.SCREEN_READER

cdef enum:  # where a name stands
    AS_CLASS, AS_WORD, AS_ROLE, AS_VARIANT, AS_ATTRIBUTE


cdef inline uint32_t _pair(uint32_t first, uint32_t second) noexcept nogil:
    return hashed(hashed(first, c'-'), second)


cdef uint32_t hash_of_name(str name):
    """The hash that `Tree.names` has for a "word", a "word-pair" or a "<tag"."""
    first, _, second = name.encode().removeprefix(b"<").partition(b"-")
    if name.startswith("<"):
        return hashed(hash_of(first), c'<')
    return _pair(hash_of(first), hash_of(second)) if second else hash_of(first)


cdef NameTable[int] _styles, _role_traits
for _use, _table in enumerate(meanings.NAME_STYLES):
    for _name, _flags in _table.items():
        _styles.add(hashed(hash_of_name(_name) if _use == AS_WORD else hash_of(_name.encode()), _use), _flags)
for _name, _flags in meanings.ROLE_TRAITS.items():
    _role_traits.add(hash_of(_name.encode()), _flags)


cdef inline int _styles_of(uint32_t name, int use) noexcept nogil:
    return _styles.get(hashed(name, use))


cdef void style_element(Node* node, Array[uint32_t]& names, Classes* recent) noexcept nogil:
    """Adds to an element's traits and styles, and lists its names. Its children are finished."""
    cdef Attribute attribute
    cdef Slice value, classes, declarations, heading_id
    cdef uint32_t name
    node.first_name = names.size()
    _add_name(names, hashed(node.tag, c'<'))
    for attribute in node.attributes[: node.attribute_count]:
        name, value = attribute.name, Slice(node.start + attribute.start, attribute.size)
        if name == hash_of("class"):
            classes = value
            node.styles |= _add_classes(names, value, node.first_name, recent)
        elif name == hash_of("style"):
            declarations = value
        elif name == hash_of("role"):
            node.traits |= _role_traits.get(value.stripped().hash())
            node.styles |= _styles_of(value.stripped().hash(), AS_ROLE)
            _add_words(names, value, node.first_name, False)
        elif name == hash_of("id"):
            # React streams each part of a page in a hidden element with such an id.
            node.styles |= t.FOLDED if value.starts_with("S:") or value.equals("more") else 0
            if stands_for_heading(node, value):
                heading_id = value
            else:
                node.styles |= _add_words(names, value, node.first_name, False) & t.FOLDED
        elif name in (hash_of("itemprop"), hash_of("aria-label"), hash_of("data-testid")):
            _add_words(names, value, node.first_name, False)
        elif name == hash_of("hidden") or name == hash_of("popover"):
            node.styles |= t.HIDDEN | (t.FOLDED if value.equals("until-found") else 0)
        elif name == hash_of("aria-hidden") and value.equals("true"):
            node.styles |= t.GUTTER
            _add_name(names, hash_of("[aria-hidden]"))
        elif name == hash_of("data-a-strike") and value.equals("true"):  # Amazon's former price
            node.styles |= t.STRUCK
        elif name == hash_of("open") and node.is_a("dialog"):
            node.styles &= ~t.HIDDEN
        elif name == hash_of("shadowrootmode") and node.is_a("template"):
            node.styles &= ~t.UNSEEN
        else:
            node.styles |= _styles_of(name, AS_ATTRIBUTE)
    if declarations.size:  # They overrule the tag and the classes.
        _declare(node, declarations, classes)
    if node.styles & t.HIDDEN:
        _add_name(names, hash_of("[hidden]"))
    node.model_name_count = names.size() - node.first_name
    # Metadata needs these words, so they do not count against the limit on the others.
    node.styles |= _add_words(names, heading_id, names.size(), False) & t.FOLDED
    node.name_count = names.size() - node.first_name


cdef inline void _add_name(Array[uint32_t]& names, uint32_t name) noexcept nogil:
    names[names.count] = name
    names.count += 1


cdef int _add_classes(Array[uint32_t]& names, Slice value, int first_name, Classes* recent) noexcept nogil:
    """Lists the words of a class attribute, and gives the styles that it means."""
    cdef int count = names.count, styles
    cdef uint32_t middle, tail  # At least four bytes of its tag come before a value.
    memcpy(&middle, value.start + value.size // 2 - 4, 4)
    memcpy(&tail, value.start + value.size - 4, 4)
    cdef Classes* known = recent + slot_of(hashed(hashed(value.size, middle), tail), CLASSES_BITS)
    if known.size == value.size and known.names_before == count - first_name:
        if not memcmp(known.start, value.start, value.size):
            names.append(&names[known.first_name], known.name_count)
            return known.styles
    styles = _add_words(names, value, first_name, True) | (t.NAMED if value.size else 0)
    styles = _on_a_wide_screen(value, styles)
    known[0] = Classes(value.start, value.size, styles, count, names.count - count, count - first_name)
    return styles


cdef int _add_words(Array[uint32_t]& names, Slice value, int first_name, bint are_classes) noexcept nogil:
    """Hashes the words of a value, alone and in pairs, and gives the styles of those and of any classes."""
    cdef Byte* at = value.start
    cdef Byte* end = at + value.size
    cdef uint32_t word, before = 0, whole = HASH_SEED  # The last is the hash of a class.
    cdef int styles = 0, of_classes = 0
    while at < end:
        word, start = HASH_SEED, at
        # A capital after a small letter opens a word. No letter follows a value.
        while c'A' <= at[0] <= c'Z':
            word, whole, at = hashed(word, at[0] | 32), hashed(whole, at[0] | 32), at + 1
        while c'a' <= at[0] <= c'z':
            word, whole, at = hashed(word, at[0]), hashed(whole, at[0]), at + 1
        if at - start > 1:
            styles |= _styles_of(word, AS_WORD) | (_styles_of(_pair(before, word), AS_WORD) if before else 0)
            if names.size() - first_name < MAX_NAMES:
                _add_name(names, word)
                if before:
                    _add_name(names, _pair(before, word))
            before = word
        while at < end and not is_letter(at[0]):
            if at[0] <= c' ':
                of_classes |= _styles_of(whole, AS_CLASS)
            whole = hashed(whole, at[0]) if at[0] > c' ' else HASH_SEED
            before, at = before if at[0] in b"-_" else 0, at + 1
    return styles | of_classes | _styles_of(whole, AS_CLASS) if are_classes else styles


cdef inline int _on_a_wide_screen(Slice value, int styles) noexcept nogil:
    if styles & UNSEEN_BY_SIGHT and (styles & t.SHOWN or _has_wide_variant(value)):
        return styles & ~UNSEEN_BY_SIGHT
    if styles & t.SCREEN_READER or (styles & t.TAKES_ROOM and _waits_for_the_pointer(value)):
        return styles | t.HIDDEN
    return styles


cdef bint _waits_for_the_pointer(Slice classes) noexcept nogil:
    """Tailwind fades a tooltip out with the same class as a section that scrolling fades in."""
    if classes.contains_any("md:opacity-100 lg:opacity-100"):
        return False
    cdef bint waits = classes.contains("pointer-events-none")
    while classes.size and not waits:
        name = classes.take(c' ')
        waits = name.contains_any(":opacity-100 :scale-100") and name.contains_any("hover focus")
    return waits


cdef bint _has_wide_variant(Slice classes) noexcept nogil:
    """Whether a class such as "md:block" shows an element from some width of screen on."""
    cdef int at, start = 0, colon = 0
    for at in range(classes.size + 1):
        if classes[at] > c' ':
            colon = at if classes[at] == c':' else colon
            continue
        if colon > start and _styles_of(classes.before(at).after(colon + 1).hash(), AS_VARIANT):
            variant = classes.before(colon).after(start)
            if not variant.contains_any("[ aria- dark focus group hover max- open peer print"):
                return True
        start = at + 1
    return False


cdef void _declare(Node* node, Slice style, Slice classes) noexcept nogil:
    """Applies a style attribute."""
    cdef int styles = 0, display = 0
    cdef bint is_faded = False, is_animated = False, is_tiny = False, is_clipped = False
    cdef bint is_monospace = False, is_invisible = False, has_animation = False, is_leaf = node.count <= 2
    cdef uint32_t name
    cdef Slice value, colour, background
    while style.size:
        value = style.take(c';')
        name = value.take(c':').stripped().hash()
        value = value.stripped()
        if name == hash_of("display"):
            display = _of_display(value)
            node.styles &= ~t.HIDDEN if value.size and not node.styles & t.SCREEN_READER else -1
        elif name == hash_of("visibility") or name == hash_of("content-visibility"):
            is_invisible |= value.starts_with("hidden") or value.starts_with("collapse")
        elif name == hash_of("opacity"):
            is_faded |= _is_zero(value) and not _is_a_section(node)
        elif name == hash_of("color"):
            is_faded |= value.starts_with("transparent") and is_leaf
            colour = value
        elif name == hash_of("background") or name == hash_of("background-color"):
            background = value
        elif name == hash_of("animation") or name == hash_of("animation-name"):
            is_animated, has_animation = True, has_animation or not value.starts_with("none")
        elif name in (
            hash_of("transform"), hash_of("transition"), hash_of("will-change"),
            hash_of("background-clip"), hash_of("-webkit-background-clip"),
        ):
            is_animated = True
            styles |= t.HIDDEN if value.equals("scale(0)") and is_leaf else 0
        elif name == hash_of("font") and not _is_zero(value):
            styles |= t.SHOWN
        elif name == hash_of("font-size"):
            if not (_is_zero(value) or value.starts_with("1px")):
                styles |= t.SHOWN
            elif not node.held_styles & (t.SHOWN | t.NAMED) and not node.held_traits & (t.ITEM | t.IMAGE):
                styles |= t.HIDDEN  # Around boxes with a size of their own, it only closes the gaps.
        elif name in (hash_of("height"), hash_of("max-height"), hash_of("width"), hash_of("max-width")):
            is_tiny |= _is_zero(value) or value.starts_with("1px")
        elif name == hash_of("overflow") or name == hash_of("overflow-y"):
            is_clipped = value.starts_with("hidden")
        elif name == hash_of("clip") or name == hash_of("clip-path"):
            styles |= UNSEEN_BY_SIGHT if _clips_all(value) else 0
        elif name in (hash_of("left"), hash_of("right"), hash_of("top"), hash_of("text-indent")):
            if _is_off_screen(value):
                styles |= UNSEEN_BY_SIGHT
            elif name == hash_of("top") and value.starts_with("-") and _may_be_index(node):
                styles |= t.RAISED
        elif name == hash_of("text-decoration") or name == hash_of("text-decoration-line"):
            node.styles &= ~t.STRUCK
            styles |= t.STRUCK if value.contains("line-through") else 0
        elif name == hash_of("vertical-align") or name == hash_of("font-variant-position"):
            styles |= t.LOWERED if value.starts_with("sub") else 0
            if value.starts_with("super") or (value.contains("top") and _may_be_index(node)):
                styles |= t.RAISED
        elif name in (
            hash_of("margin-left"), hash_of("margin-right"), hash_of("padding-left"),
            hash_of("padding-right"), hash_of("margin-inline-start"), hash_of("margin-inline-end"),
        ):
            styles |= UNSEEN_BY_SIGHT if _is_off_screen(value) and node.blocks < 2 else 0
            styles |= t.APART if _has_amount(value) else 0
        elif name == hash_of("margin") or name == hash_of("padding"):
            top = value.take(c' ')  # The right side's length comes second, unless one is for all.
            styles |= t.APART if _has_amount(value.stripped() if value.size else top) else 0
        elif name == hash_of("float"):
            styles |= 0 if value.starts_with("none") else t.APART | t.DROP_CAP
        elif name == hash_of("position"):
            styles |= t.APART if value.starts_with("absolute") else 0
        elif name == hash_of("font-family"):
            is_monospace = value.contains("monospace")
        elif name == hash_of("white-space"):
            styles |= t.KEEPS_LINES if value.starts_with("pre") else 0
        elif name == hash_of("user-select") or name == hash_of("-webkit-user-select"):
            styles |= t.GUTTER if value.starts_with("none") else 0
    is_faded |= is_leaf and colour.hash() == background.hash() and colour.contains_any("# rgb( white")
    if is_monospace and styles & t.KEEPS_LINES and node.traits & t.BLOCK:  # as editors copy code
        styles |= t.CODE_BOX
    # Many sites fade each paragraph in as it scrolls into view.
    if (is_faded or is_invisible) and not display & t.HIDDEN:
        if not (has_animation or (is_faded and is_animated) or classes.contains_any("fade-in fadein reveal")):
            styles |= t.HIDDEN | t.TAKES_ROOM
    node.styles |= styles | display | (t.HIDDEN if is_tiny and is_clipped else 0)


cdef inline bint _is_a_section(Node* node) noexcept nogil:
    """Scripts fade these in, with nothing in the markup to say so."""
    cdef bint has_parts = node.held_traits & (t.HEADING | t.LIST | t.IMAGE)
    return node.blocks > 1 and (has_parts or node.prose >= SHORTEST_SECTION)


cdef inline bint _may_be_index(Node* node) noexcept nogil:
    """Words and boxes are also moved up, to line them up with a picture."""
    return 0 < node.size <= 3 and not (node.held_traits & t.LETTERS or node.traits & t.BLOCK)


cdef int _of_display(Slice value) noexcept nogil:
    if value.starts_with("none"):
        return t.HIDDEN
    cdef int children = t.FLEX if value.contains_any("flex grid") else 0
    if value.starts_with("inline-") or value.starts_with("table-cell"):
        return t.APART | children
    return t.NEW_LINE | children if children or value.contains_any("block table list-item flow-root") else 0


cdef bint _has_amount(Slice value) noexcept nogil:
    """Whether the number that the value starts with has a digit other than 0."""
    while value[0] in b"0.":
        value = value.after(1)
    return is_digit(value[0])


cdef inline bint _is_zero(Slice value) noexcept nogil:
    return value[0] == c'0' and not _has_amount(value)


cdef inline bint _is_off_screen(Slice value) noexcept nogil:
    cdef int distance = value.after(1).number(0) if value[0] == c'-' else 0
    return distance >= OFF_SCREEN or (10 * distance >= OFF_SCREEN and value.contains_any("em vh vw"))


cdef inline bint _clips_all(Slice value) noexcept nogil:
    if value.starts_with("rect("):
        return not value.contains_any("2 3 4 5 6 7 8 9")
    return value.starts_with("inset(50%") or value.starts_with("inset(100%")
