# distutils: language = c++
"""A page's elements and texts as one flat array.

It follows the rules of HTML that decide which element holds a text: which tags are void, and which
end tags are implied. The standard's full repair of misnested tags takes quadratic time.
"""

from libc.string cimport memset
from libcpp.string cimport string

cimport stream_app.pages.html.tokeniser as tokeniser
cimport stream_app.pages.traits as t
from stream_app.pages.html.pictures cimport style_picture
from stream_app.pages.html.references cimport decode
from stream_app.pages.html.styles cimport style_element
from stream_app.pages.html.tokeniser cimport Token
from stream_app.pages.text cimport NameTable, character_at, hash_of, is_alpha, is_letter, slot_of

from stream_app.pages.html import meanings


cpdef enum:
    MAX_NODES = 2_000_000  # elements, texts and attributes

cdef enum:
    FAMILY_BITS = 9  # Known families have the first slots of so many bits, and others as many again.
    MAX_DEPTH = 512  # as in browsers; a deeper element is empty, and its content follows it
    SHORTEST_PROSE = 50  # bytes
    REVEALABLE = t.HIDDEN | t.POPUP_BODY


cdef struct Tag:
    uint32_t name, family  # hashes; the name is without the prefix of MathML
    int slot, traits, styles  # The slot is the family's in `Stack.innermost`.


cdef struct Open:
    uint32_t family
    int slot, node
    bint has_ended  # Its end tag came inside a block, so it ends with that block.
    # Depths of the innermost open elements of some kinds, so that no tag searches the stack.
    int same_family, block, list, cell, table, scope, foreign


cdef struct Stack:
    int innermost[2 << FAMILY_BITS]
    int depth
    Open open[MAX_DEPTH]


cdef NameTable[Tag] _tags
_slots = {}
for _tag in meanings.TAG_TRAITS | meanings.TAG_STYLES | meanings.ALIASES:
    _name, _family = meanings.ALIASES.get(_tag, _tag), meanings.FAMILIES.get(_tag, _tag)
    _tags.add(hash_of(_tag.encode()), Tag(
        hash_of(_name.encode()), hash_of(_family.encode()), _slots.setdefault(_family, len(_slots)),
        meanings.TAG_TRAITS.get(_name, 0), meanings.TAG_STYLES.get(_name, 0),
    ))


cdef inline Tag _tag_of(uint32_t hash) noexcept nogil:
    cdef Tag tag = _tags.get(hash)
    return tag if tag.name else Tag(hash or 1, hash, 1 << FAMILY_BITS | slot_of(hash, FAMILY_BITS), 0, 0)


cdef class Tree:
    """It is empty until `parse` has run, which `reading` does for many pages at once."""

    def __cinit__(self, bytes source not None):
        self.source, self.text = source, Slice(<char*>source, len(source))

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
        cdef Node* node = &self.nodes.at(index)
        if _nearest(node.parent(), style).styles & style:  # A second mark would split a block.
            return
        node.styles |= style
        while node.to_parent and not node.parent().held_styles & style:
            node = node.parent()
            node.held_styles |= style

    def shows(self, size_t index):
        """Whether an element has text, and nothing hides it or strikes it out."""
        cdef Node* node = &self.nodes.at(index)
        return node.size > 0 and not _nearest(node, t.UNSEEN | t.STRUCK | REVEALABLE).to_parent

    def reveal(self, size_t index):
        """Shows a hidden element, as a script would."""
        cdef Node* node = &self.nodes.at(index)
        while node.to_parent:
            node.styles &= ~REVEALABLE
            node = node.parent()

    cdef int parse(self) except -1 nogil:
        cdef Stack stack
        cdef Token token
        cdef Slice rest = self.text
        cdef int attributes = 0
        memset(&stack, 0, <char*>&stack.open[1] - <char*>&stack)
        self.nodes.reserve(min(rest.size // 40, MAX_NODES) + 2)
        self.names.reserve(min(rest.size // 20, MAX_NODES))
        root = _add_node(self, 0, rest.before(0))
        root.tag, root.traits = hash_of("#document"), t.BLOCK
        while not self.is_too_large:
            tokeniser.read_token(rest, &token)
            if token.kind == tokeniser.TEXT:
                _add_text(self, stack.open[stack.depth].node, rest.before(token.size))
            elif token.kind == tokeniser.START_TAG:
                attributes += token.attribute_count
                token.size += _start(self, &stack, &token, rest)
            elif token.kind == tokeniser.END_TAG:
                _end(self, &stack, &token, rest)
            elif token.kind == tokeniser.END_OF_PAGE:
                break
            rest, self.is_too_large = rest.after(token.size), self.nodes.size() + attributes > MAX_NODES
        _pop_through(self, &stack, 1, False)
        self.nodes[0].count = self.nodes.size()
        _add_node(self, 0, self.text.after(self.text.size)).size = 1
        return 0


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


cdef inline Node* _add_node(Tree tree, int parent, Slice source) except NULL nogil:
    cdef Node node
    memset(&node, 0, sizeof(node))
    node.start, node.length = source.start, source.size
    node.to_parent, node.count = tree.nodes.size() - parent, 1
    tree.nodes.push_back(node)
    return &tree.nodes.back()


cdef inline int _keep_attributes(Tree tree, Node* node, Token* token) except -1 nogil:
    cdef size_t count = token.attribute_count
    if tree.attributes.empty() or tree.attributes.back().size() + count > tree.attributes.back().capacity():
        tree.attributes.resize(tree.attributes.size() + 1)
        tree.attributes.back().reserve(count + min(tree.text.size // 50, 4096))
    cdef vector[Attribute]* store = &tree.attributes.back()
    node.attributes, node.attribute_count = store.data() + store.size(), count
    store.insert(store.end(), &token.attributes[0], &token.attributes[count])
    return 0


cdef inline Node* _add_text(Tree tree, int parent, Slice source) except NULL nogil:
    cdef Node* node = _add_node(tree, parent, source)
    cdef Node* above = node.parent()
    node.size = source.stripped().size
    above.size += node.size
    above.held_traits |= t.LETTERS if node.size and _has_letters(source) else 0
    if node.size >= SHORTEST_PROSE:
        above.prose += node.size
        above.shown_prose += node.size
    return node


cdef inline bint _has_letters(Slice text) noexcept nogil:
    """Those of a character reference do not count."""
    cdef bint in_reference = False
    cdef int at
    for at in range(text.size):
        c = text.start[at]
        if (is_letter(c) and not in_reference) or (c > 0xC2 and is_alpha(character_at(text.start + at))):
            return True
        in_reference = c == c'&' or (in_reference and c > c' ' and c != c';')
    return False


cdef int _start(Tree tree, Stack* stack, Token* token, Slice rest) except -1 nogil:
    """Gives the size of the raw text that follows the tag."""
    cdef Tag tag = _tag_of(token.name)
    if tag.traits & t.BLOCK:
        if stack.open[stack.depth].foreign:
            _pop_through(tree, stack, stack.open[stack.depth].foreign, False)
        _end_open(tree, stack, _tag_of(hash_of("p")), True)
    if tag.traits & t.TABLE_PART:
        if not tag.traits & t.CELL:
            _end_open(tree, stack, _tag_of(hash_of("td")), True)
            _end_open(tree, stack, _tag_of(hash_of("tr")), True)
        _end_open(tree, stack, _tag_of(hash_of("caption")), True)
    if tag.traits & t.ENDS_SIBLING:
        _end_open(tree, stack, tag, True)

    cdef int index = tree.nodes.size()
    cdef Node* node = _add_node(tree, stack.open[stack.depth].node, rest.before(token.size))
    cdef Slice raw
    node.tag, node.traits, node.styles = tag.name, tag.traits, tag.styles
    if tag.name in (hash_of("meta"), hash_of("link"), hash_of("script"), hash_of("title"), hash_of("svg")):
        tree.declarations.push_back(index)
    if token.attribute_count:
        _keep_attributes(tree, node, token)
    # XHTML closes <script/> and <a/>. A browser would read on, and might show nothing more.
    if not token.closes_itself or tag.traits & t.BLOCK:
        if tag.traits & t.RAW:
            raw = rest.after(token.size)
            if not node.is_a("plaintext"):
                raw.size = tokeniser.raw_text_size(raw, Slice(rest.start + 1, token.name_size))
            node = _add_text(tree, index, raw)
            node.traits = 0 if tag.name in (hash_of("title"), hash_of("textarea")) else t.RAW
        elif not tag.traits & t.VOID and stack.depth < MAX_DEPTH - 1:
            return _push(stack, tag, index)
    _finish(tree, index, True)
    return raw.size


cdef int _end(Tree tree, Stack* stack, Token* token, Slice rest) except -1 nogil:
    cdef Tag tag = _tag_of(token.name)
    if not _end_open(tree, stack, tag, False) and tag.traits & (t.BREAK | t.PARAGRAPH):
        # A stray </p> or </br> is an empty element.
        node = _add_node(tree, stack.open[stack.depth].node, rest.before(token.size).after(1))
        node.tag, node.traits = tag.name, tag.traits
        tree.nodes[stack.open[stack.depth].node].held_traits |= tag.traits
    return 0


cdef inline int _push(Stack* stack, Tag tag, int index) noexcept nogil:
    cdef Open entry = stack.open[stack.depth]
    cdef int depth = stack.depth + 1
    cdef int traits = tag.traits | (t.BLOCK | t.LIST | t.TABLE if tag.name == hash_of("template") else 0)
    entry.family, entry.slot, entry.node, entry.has_ended = tag.family, tag.slot, index, False
    entry.same_family = stack.innermost[tag.slot]
    entry.block = depth if traits & t.BLOCK else entry.block
    entry.list = depth if traits & t.LIST else entry.list
    entry.cell = depth if traits & (t.CELL | t.TABLE) else entry.cell
    entry.table = depth if traits & t.TABLE else entry.table
    if traits & t.FOREIGN and not entry.foreign:
        entry.foreign = depth
    if traits & t.SCOPE:
        entry.scope, entry.foreign = depth, 0
    stack.open[depth] = entry
    stack.depth = stack.innermost[tag.slot] = depth
    return 0


cdef inline int _end_open(Tree tree, Stack* stack, Tag tag, bint is_implied) except -1 nogil:
    """Ends the innermost element of the tag's family, and says whether one was within reach."""
    cdef Open* top = &stack.open[stack.depth]
    cdef int depth = stack.innermost[tag.slot], reach = top.cell
    if not depth or stack.open[depth].family != tag.family:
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


cdef int _pop_through(Tree tree, Stack* stack, int depth, bint by_end_tag) except -1 nogil:
    while stack.depth >= depth or stack.open[stack.depth].has_ended:
        entry = &stack.open[stack.depth]
        stack.innermost[entry.slot] = entry.same_family
        _finish(tree, entry.node, by_end_tag and stack.depth == depth or entry.has_ended)
        stack.depth -= 1
    return 0


cdef int _finish(Tree tree, int index, bint is_closed) except -1 nogil:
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
        style_element(node, tree.names)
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
    return 0
