"""Strategies for pages of any shape."""

import html
from itertools import groupby

from hypothesis import strategies as st

_TAGS = "p p div div a a b li ul td th tr table h1 h2 pre br br img span button svg nav dd input"
_WORDS = (
    *("Home", "the", "river", "council", "BBC", "2025", "été", "Мост", "市议会决定", "x" * 30),
    *(" ", " ", " ", "\n", "\n\n", ".", "...", ",", ":", "?", '"', "©", "&", "<", "\xa0", "😀"),
    *("A line that is long enough to have been wrapped by its author", "cookies"),
)
_CLASSES = ("", "", ' class="post-body"', ' id="sideBar menu"', " hidden", ' class="comment"')

texts = st.lists(st.sampled_from(_WORDS), min_size=1, max_size=8).map("".join)
plain_pages = st.lists(texts, max_size=12).map("\n".join)
_tags = st.sampled_from(_TAGS.split())
tokens = st.lists(
    st.tuples(st.just("open"), _tags, st.booleans())
    | st.tuples(st.just("close"), _tags)
    | st.tuples(st.just("text"), texts),
    min_size=8,
    max_size=50,
)


def merged(tokens):
    """As a tokeniser gives them: texts that touch are one."""
    result = []
    for is_text, run in groupby(tokens, key=lambda token: token[0] == "text"):
        own = list(run)
        result += [("text", "".join(text for _, text in own))] if is_text else own
    return result


def written(tokens):
    parts = []
    for place, (action, content, *has_target) in enumerate(tokens):
        if action == "text":
            parts.append(html.escape(content, quote=False))
        elif action == "close":
            parts.append(f"</{content}>")
        else:
            parts.append(f"<{content}{' href=/' * has_target[0]}{_CLASSES[place % len(_CLASSES)]}>")
    return "".join(parts)


html_pages = tokens.map(written)
