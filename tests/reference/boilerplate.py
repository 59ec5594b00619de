"""The rules that cut consent dialogs, galleries and menus from what the network keeps."""

import re
from itertools import groupby

import numpy as np

from stream_app.pages.traits import Trait
from tests.reference.block_inputs import SEED, hashed

ABOUT_DIALOGS = "dialog|modal"
DIALOGS = {
    hashed(hashed(SEED, *subject), ord("-"), hashed(SEED, *box))
    for subject in (b"cmp", b"consent", b"cookie", b"cookiebot", b"gdpr")
    for box in (b"modal", b"dialog")
}
GALLERIES = {hashed(SEED, *name) for name in b"carousel gallery lightbox slider slideshow".split()}
CAPTIONS = {hashed(SEED, *b"caption"), hashed(SEED, *b"figcaption<")}
TITLES, ARTICLE = {hashed(SEED, *b"title")}, Trait.ARTICLE
PRODUCTS = {hashed(SEED, *name) for name in (b"product", b"products")}
DIALOG_SCORE, TITLE_EMPHASIS = 1.5, 0.9
LONG_GALLERY, PROSE_BESIDE_GALLERY, PROSE_AFTER_GALLERY, FEWEST_SLIDE_TITLES = 300, 300, 50, 3
PROSE_BESIDE_MENU, FEWEST_LINKS, LONGEST_MENU_ITEM = 100, 50, 8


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
    is_notice = prose_words[inside] @ (column["notice_score"][inside] - DIALOG_SCORE) > 0
    is_notice &= prose_words[outside].any()
    return inside & ((is_smaller or is_notice) and not (is_manual or is_wrapper))


def captions(blocks, column, words, prose_words, kept):
    records, cut = blocks.as_records(), np.zeros(len(words), bool)
    gallery = outermost(records, GALLERIES)
    in_caption = outermost(records, CAPTIONS) > 0
    is_caption = in_caption & (column["is_row"] == 0) & (outermost(records, PRODUCTS) == 0)
    is_title = (column["heading"] > 0) | (column["emphasis_share"] > np.float32(TITLE_EMPHASIS))
    is_title |= (outermost(records, TITLES) > 0) & ~in_caption
    article_words = prose_words * (kept & (gallery == 0))
    for number in set(gallery[kept]) - {0}:
        inside = kept & (gallery == number)
        titles = set(np.array(blocks.texts())[inside & is_title])
        cut[inside & is_caption] = (
            words[inside & is_caption].sum() >= LONG_GALLERY
            and not column["is_title"][inside].any()
            and len(titles) < FEWEST_SLIDE_TITLES
            and article_words.sum() >= PROSE_BESIDE_GALLERY
            and article_words[np.flatnonzero(inside)[-1] :].sum() >= PROSE_AFTER_GALLERY
        )
    return cut


def menus(blocks, column, words, prose_words, kept):
    paths, cut = paths_of(blocks.as_records()), np.zeros(len(words), bool)
    if not prose_words[kept].any():
        return cut
    story = np.flatnonzero(kept * (prose_words + column["is_title"]))
    article = max(set.intersection(*(set(paths[at][:-2]) for at in story)), default=0)
    is_item = (column["link_share"] > np.float32(0.8)) & (words <= LONGEST_MENU_ITEM)
    is_item &= column["images"] + column["is_row"] + column["heading"] == 0
    is_item &= np.array([article not in path for path in paths])
    is_item &= [not each["setting"]["traits"] & ARTICLE for each in blocks.as_records()["blocks"]]
    follows_heading = np.r_[False, kept & (column["heading"] > 0)]
    for is_menu, run in groupby(range(len(words)), is_item.__getitem__):
        members = list(run)
        cut[members] = is_menu and kept[members].sum() >= FEWEST_LINKS
        cut[members] &= ~follows_heading[members[0]]
    return cut & (prose_words[kept].sum() >= PROSE_BESIDE_MENU)
