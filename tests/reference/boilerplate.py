"""The rules that cut consent dialogs, galleries and menus from what the network keeps."""

import re
from itertools import groupby

import numpy as np

from tests.reference.block_inputs import SEED, hashed

ABOUT_DIALOGS = "dialog|modal"
DIALOGS = {
    hashed(hashed(SEED, *subject), ord("-"), hashed(SEED, *box))
    for subject in (b"cmp", b"consent", b"cookie", b"cookiebot", b"gdpr")
    for box in (b"modal", b"dialog")
}
GALLERIES = {hashed(SEED, *name) for name in b"carousel gallery lightbox slider slideshow".split()}
CAPTIONS = {hashed(SEED, *b"caption"), hashed(SEED, *b"figcaption<")}
NOTICE_SCORE, PROSE_BESIDE_GALLERY, FEWEST_SLIDE_HEADINGS = 1.5, 300, 3
PROSE_BESIDE_MENU, FEWEST_LINKS, LONGEST_LINK = 100, 50, 8


def paths_of(records):
    """Gives each block's elements, from the root inwards."""
    paths = []
    for number, element in enumerate(records["elements"]):
        paths.append([*(paths[element["parent"]] if number else []), number])
    return [paths[block["setting"]["element"]] for block in records["blocks"]]


def outermost(records, names):
    """Gives each block its outermost element with one of these names, or 0."""
    named = {
        number
        for number, each in enumerate(records["elements"])
        if names.intersection(records["names"][each["first_name"] : each["end_name"]])
    }
    return np.array([next(filter(named.__contains__, path), 0) for path in paths_of(records)])


def dialogs(blocks, column, prose_words, kept):
    inside = kept & (outermost(blocks.as_records(), DIALOGS) > 0)
    outside, is_headline = kept & ~inside, column["is_title"] > 0
    headings = np.array(blocks.texts())[inside & (column["heading"] > 0)]
    is_manual = any(re.search(ABOUT_DIALOGS, each.lower()) for each in headings)
    is_wrapper = is_headline[inside].any() and not is_headline[outside].any()
    is_smaller = prose_words[inside].sum() < prose_words[outside].sum()
    is_notice = prose_words[inside] @ (column["notice_score"][inside] - NOTICE_SCORE) > 0
    return inside & ((is_smaller or is_notice) and not (is_manual or is_wrapper))


def captions(blocks, column, prose_words, kept):
    records = blocks.as_records()
    gallery, is_caption = outermost(records, GALLERIES), outermost(records, CAPTIONS) > 0
    headed = gallery[kept & (column["heading"] > 0) & (column["repeated"] == 0)]
    headings = (gallery[:, None] == headed).sum(axis=1)
    has_article = prose_words[kept & (gallery == 0)].sum() >= PROSE_BESIDE_GALLERY
    return has_article & is_caption & (gallery > 0) & (headings < FEWEST_SLIDE_HEADINGS)


def menus(blocks, column, words, prose_words, kept):
    paths, cut = paths_of(blocks.as_records()), np.zeros(len(words), bool)
    grandparents = {paths[at][-3:][0] for at in np.flatnonzero(kept * prose_words)}
    is_item = (column["link_share"] > np.float32(0.8)) & (words <= LONGEST_LINK)
    is_item &= column["images"] + column["is_row"] == 0
    is_item &= np.array([grandparents.isdisjoint(path) for path in paths])
    for is_menu, run in groupby(range(len(words)), is_item.__getitem__):
        members = list(run)
        cut[members] = is_menu and kept[members].sum() >= FEWEST_LINKS
    return cut & (prose_words[kept].sum() >= PROSE_BESIDE_MENU)
