# distutils: language = c++
"""Turns tags and text into blocks, in time linear in the page.

It follows the few rules of HTML that decide which element holds a text: which tags are void, and
which end tags are implied. The standard's full repair of misnested tags takes quadratic time.
"""

from libc.string cimport memset, strcmp, strstr

from stream_app.documents.blocks.characters cimport (
    HASH_SEED,
    Py_UNICODE_ISLOWER,
    Py_UNICODE_ISUPPER,
    character_at,
    hashed,
    is_full_stop,
    last_mark,
    slot_of,
    width_of,
)

from stream_app.documents.blocks.tags import FAMILIES, TRAITS


cdef enum:
    _MAX_BLOCKS = 200_000
    MAX_ELEMENTS = 1_000_000
    MAX_NAMES = 24  # of one element
    MAX_TITLE_BYTES = 1000
    SHORTEST_RUN_ON = 24  # bytes; a shorter line before a small letter is more often a menu's
    INHERITED = 0xFF

MAX_BLOCKS = _MAX_BLOCKS


cdef struct Tag:
    uint32_t hash, family_hash
    int32_t family, traits


cdef Tag _tags[TAG_SLOTS]


cdef inline uint32_t _hash_of(const char* name) noexcept nogil:
    cdef uint32_t hash = HASH_SEED
    while name[0]:
        hash = hashed(hash, <uint8_t>name[0])
        name += 1
    return hash


cdef inline int _slot_of(uint32_t hash) noexcept nogil:
    """A known tag's slot, or a free one."""
    cdef int slot = slot_of(hash, TAG_BITS)
    while _tags[slot].traits and _tags[slot].hash != hash:
        slot = (slot + 1) % TAG_SLOTS
    return slot


cdef inline Tag _tag_of(const char* name) noexcept nogil:
    cdef uint32_t hash = _hash_of(name)
    cdef int slot = _slot_of(hash)
    return _tags[slot] if _tags[slot].traits else Tag(hash, hash, slot, 0)


cdef _fill_tags():
    cdef uint32_t hash, family
    for name in sorted(TRAITS, key=FAMILIES.__contains__):
        hash, family = _hash_of(name.encode()), _hash_of(FAMILIES.get(name, name).encode())
        _tags[_slot_of(hash)] = Tag(hash, family, _slot_of(family), TRAITS[name])


_fill_tags()
cdef Tag _P = _tag_of(b"p")
cdef uint32_t _A = _hash_of(b"a"), _HIDDEN = _hash_of(b"[hidden]")
cdef uint32_t _TAG_MARK = ord("<")


cdef class Blocks:
    """The blocks of some pages, in flat arrays. `reading.read_blocks` makes one."""

    def __len__(self):
        return self.blocks.size()

    @property
    def bounds(self):
        """Page `n` has the blocks from `bounds[n]` to `bounds[n + 1]`."""
        return [0] + [page.end_block for page in self.pages]

    @property
    def loads(self):
        """Each page's share of what one record may hold. A page over 1 was given no blocks."""
        return [page.load for page in self.pages]

    def texts(self):
        cdef const char* text = <const char*>self.text.data()
        return [text[block.start : block.end].decode() for block in self.blocks]

    def as_records(self):
        """Every array, for tests."""
        return {
            "pages": self.pages,
            "blocks": self.blocks,
            "elements": self.elements,
            "names": self.names,
            "titles": bytes(self.titles),
        }

    def joined(self, size_t number, const uint8_t[::1] kept, bint with_offsets):
        """The text of a page's kept blocks, and where each lies in it and in the source.

        `kept` has an entry for each block of every page. Plain text keeps its own spacing.
        """
        if kept.shape[0] != <Py_ssize_t>self.blocks.size():
            raise ValueError("expected one choice for each block")
        cdef Page page = self.pages.at(number)
        cdef const uint8_t* source = <bytes>self.sources[number]
        cdef const uint8_t* text = self.text.data()
        cdef vector[uint8_t] out
        cdef Place here = Place(0, 0), there = Place(0, 0)
        cdef Block* block
        cdef int index, start
        offsets = []
        for index in range(page.first_block, page.end_block):
            if not kept[index]:
                continue
            block = &self.blocks[index]
            if out.empty():
                pass
            elif not kept[index - 1]:
                _extend(out, b"\n\n", 2)
            elif page.form == PLAIN:
                start = self.blocks[index - 1].source_end
                _extend(out, source + start, block.source_start - start)
            elif block.gap == CELL_GAP:
                _extend(out, b"\t", 1)
            else:
                _extend(out, b"\n\n", 1 + (block.gap == PARAGRAPH_GAP))
            start = out.size()
            if page.form == PLAIN:
                _extend(out, source + block.source_start, block.source_end - block.source_start)
            else:
                _extend(out, text + block.start, block.end - block.start)
            if with_offsets:
                offsets.append((
                    _move(&here, out.data(), start),
                    _move(&here, out.data(), out.size()),
                    _move(&there, source, block.source_start),
                    _move(&there, source, block.source_end),
                ))
        return (<const char*>out.data())[: out.size()].decode() if out.size() else "", offsets


cdef struct Place:
    int byte, character


cdef inline int _move(Place* place, const uint8_t* text, int byte) noexcept:
    """Moves forward to a byte, and gives its offset in code points."""
    cdef int at, characters = place.character
    for at in range(place.byte, byte):
        characters += text[at] & 0xC0 != 0x80
    place[0] = Place(max(byte, place.byte), characters)
    return characters


cdef inline int _extend(vector[uint8_t]& out, const uint8_t* text, int size) except -1 nogil:
    out.insert(out.end(), text, text + size)
    return 0


cdef inline int _blank_width(const uint8_t* at) noexcept nogil:
    """The bytes of a space, a control or an invisible character. 0 for any other."""
    if at[0] < 0xC2:
        return at[0] <= c' '
    if character_at(at) in (0xA0, 0xAD, 0x2028, 0x2029, 0x200B, 0x3000, 0xFEFF):
        return width_of(at[0])
    return 0


cdef inline bint _is_letter(char c) noexcept nogil:
    return c'a' <= (c | 32) <= c'z'


cdef class Builder:
    """Takes one page after another: `begin_page`, its tags and text in order, and `end_page`."""

    def __cinit__(self, list sources):
        self.built = Blocks.__new__(Blocks)
        self.built.sources = sources

    cdef int begin_page(self, int form, int wrap_width) except -1 nogil:
        """`wrap_width` is the usual length of a line in hard-wrapped text, and otherwise 0."""
        cdef int blocks = self.built.blocks.size(), elements = self.built.elements.size()
        cdef int titles = self.built.titles.size(), names = self.built.names.size()
        self.page = Page(form, blocks, blocks, elements, elements, titles, titles, False, 0)
        self.wrap_width = wrap_width
        self.built.elements.push_back(Element(-1, names, names))
        self.used_elements = elements + 1
        memset(self.innermost, 0, sizeof(self.innermost))
        self.stack[0] = Open(0, 0, elements, 0, 0, 0, 0, 0, 0, 0)
        self.depth = self.unseen_depth = self.breaks = self.images = self.controls = 0
        self.in_block = self.in_title = self.space = self.after_end_tag = self.new_link = False
        self.gap = PARAGRAPH_GAP
        return 0

    cdef int end_page(self) except -1 nogil:
        self._end_block()
        self._pop_through(1)
        self.page.load = max(
            self.page.load,
            (self.built.blocks.size() - self.page.first_block) / <float>_MAX_BLOCKS,
            2 * self.page.too_large,
        )
        if self.page.too_large:
            self.built.blocks.resize(self.page.first_block)
            self.built.elements.resize(self.page.first_element + 1)
        self.page.end_block = self.built.blocks.size()
        self.page.end_element = self.built.elements.size()
        self.page.title_end = self.built.titles.size()
        self.built.pages.push_back(self.page)
        return 0

    cdef int open(self, const char* name, const char** attributes, bint empty) except -1 nogil:
        """`attributes` is NULL, or names and values in turn up to a NULL name."""
        cdef Tag tag = _tag_of(name)
        cdef int traits = tag.traits
        if self.unseen_depth:
            # As in a browser, a block ends a picture or a list of options that was left open.
            if not traits & BLOCK:
                self.unseen_depth += tag.hash == self.unseen and not empty
                return 0
            self.unseen_depth = 0
        self.images += traits & IMAGE != 0
        self.controls += traits & CONTROL != 0
        self.breaks += traits & BREAK != 0
        if traits & UNSEEN:
            self.unseen, self.unseen_depth = tag.hash, not empty
            self.in_title = (
                traits & PAGE_TITLE and <int>self.built.titles.size() == self.page.title_start
            )
            return 0
        if traits & BLOCK:
            self._end_open(_P.hash, _P.family, _P.traits, False)
        if traits & ENDS_SIBLING:
            self._end_open(tag.family_hash, tag.family, traits, True)
        self._part(traits)
        if traits & VOID or self.depth == MAX_DEPTH - 1 or self.page.too_large:
            return 0

        self.built.names.push_back(hashed(tag.hash, _TAG_MARK))
        # An `a` without a target is an anchor, and is often left open.
        cdef bint is_anchor = tag.hash == _A and self.page.form == HTML
        self._push(tag.family_hash, tag.family, traits)
        while attributes != NULL and attributes[0] != NULL:
            is_anchor = is_anchor and strcmp(attributes[0], b"href") != 0
            self._name(attributes[0], attributes[1] if attributes[1] != NULL else <char*>b"")
            attributes += 2
        if is_anchor:
            self.stack[self.depth].inherited = self.stack[self.depth - 1].inherited
        elif traits & LINK:
            self.new_link = True
        return 0

    cdef int close(self, const char* name) except -1 nogil:
        cdef Tag tag = _tag_of(name)
        if self.unseen_depth:
            if not tag.traits & BLOCK:
                self.unseen_depth -= tag.hash == self.unseen
                return 0
            self.unseen_depth = 0
        self.breaks += tag.traits & BREAK != 0
        self._part(tag.traits)
        self._end_open(tag.family_hash, tag.family, tag.traits, False)
        self.after_end_tag = True
        return 0

    cdef int add_text(self, const uint8_t* text, int size, int start, int end) except -1 nogil:
        """Valid UTF-8, which came from the source's bytes `start` to `end`."""
        if self.unseen_depth:
            if self.in_title and self.built.titles.size() - self.page.title_start < MAX_TITLE_BYTES:
                _extend(self.built.titles, text, size)
            return 0
        cdef int inherited = self.stack[self.depth].inherited
        cdef bint is_code = inherited & CODE
        cdef int at = 0, width, first, last
        while at < size and (width := _blank_width(text + at)):
            at += width
        if is_code and self.in_block and not self.gap:
            at = self.space = 0
        elif at:
            self.space = self.space or at > 2 or text[0] != 0xC2 or text[1] != 0xAD
        if at == size or self.page.too_large:
            return 0
        cdef bint verbatim = end - start == size
        self._join_or_begin(character_at(text + at), start + at if verbatim else start)

        first = self.built.text.size()
        self.built.text.resize(first + size - at)
        cdef uint8_t* begun = self.built.text.data() + first
        cdef uint8_t* out = begun
        cdef bint space = False
        last = at
        while at < size:
            if c' ' < text[at] < 0xC2 or is_code or not (width := _blank_width(text + at)):
                if space:
                    out[0], space = c' ', False
                    out += 1
                out[0] = text[at]
                out += 1
                at += 1
                last = at
            else:
                # A soft hyphen is the one blank that stands inside a word.
                space = space or width != 2 or text[at + 1] != 0xAD
                at += width
        self.built.text.resize(first + (out - begun))
        self.space = space
        self.block.source_end = start + last if verbatim else end
        self.block.element = self.stack[self.shallowest].element
        self.block.traits |= inherited
        self.used_elements = self.built.elements.size()
        if inherited & LINK:
            self.block.link_bytes += out - begun
            self.block.links += self.new_link
        if inherited & EMPHASIS:
            self.block.emphasis_bytes += out - begun
        self.after_end_tag = self.new_link = False
        return 0

    cdef int _push(self, uint32_t hash, int family, int traits) except -1 nogil:
        cdef Open entry = self.stack[self.depth]
        cdef int names = self.built.names.size(), depth = self.depth + 1
        self.built.elements.push_back(Element(entry.element, names - 1, names))
        entry.element = self.built.elements.size() - 1
        self.page.too_large = entry.element - self.page.first_element > MAX_ELEMENTS
        entry.hash, entry.family, entry.traits = hash, family, traits
        entry.inherited |= traits & INHERITED
        entry.same_family = self.innermost[family]
        if traits & BLOCK:
            entry.block = depth
        if traits & LIST:
            entry.list = depth
        if traits & (CELL | TABLE):
            entry.cell = depth
        if traits & TABLE:
            entry.table = depth
        self.stack[depth] = entry
        self.depth = self.innermost[family] = depth
        return 0

    cdef void _pop_through(self, int depth) noexcept nogil:
        cdef Open* entry
        while self.depth >= depth:
            entry = &self.stack[self.depth]
            self.innermost[entry.family] = entry.same_family
            self._part(entry.traits)
            if entry.element >= self.used_elements:  # It held no text.
                while <int>self.built.names.size() > self.built.elements.back().first_name:
                    self.built.names.pop_back()
                self.built.elements.pop_back()
            self.depth -= 1
        self.shallowest = min(self.shallowest, self.depth)

    cdef void _end_open(self, uint32_t hash, int family, int traits, bint sibling) noexcept nogil:
        """Ends the innermost element of a family, unless that lies outside the tag's reach."""
        cdef Open* top = &self.stack[self.depth]
        cdef int depth = self.innermost[family], reach = top.cell
        if traits & TABLE:
            reach = 0
        elif traits & TABLE_PART:
            reach = top.table
        elif traits & ITEM:
            reach = max(top.cell, top.list)
        elif not traits & BLOCK:
            reach = top.block
        elif sibling:
            reach = self.depth - 1
        if depth > reach and self.stack[depth].hash == hash:
            self._pop_through(depth)
        elif traits & LINK:
            top.inherited &= ~LINK

    cdef void _part(self, int traits) noexcept nogil:
        if traits & CELL:
            self.gap = max(self.gap, <int>CELL_GAP)
        elif traits & LINE:
            self.gap = max(self.gap, <int>LINE_GAP)
        elif traits & BLOCK:
            self.gap = PARAGRAPH_GAP

    cdef int _name(self, const char* attribute, const char* value) except -1 nogil:
        """Hashes the words of an attribute that names the newest element, alone and in pairs."""
        cdef Element* element = &self.built.elements.back()
        cdef uint32_t word, before = 0
        cdef int length
        cdef bint ends_word
        if (
            strcmp(attribute, b"hidden") == 0
            or (strcmp(attribute, b"aria-hidden") == 0 and value[0] == c't')
            or (strcmp(attribute, b"style") == 0 and _hides(value))
        ):
            self.built.names.push_back(_HIDDEN)
        elif _is_naming(attribute):
            while value[0] and self.built.names.size() - element.first_name < MAX_NAMES:
                word, length = HASH_SEED, 0
                while _is_letter(value[0]):
                    word, length = hashed(word, value[0] | 32), length + 1
                    ends_word = value[0] >= c'a' and c'A' <= value[1] <= c'Z'
                    value += 1
                    if ends_word:
                        break
                if length > 1:
                    self.built.names.push_back(word)
                    if before:
                        self.built.names.push_back(hashed(hashed(before, c'-'), word))
                    before = word
                elif length == 0:
                    before = before if value[0] in (c'-', c'_') else 0
                    value += 1
        element.end_name = self.built.names.size()
        return 0

    cdef int _join_or_begin(self, uint32_t following, int source_start) except -1 nogil:
        """Settles what stands between the text so far and a character that follows."""
        cdef bint is_code = self.stack[self.depth].inherited & CODE
        if self.in_block and self.breaks and not (self.gap or is_code or self._runs_on(following)):
            self.gap = LINE_GAP if self.breaks == 1 else PARAGRAPH_GAP
        if self.gap:
            self._end_block()
            self.line_start = self.built.text.size()
            self.block = Block(
                self.line_start, 0, source_start, 0, 0, 0, self.gap, 0, 0, 0, self.images,
                self.controls,
            )
            self.in_block, self.shallowest = True, self.depth
            self.images = self.controls = 0
        elif self.breaks:
            self.built.text.push_back(c'\n')
            self.line_start = self.built.text.size()
        elif self.space or (
            # Style sheets keep apart what the markup runs together: <a>Home</a><a>News</a>.
            self.after_end_tag
            and Py_UNICODE_ISUPPER(following)
            and (self.new_link or c'a' <= self.built.text.back() <= c'z')
            and not is_code
        ):
            self.built.text.push_back(c' ')
        self.gap = self.breaks = 0
        return 0

    cdef bint _runs_on(self, uint32_t following) noexcept nogil:
        """Whether a line break falls inside a sentence or a hard-wrapped paragraph."""
        cdef const uint8_t* text = self.built.text.data()
        cdef int length = self.built.text.size() - self.line_start
        cdef uint32_t mark = last_mark(text + self.line_start, text + self.line_start + length)
        cdef bint ended = is_full_stop(mark), single = self.breaks == 1
        if self.wrap_width and 5 * length >= 3 * self.wrap_width:
            return single or not ended
        if ended:
            return False
        if Py_UNICODE_ISLOWER(following):
            return self.wrap_width > 0 or length >= SHORTEST_RUN_ON
        return single and mark == c',' and length >= SHORTEST_RUN_ON

    cdef int _end_block(self) except -1 nogil:
        if self.in_block:
            # Only code keeps the blanks at its end until now.
            while <int>self.built.text.size() > self.block.start and self.built.text.back() <= c' ':
                self.built.text.pop_back()
            self.block.end = self.built.text.size()
            self.built.blocks.push_back(self.block)
            if self.built.blocks.size() - self.page.first_block > _MAX_BLOCKS:
                self.page.too_large = True
        self.in_block = False
        return 0


cdef inline bint _hides(const char* style) noexcept nogil:
    return strstr(style, b"display:none") != NULL or strstr(style, b"display: none") != NULL


cdef inline bint _is_naming(const char* attribute) noexcept nogil:
    return (
        strcmp(attribute, b"class") == 0
        or strcmp(attribute, b"id") == 0
        or strcmp(attribute, b"role") == 0
        or strcmp(attribute, b"itemprop") == 0
        or strcmp(attribute, b"aria-label") == 0
        or strcmp(attribute, b"data-testid") == 0
    )
