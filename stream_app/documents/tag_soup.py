"""Keeps broken HTML from stalling the parser.

Building a tree takes quadratic time, and sometimes memory, when elements nest thousands deep,
formatting tags stay open, or one element has thousands of attributes or options. Such a page is
flattened first: it keeps its words and line breaks, and loses only the choice of main content.
"""

import re
from collections import defaultdict

_MAX_DEPTH = 400
_MAX_OPTIONS = 3000
_MAX_ATTRIBUTES = 500
# The parser copies every open formatting element into each new block.
_MAX_COPIES_PER_TAG = 6
_FREE_COPIES = 20_000

_FORMATTING = {
    *("a", "b", "big", "code", "em", "font", "i", "nobr"),
    *("s", "small", "strike", "strong", "tt", "u"),
}
_INLINE = _FORMATTING | {"span", "sub", "sup", "abbr", "mark"}
# Elements that have no end tag, or often go without.
_NEVER_NESTED = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"),
    *("p", "li", "dd", "dt", "tr", "td", "th", "tbody", "thead", "option", "param", "track"),
    *("path", "circle", "rect", "line", "polygon", "stop", "use"),
}

# Group 1 is the tag's name; group 2 holds something when the attributes pass their limit.
_MARKUP = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script\s*>|\Z)|style\b.*?(?:</style\s*>|\Z)"
    r"|(/?[a-z][^\s/>]*+)"
    r"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?)"""
    rf"{{0,{_MAX_ATTRIBUTES}}}+[\s/]*+([^>]*+)>?)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


def tamed(html: str) -> str:
    """The page itself, or a flat copy if parsing it would take more than linear work."""
    return _flattened(html) if _is_costly(html) else html


def _is_costly(html: str) -> bool:
    open_by_name: defaultdict[str, int] = defaultdict(int)
    depth = formatting = options = 0
    copies_left = _FREE_COPIES
    for tag, extra_attributes in _MARKUP.findall(html):
        name = tag.lower()
        options += name == "option"
        copies_left += _MAX_COPIES_PER_TAG - formatting
        if name[:1] == "/":
            name = name[1:]
            if open_by_name[name]:
                open_by_name[name] -= 1
                depth -= 1
                formatting -= name in _FORMATTING
        elif name and name not in _NEVER_NESTED:
            open_by_name[name] += 1
            depth += 1
            formatting += name in _FORMATTING
        if depth > _MAX_DEPTH or copies_left < 0 or options > _MAX_OPTIONS or extra_attributes:
            return True
    return False


def _flattened(html: str) -> str:
    pieces = _MARKUP.split(html)
    texts, tags = pieces[::3], [*pieces[1::3], None]
    return "".join(
        text.replace("<", "&lt;")
        + ("<br>" if tag and tag.lower().strip("/") not in _INLINE else "")
        for text, tag in zip(texts, tags, strict=True)
    )
