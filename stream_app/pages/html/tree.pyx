# distutils: language = c++
"""A page's elements and texts as one flat array.

It follows the rules of HTML that decide which element holds a text: which tags are void, and which
end tags are implied. The standard's full repair of misnested tags takes quadratic time.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset
from libcpp.string cimport string

cimport stream_app.pages.html.tokeniser as tokeniser
cimport stream_app.pages.traits as t
from stream_app.pages.html.pictures cimport style_picture
from stream_app.pages.html.references cimport decode, is_in_reference
from stream_app.pages.html.styles cimport CLASSES_BITS, ROOM_FOR_NAMES, Classes, style_element
from stream_app.pages.html.tokeniser cimport AttributeList
from stream_app.pages.text cimport (
    Byte, NameTable, character_at, first_bytes, hash_of, is_alpha, is_letter, skip_white, slot_of,
)

from stream_app.pages.html import meanings


cpdef enum:
    MAX_NODES = 2_000_000  # elements, texts and attributes

cdef enum:
    FAMILY_BITS = 9  # Known families have the first slots of so many bits, and others as many again.
    MAX_DEPTH = 512  # as in browsers; a deeper element is empty, and its content follows it
    TOKENS_AT_ONCE = 32  # for which room is made
    SHORTEST_PROSE = 50  # bytes
    REVEALABLE = t.HIDDEN | t.POPUP_BODY


cdef struct Tag:
    uint32_t name, family  # hashes; the name is without the prefix of MathML
    int slot, traits, styles  # The slot is the family's in `Stack.innermost`.
    bint is_declaration  # See `Tree.declarations`.


cdef struct Open:
    uint64_t name  # Its bytes as they were written. A name that does not fit has the size 0.
    uint32_t family
    int node
    short slot, name_size
    short has_ended  # Its end tag came inside a block, so it ends with that block.
    # Depths of the innermost open elements of some kinds, so that no tag searches the stack.
    short same_family, block, list, cell, table, scope, foreign


cdef struct Stack:
    int innermost[2 << FAMILY_BITS]
    Classes recent[1 << CLASSES_BITS]
    int depth
    Open open[MAX_DEPTH]


cdef NameTable[Tag] _tags
_slots = {}
for _tag in meanings.TAG_TRAITS | meanings.TAG_STYLES | meanings.ALIASES:
    _name, _family = meanings.ALIASES.get(_tag, _tag), meanings.FAMILIES.get(_tag, _tag)
    _tags.add(hash_of(_tag.encode()), Tag(
        hash_of(_name.encode()), hash_of(_family.encode()), _slots.setdefault(_family, len(_slots)),
        meanings.TAG_TRAITS.get(_name, 0), meanings.TAG_STYLES.get(_name, 0),
        _name in ("h1", "h2", "h3", "link", "meta", "script", "svg", "title"),
    ))


cdef inline Tag _tag_of(uint32_t hash) noexcept nogil:
    cdef Tag tag = _tags.get(hash)
    return tag if tag.name else Tag(hash or 1, hash, 1 << FAMILY_BITS | slot_of(hash, FAMILY_BITS), 0, 0, 0)


cdef Tag _PARAGRAPH = _tag_of(hash_of("p"))


cdef class Tree:
    """It is empty until it is parsed, which `reading` does just before it walks the tree."""

    def __cinit__(self, bytes source not None):
        self.source, self.text = source, Slice(<char*>source, len(source))

    def parsed(self):
        """The tree itself, with its nodes."""
        if not self.nodes.size():  # Getting the GIL back can take long.
            with nogil:
                self.parse()
        return self

    def elements(self):
        """Each element's number, its parent's number, its tag and its attributes."""
        cdef Node* node
        cdef Attribute attribute
        cdef string value
        cdef int index
        for index in range(1, <int>self.nodes.size()):
            node, attributes = &self.nodes[index], {}
            for attribute in node.attributes[: node.attribute_count]:
                value.clear()
                decode(Slice(node.start + attribute.start, attribute.size), True, value)
                attributes.setdefault(_name_at(node, attribute.name_start, c'='), value.decode())
            if node.tag:
                yield index, index - node.to_parent, _name_at(node, 1, c'>'), attributes

    def mark(self, size_t index, int style):
        """Gives an element `Style.KEEP` or `Style.DROP`."""
        cdef Node* node = _node_at(self, index)
        if _nearest(node.parent(), style).styles & style:  # A second mark would split a block.
            return
        node.styles |= style
        while node.to_parent and not node.parent().held_styles & style:
            node = node.parent()
            node.held_styles |= style

    def shows(self, size_t index):
        """Whether an element has text, and nothing hides it or strikes it out."""
        cdef Node* node = _node_at(self, index)
        return node.size > 0 and not _nearest(node, t.UNSEEN | t.STRUCK | REVEALABLE).to_parent

    def reveal(self, size_t index):
        """Shows a hidden element, as a script would."""
        cdef Node* node = _node_at(self, index)
        while node.to_parent:
            node.styles &= ~REVEALABLE
            node = node.parent()

    cdef int parse(self) except -1 nogil:
        if self.nodes.size():
            return 0
        cdef Stack stack
        cdef Byte* at = self.text.start
        cdef int size = self.text.size
        memset(&stack, 0, <char*>&stack.open[1] - <char*>&stack)
        # These are the sizes of an ordinary page.
        self.nodes.fit(min(size // 40, MAX_NODES) + 4 * TOKENS_AT_ONCE)
        self.attributes.fit(min(size // 50, MAX_NODES) + 2 * TOKENS_AT_ONCE * tokeniser.MAX_ATTRIBUTES)
        root = _add_node(self, 0, Slice(at, 0))
        root.tag, root.traits = hash_of("#document"), t.BLOCK
        while at and not self.is_too_large:
            _make_room(self, stack.depth)
            at = _read_tokens(self, &stack, at)
            self.is_too_large = self.nodes.size() + self.attributes.size() > MAX_NODES
        _pop_through(self, &stack, 1, False)
        self.nodes[0].count = self.nodes.size()
        _add_node(self, 0, self.text.after(self.text.size)).size = 1
        self.attributes.fit(1)  # The next page can use the room that is left.
        self.nodes.fit(1)
        self.names.fit(8)
        _follow_attributes(self)
        return 0


cdef Node* _node_at(Tree tree, size_t index) except NULL:
    if index >= tree.nodes.size():
        raise IndexError(f"the tree has no node {index}")
    return &tree.nodes[index]


cdef Node* _nearest(Node* node, int styles) noexcept:
    """The node or the first of its ancestors that has one of the styles, or else the root."""
    while node.to_parent and not node.styles & styles:
        node = node.parent()
    return node


cdef str _name_at(Node* node, int start, char stop):
    cdef int end = start + 1
    while end < node.length and node.start[end] != stop and not tokeniser.ends_name(node.start[end]):
        end += 1
    return node.start[start:end].lower().decode()


cdef inline Node* _add_node(Tree tree, int parent, Slice source) noexcept nogil:
    cdef Node* node = &tree.nodes[tree.nodes.count]
    memset(node, 0, sizeof(Node))
    node.start, node.length = source.start, source.size
    node.to_parent, node.count = tree.nodes.size() - parent, 1
    tree.nodes.count += 1
    return node


cdef int _make_room(Tree tree, int depth) except -1 nogil:
    """Makes room for some tokens, and for ending the page after them."""
    tree.nodes.make_room(3 * TOKENS_AT_ONCE + 1)  # A text, a tag and its raw text.
    tree.declarations.make_room(TOKENS_AT_ONCE)
    tree.names.make_room((depth + TOKENS_AT_ONCE) * ROOM_FOR_NAMES)
    tree.attributes.make_room(TOKENS_AT_ONCE * tokeniser.MAX_ATTRIBUTES + 1)
    _follow_attributes(tree)
    return 0


cdef void _follow_attributes(Tree tree) noexcept nogil:
    """Nodes point to their attributes, which may have moved. The root points to the first."""
    cdef Attribute* moved = tree.attributes.data()
    cdef Node* node
    for node in tree.nodes.data()[: tree.nodes.size() if moved != tree.nodes[0].attributes else 0]:
        node.attributes, moved = moved, moved + node.attribute_count


cdef inline Byte* _read_tokens(Tree tree, Stack* stack, Byte* at) noexcept nogil:
    """Reads some tags, each with the text before it. Gives where it stopped, or NULL at the end."""
    cdef Byte* end = tree.text.start + tree.text.size
    cdef AttributeList attributes
    cdef uint32_t name
    cdef int _
    for _ in range(TOKENS_AT_ONCE):
        visible = at if at[0] > c' ' else skip_white(at, end)
        start = tokeniser.text_end(visible, end)
        if start > at:
            node = _add_node(tree, stack.open[stack.depth].node, Slice(at, start - at))
            if start > visible:
                _measure_text(node, Slice(visible, start - visible))
        if start == end:
            return NULL
        top = &stack.open[stack.depth]
        if start[1] == c'/' and end - start > 10 and _is_end_tag_of(top, start):
            at = start + top.name_size + 3
            _pop_through(tree, stack, stack.depth, True)
            continue
        at = start + 1 + (start[1] == c'/')
        if not is_letter(at[0]):
            at = start + tokeniser.comment_size(Slice(start, end - start))
            continue
        name_end = tokeniser.read_name(at, end, c'>', &name)
        tag, attributes.items = _tag_of(name), &tree.attributes[tree.attributes.count]
        at = tokeniser.read_attributes(start, name_end, end, &attributes)
        if not at:
            break
        if start[1] == c'/':
            _end(tree, stack, tag, Slice(start, at - start))
        else:
            at += _start(tree, stack, tag, &attributes, Slice(start, at - start), name_end - start - 1)
    return at


cdef inline bint _is_end_tag_of(Open* element, Byte* tag) noexcept nogil:
    """Most end tags are the innermost element's, and spell its name alike."""
    cdef int size = element.name_size
    return size and first_bytes(tag + 2, size) == element.name and tag[size + 2] == c'>'


cdef inline void _measure_text(Node* node, Slice source) noexcept nogil:
    cdef Node* above = node.parent()
    node.size = source.stripped().size
    above.size += node.size
    above.held_traits |= t.LETTERS if node.size and _has_letters(source) else 0
    if node.size >= SHORTEST_PROSE:
        above.prose += node.size
        above.shown_prose += node.size


cdef inline bint _has_letters(Slice text) noexcept nogil:
    """Those of a character reference do not count."""
    cdef bint in_reference = False
    cdef int at
    for at in range(text.size):
        c = text.start[at]
        if (is_letter(c) and not in_reference) or (c > 0xC2 and is_alpha(character_at(text.start + at))):
            return True
        in_reference = is_in_reference(c, in_reference)
    return False


cdef inline int _start(
    Tree tree, Stack* stack, Tag tag, AttributeList* attributes, Slice source, int name_size
) noexcept nogil:
    """Gives the size of the raw text that follows the tag."""
    if tag.traits & t.BLOCK:
        if stack.open[stack.depth].foreign:
            _pop_through(tree, stack, stack.open[stack.depth].foreign, False)
        _end_open(tree, stack, _PARAGRAPH, True)
    if tag.traits & t.TABLE_PART:
        if not tag.traits & t.CELL:
            _end_open(tree, stack, _tag_of(hash_of("td")), True)
            _end_open(tree, stack, _tag_of(hash_of("tr")), True)
        _end_open(tree, stack, _tag_of(hash_of("caption")), True)
    if tag.traits & t.ENDS_SIBLING:
        _end_open(tree, stack, tag, True)

    cdef int index = tree.nodes.size()
    cdef Node* node = _add_node(tree, stack.open[stack.depth].node, source)
    cdef Slice raw
    node.tag, node.traits, node.styles = tag.name, tag.traits, tag.styles
    tree.declarations[tree.declarations.count] = index
    tree.declarations.count += tag.is_declaration
    node.attributes, node.attribute_count = attributes.items, attributes.count
    tree.attributes.count += attributes.count
    # XHTML closes <script/> and <a/>. A browser would read on, and might show nothing more.
    if not attributes.closes_tag or tag.traits & t.BLOCK:
        if tag.traits & t.RAW:
            raw = tree.text.after(source.start + source.size - tree.text.start)
            if not node.is_a("plaintext"):
                raw.size = tokeniser.raw_text_size(raw, Slice(source.start + 1, name_size))
            node = _add_node(tree, index, raw)
            _measure_text(node, raw)
            node.traits = 0 if tag.name in (hash_of("title"), hash_of("textarea")) else t.RAW
        elif not tag.traits & t.VOID and stack.depth < MAX_DEPTH - 1:
            return _push(stack, tag, tree.text.after(source.start + 1 - tree.text.start), name_size, index)
    _finish(tree, stack, index, True)
    return raw.size


cdef void _end(Tree tree, Stack* stack, Tag tag, Slice source) noexcept nogil:
    if not _end_open(tree, stack, tag, False) and tag.traits & (t.BREAK | t.PARAGRAPH):
        # A stray </p> or </br> is an empty element.
        node = _add_node(tree, stack.open[stack.depth].node, source.after(1))
        node.tag, node.traits = tag.name, tag.traits
        tree.nodes[stack.open[stack.depth].node].held_traits |= tag.traits


cdef inline int _push(Stack* stack, Tag tag, Slice rest, int name_size, int index) noexcept nogil:
    cdef int depth = stack.depth + 1, traits = tag.traits
    cdef Open* entry = &stack.open[depth]
    entry[0] = (entry - 1)[0]
    entry.family, entry.slot, entry.node = tag.family, tag.slot, index
    entry.name_size = name_size if name_size <= 8 <= rest.size else 0
    entry.name = first_bytes(rest.start, name_size) if entry.name_size else 0
    entry.has_ended, entry.same_family = False, stack.innermost[tag.slot]
    entry.block = depth if traits & t.BLOCK else entry.block
    if traits & (t.LIST | t.CELL | t.TABLE | t.FOREIGN | t.SCOPE):
        if tag.name == hash_of("template"):
            entry.block, traits = depth, traits | t.LIST | t.TABLE
        entry.list = depth if traits & t.LIST else entry.list
        entry.cell = depth if traits & (t.CELL | t.TABLE) else entry.cell
        entry.table = depth if traits & t.TABLE else entry.table
        if traits & t.FOREIGN and not entry.foreign:
            entry.foreign = depth
        if traits & t.SCOPE:
            entry.scope, entry.foreign = depth, 0
    stack.depth = stack.innermost[tag.slot] = depth
    return 0


cdef inline int _end_open(Tree tree, Stack* stack, Tag tag, bint is_implied) noexcept nogil:
    """Ends the innermost element of the tag's family, and says whether one was within reach."""
    return stack.innermost[tag.slot] and _end_innermost(tree, stack, tag, is_implied)


cdef bint _end_innermost(Tree tree, Stack* stack, Tag tag, bint is_implied) noexcept nogil:
    cdef Open* top = &stack.open[stack.depth]
    cdef int depth = stack.innermost[tag.slot], reach = top.cell
    if stack.open[depth].family != tag.family:
        return False
    if tag.traits & t.TABLE or tag.name == hash_of("template"):
        reach = 0
    elif tag.traits & t.TABLE_PART:
        reach = top.table
    elif tag.traits & t.ITEM:
        reach = max(top.cell, top.list)
    elif tag.traits & t.PARAGRAPH and is_implied:
        reach = max(top.cell, top.scope)
    elif tag.traits & t.HEADING and is_implied:
        reach = stack.depth - 1
    elif not tag.traits & (t.BLOCK | t.SCOPE | t.FOREIGN):
        reach = top.block
        stack.open[depth].has_ended |= top.cell < depth
    if depth > reach:
        _pop_through(tree, stack, depth, not is_implied)
    return depth > reach


cdef inline void _pop_through(Tree tree, Stack* stack, int depth, bint by_end_tag) noexcept nogil:
    while stack.depth >= depth or stack.open[stack.depth].has_ended:
        entry = &stack.open[stack.depth]
        stack.innermost[entry.slot] = entry.same_family
        _finish(tree, stack, entry.node, by_end_tag and stack.depth == depth or entry.has_ended)
        stack.depth -= 1


cdef void _finish(Tree tree, Stack* stack, int index, bint is_closed) noexcept nogil:
    """Works out how an element is shown, and adds what it holds to its parent."""
    cdef Node* node = &tree.nodes[index]
    cdef Node* above = node.parent()
    node.count = tree.nodes.size() - index
    if node.is_a("script") and node.attribute("type").starts_with("math/tex"):
        node.traits, node.styles = node.traits | t.FORMULA_SOURCE, 0
    # Half of a page's elements hold no text, and the look of most of those changes nothing.
    if (
        (node.size and not (node.traits & t.RAW and node.styles & t.UNSEEN))
        or node.traits & (t.CELL | t.ROW | t.IMAGE | t.BREAK | t.CONTROL | t.FORMULA_SOURCE)
        or node.held_traits & t.BREAK
        or node.styles & t.FORMULA
        or node.has("role")
    ):
        style_element(node, tree.names, stack.recent)
    if node.is_a("img"):
        style_picture(node)
    if node.traits & t.FORMULA_SOURCE or node.styles & t.FORMULA:
        node.size = max(node.size, 1)
    if node.is_a("s") and not is_closed:  # Prose about language models names that tag.
        node.styles &= ~t.STRUCK
    if node.is_a("a") and not node.has("href"):
        node.traits &= ~t.LINK
    if node.traits & t.LINK:
        node.prose = node.shown_prose = 0
    if not node.styles & t.UNSEEN:
        above.held_traits |= node.all_traits()
        above.held_styles |= node.all_styles()
        above.size += node.size
        above.prose += node.prose
        above.shown_prose += 0 if node.styles & t.HIDDEN else node.shown_prose
        above.blocks += node.blocks + (node.size > 0 and node.traits & t.BLOCK != 0)
