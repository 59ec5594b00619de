"""What each HTML tag means for cutting a page into blocks. Any other tag is inline."""

from enum import IntFlag


class Trait(IntFlag):
    """The first eight pass to the text inside the element. `builder.pxd` repeats the values."""

    TITLE = 1 << 0
    HEADING = 1 << 1
    ITEM = 1 << 2
    CELL = 1 << 3
    PARAGRAPH = 1 << 4
    CODE = 1 << 5
    LINK = 1 << 6
    EMPHASIS = 1 << 7
    BLOCK = 1 << 8
    LINE = 1 << 9  # a block that needs no blank line before it
    LIST = 1 << 10
    TABLE = 1 << 11
    TABLE_PART = 1 << 12
    ENDS_SIBLING = 1 << 13  # its end tag may be left out
    VOID = 1 << 14
    UNSEEN = 1 << 15  # holds no text for a reader
    BREAK = 1 << 16
    IMAGE = 1 << 17
    CONTROL = 1 << 18
    PAGE_TITLE = 1 << 19


_TAGS = {
    Trait.TITLE: "h1",
    Trait.HEADING: "h1 h2 h3 h4 h5 h6",
    Trait.ITEM: "dd dt li",
    Trait.CELL: "td th",
    Trait.PARAGRAPH: "p",
    Trait.CODE: "pre xmp",
    Trait.LINK: "a button",
    Trait.EMPHASIS: "b em i strong",
    Trait.BLOCK: (
        "address article aside blockquote body caption center dd details dialog div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html "
        "legend li main menu nav noscript ol p pre section summary table tbody td template tfoot "
        "th thead tr ul xmp"
    ),
    Trait.LINE: "dd dt li tr",
    Trait.LIST: "dl menu ol ul",
    Trait.TABLE: "table",
    Trait.TABLE_PART: "caption tbody td tfoot th thead tr",
    Trait.ENDS_SIBLING: "a button dd dt h1 h2 h3 h4 h5 h6 li td th tr",
    # The last three wrap every page, so they tell nothing about a block.
    Trait.VOID: (
        "area base br col embed frame hr img input link meta param source track wbr body head html"
    ),
    Trait.UNSEEN: (
        "annotation audio canvas datalist iframe noembed noframes script select style svg "
        "textarea title video"
    ),
    Trait.BREAK: "br",
    Trait.IMAGE: "iframe img video",
    Trait.CONTROL: "button input select textarea",
    Trait.PAGE_TITLE: "title",
}

TRAITS = {
    name: sum(trait for trait, names in _TAGS.items() if name in names.split())
    for name in " ".join(_TAGS.values()).split()
}
# A tag ends, and is ended by, any other of its family.
FAMILIES = {"th": "td", "dt": "dd"} | {f"h{level}": "h1" for level in range(2, 7)}
