"""What the web's authors call things, in any language. The networks learn what each is worth."""

import numpy as np
from numpy.typing import NDArray

from stream_app.documents import Document
from stream_app.documents.blocks.reading import read_blocks
from stream_app.scoring.content.description import NAME_BUCKETS, WORD_BUCKETS, Description

# A tag, or a word of a class, id or role. Each line is one input, and there is room for 14.
_ROLES = (
    "<figcaption> <figure> caption credit credits gallery slideshow photographer",
    "comment comments commentlist disqus reply replies respond review reviews",
    "byline author authors bio meta date dateline published timestamp tags tag categories",
    "related recommended recommendations popular trending teaser similar promo outbrain taboola",
    "share sharing social follow print",
    "<nav> nav navigation navbar menu breadcrumb breadcrumbs pagination toc",
    "<footer> footer contentinfo copyright disclaimer disclosure",
    "<aside> sidebar complementary widget",
    "<dialog> cookie cookies consent gdpr modal popup dialog newsletter subscribe signup paywall",
    "<article> <main> article main",
    "entry prose markdown rte richtext story postbody message",
    "product products description specs specifications price",
    "<blockquote> quote tweet testimonial testimonials",
    "<form> <template> <noscript> hidden",
)
# Words of boilerplate that other languages borrow.
LOAN_WORDS = "cookie cookies newsletter javascript copyright © login facebook twitter whatsapp rss"


def role_bits() -> NDArray[np.uint16]:
    """For each bucket of names, a bit for each role."""
    bits = np.zeros(NAME_BUCKETS, np.uint16)
    for role, names in enumerate(_ROLES):
        for name in names.split():
            tag = {"hidden": "<div hidden>"}.get(name, f"<div class={name}>")
            *_, buckets = _described((name if "<" in name else tag) + "text").markup()
            bits[buckets[-1][-1]] |= 1 << role
    return bits


def holds_any(words: str) -> NDArray[np.bool_]:
    """For each bucket of words, whether it holds one of these."""
    buckets, _ = _described(words).word_buckets()
    return np.isin(np.arange(WORD_BUCKETS), buckets[::2])


def _described(page: str) -> Description:
    return Description(read_blocks([Document(None, page, form="html")]))
