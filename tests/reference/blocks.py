"""Tags and text to blocks, with a stack that is searched and strings that are joined.

It takes the page as tokens, so it leaves tokenising to libxml2 and offsets to another test.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from stream_app.documents.blocks.tags import FAMILIES, TRAITS, Trait

NO_GAP, CELL_GAP, LINE_GAP, PARAGRAPH_GAP = range(4)
FULL_STOPS = ".!?…։؟۔।።。！．？"
CLOSERS = "\"')] «»’“”」』）"
BLANKS = "".join(map(chr, range(33))) + "\xa0\xad\u2028\u2029\u200b\u3000\ufeff"
INHERITED = 0xFF
DEEPEST = 255
SHORTEST_RUN_ON = 24


@dataclass(eq=False)
class Element:
    tag: str
    parent: "Element | None"
    inherited: int = 0

    @property
    def traits(self):
        return TRAITS.get(self.tag, 0)

    def path(self):
        return [*self.parent.path(), self] if self.parent else [self]


@dataclass
class Block:
    gap: int
    images: int
    controls: int
    text: str = ""
    traits: int = 0
    links: int = 0
    link_bytes: int = 0
    emphasis_bytes: int = 0
    holders: list = field(default_factory=list)  # the elements that hold all of it


def last_mark(text):
    tail = text[-4:]
    return tail.rstrip(CLOSERS)[-1:] or (tail[0] if len(tail) == 4 else "")


def ends_sentence(text):
    return last_mark(text) in set(FULL_STOPS)


def size(text):
    return len(text.encode())


def wrap_width(text):
    lines = [line.strip(BLANKS[:33]) for line in text.split("\n")]
    lines = [line for line in lines if line]
    wrapped = [
        size(line)
        for line, after in pairwise(lines)
        if size(line) <= 200 and not ends_sentence(line)
        if after[0].islower()
        or (size(after) >= 50 and 8 * abs(size(after) - size(line)) <= size(after))
    ]
    return sum(wrapped) // len(wrapped) if 3 * sum(wrapped) > sum(map(size, lines)) else 0


def of_text(text):
    builder = Builder(wrap_width(text))
    for line in text.split("\n"):
        builder.text(line)
        builder.breaks += 1
    return builder.finish()


def of_tokens(tokens):
    """A token is ("open", tag, has a target), ("close", tag) or ("text", text)."""
    builder = Builder(0)
    for action, *arguments in tokens:
        getattr(builder, action)(*arguments)
    return builder.finish()


class Builder:
    def __init__(self, width):
        self.width, self.stack, self.blocks = width, [Element("", None)], []
        self.gap, self.breaks, self.images, self.controls = PARAGRAPH_GAP, 0, 0, 0
        self.line, self.unseen = "", []
        self.space = self.after_end_tag = self.new_link = False

    def finish(self):
        for block in self.blocks:
            block.text = block.text.rstrip(BLANKS[:33])
        return self.blocks

    def open(self, tag, has_target):
        traits = TRAITS.get(tag, 0)
        if self.unseen and not traits & Trait.BLOCK:
            self.unseen += [tag] * (tag == self.unseen[0])
            return
        self.images += bool(traits & Trait.IMAGE)
        self.controls += bool(traits & Trait.CONTROL)
        self.breaks += bool(traits & Trait.BREAK)
        self.unseen = [tag] if traits & Trait.UNSEEN else []
        if self.unseen:
            return
        if traits & Trait.BLOCK:
            self.end("p")
        if traits & Trait.ENDS_SIBLING:
            self.end(tag, by_sibling=True)
        self.part(traits)
        if not traits & Trait.VOID and len(self.stack) <= DEEPEST:
            own = 0 if tag == "a" and not has_target else traits & INHERITED
            self.stack.append(Element(tag, self.stack[-1], self.stack[-1].inherited | own))
            self.new_link |= bool(own & Trait.LINK)

    def close(self, tag):
        traits = TRAITS.get(tag, 0)
        if self.unseen and not traits & Trait.BLOCK:
            self.unseen = self.unseen[tag == self.unseen[0] :]
            return
        self.unseen = []
        self.breaks += bool(traits & Trait.BREAK)
        self.part(traits)
        self.end(tag)
        self.after_end_tag = True

    def end(self, tag, by_sibling=False):
        traits, walls = TRAITS.get(tag, 0), Trait.CELL | Trait.TABLE
        if traits & Trait.TABLE:
            walls = 0
        elif traits & Trait.TABLE_PART:
            walls = Trait.TABLE
        elif traits & Trait.ITEM:
            walls |= Trait.LIST
        elif not traits & Trait.BLOCK:
            walls = Trait.BLOCK
        elif by_sibling:
            walls = None
        for depth, element in reversed(list(enumerate(self.stack))):
            if FAMILIES.get(element.tag, element.tag) == FAMILIES.get(tag, tag):
                while len(self.stack) > depth:
                    self.part(self.stack.pop().traits)
                return
            if walls is None or element.traits & walls:
                break
        if traits & Trait.LINK:
            self.stack[-1].inherited &= ~int(Trait.LINK)

    def part(self, traits):
        gaps = {Trait.CELL: CELL_GAP, Trait.LINE: LINE_GAP, Trait.BLOCK: PARAGRAPH_GAP}
        self.gap = max(self.gap, next((gaps[each] for each in gaps if traits & each), NO_GAP))

    def text(self, text):
        if self.unseen:
            return
        inherited = self.stack[-1].inherited
        is_code = inherited & Trait.CODE
        rest = text.lstrip(BLANKS)
        if is_code and self.blocks and not self.gap:
            rest, self.space = text, False
        else:
            self.space |= text.removesuffix(rest) not in ("", "\xad")
        if not rest:
            return
        self.settle(rest[0], is_code)
        if not is_code:
            rest = re.sub(f"[{re.escape(BLANKS)}]+", " ", rest.replace("\xad", ""))
        self.space = not is_code and rest.endswith(" ")
        rest = rest if is_code else rest.rstrip(" ")
        block, is_link = self.blocks[-1], bool(inherited & Trait.LINK)
        block.text, self.line = block.text + rest, self.line + rest
        block.traits |= inherited
        block.holders = [element for element in block.holders if element in self.stack]
        block.links += is_link and self.new_link
        block.link_bytes += is_link * size(rest)
        block.emphasis_bytes += bool(inherited & Trait.EMPHASIS) * size(rest)
        self.after_end_tag = self.new_link = False

    def settle(self, following, is_code):
        if self.breaks and not (self.gap or is_code or self.runs_on(following)):
            self.gap = LINE_GAP if self.breaks == 1 else PARAGRAPH_GAP
        if self.gap:
            self.blocks.append(Block(self.gap, self.images, self.controls, holders=self.stack[:]))
            self.line, self.images, self.controls = "", 0, 0
        elif self.breaks:
            self.blocks[-1].text, self.line = self.blocks[-1].text + "\n", ""
        elif self.space or (
            self.after_end_tag
            and following.isupper()
            and (self.new_link or "a" <= self.line[-1] <= "z")
            and not is_code
        ):
            self.blocks[-1].text, self.line = self.blocks[-1].text + " ", self.line + " "
        self.gap = self.breaks = 0

    def runs_on(self, following):
        length, single = size(self.line), self.breaks == 1
        if self.width and 5 * length >= 3 * self.width:
            return single or not ends_sentence(self.line)
        if ends_sentence(self.line):
            return False
        if following.islower():
            return self.width > 0 or length >= SHORTEST_RUN_ON
        return single and last_mark(self.line) == "," and length >= SHORTEST_RUN_ON
