"""Fits the linear models, and then the network on their out-of-fold scores."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson

from model_export.content import network
from model_export.content.example import MADE_UP, Example, blocks_of
from model_export.content.linear import LinearModels, Table, block_weights
from model_export.content.real_pages import (
    RECIPES,
    other_forms,
    read_pages,
    shows_its_gold,
    with_addition,
)
from model_export.content.stories import stories
from model_export.content.whole_texts import texts
from model_export.data.folds import hash_bucket
from model_export.learning.trained import Trained
from stream_app.pages.features.context import NAMES, inputs
from stream_app.pages.features.description import Description
from stream_app.pages.page import KINDS
from stream_app.scoring.block_model import SETTINGS, WEIGHTS
from stream_app.scoring.bundle import Bundle

FOLDS = 5
# classifier.pyx explains these. They were chosen on the held-out hosts of the training sets.
TUNING = {
    "highest_threshold": 0.45,
    "slope": 1.2,
    "lowest_threshold": 0.12,
    "whole_share": 0.9,
    "whole_threshold": 0.06,
    "whole_prose": 0.3,
    "notice_score": 2,
    "notice_words": 8,
    "teaser_words": 30,
    "list_weight": 0.6,
}
_FOREIGN_SHARE = 0.25
_LOANS_ONLY = np.array([0, 0, 0, 0, 1], np.int8)
# Word F hardly notices a lost heading, item, row or piece of code, but a reader does.
_STRUCTURE = [KINDS.index(kind) for kind in ("heading", "item", "row", "code")]
_CASES = list(map(NAMES.index, ("capitalised", "capitals", "starts_upper", "starts_lower")))
_STRUCTURE_WEIGHT, _NOTICE_WEIGHT, _MADE_UP_WEIGHT = 1.8, 5, 0.7


def fold_of(example: Example) -> int:
    return hash_bucket(example.host, FOLDS)


def train_content(data: Path, draft: Bundle) -> Trained:
    """It reads nothing of the draft, so it holds beside any other models."""
    return fit_block_model(examples_from(list(read_pages(data)), data))


def examples_from(pages: list[Example], data: Path) -> list[Example]:
    """Gives the pages in all their forms, and what is made up from them and from texts."""
    rng, pages = random.Random(0), list(filter(shows_its_gold, pages))
    complete = [page for page in pages if page.set != RECIPES]
    retold = list(stories(pages, rng))
    examples = [*pages, *retold, *texts(data, complete, rng)]
    # Without its markup, a whole next article cannot be told from a later chapter.
    retold = [each for each in retold if each.kind not in ("followed", "whole")]
    for page in pages + [each for each in retold if rng.random() < 0.5]:
        examples += other_forms(page, rng)
    return [example for example in examples if example.blocks]


def fit_block_model(examples: Sequence[Example]) -> Trained:
    pages = [
        each
        for each in examples
        if each.document.form == "html" and (each.set != MADE_UP or each.kind == "story")
    ]
    linear, folds = LinearModels(pages), np.array([fold_of(page) for page in pages])
    rng, samples = random.Random(0), []
    for fold in sorted(set(map(fold_of, examples))):
        inside = [example for example in examples if fold_of(example) == fold]
        words, names = linear.fit(folds != fold)
        loans = words * _LOANS_ONLY
        for example in inside:
            samples.append(_sample(example, rng.choice(inside), words, names, rng))
            if rng.random() < _FOREIGN_SHARE:
                samples.append(_sample(example, rng.choice(inside), loans, names, rng))
                _vary_capitals(samples[-1], rng)
    words, names = linear.fit(folds >= 0)
    settings = orjson.dumps({"inputs": NAMES, "tuning": TUNING}, option=orjson.OPT_INDENT_2)
    weights = {"words": words, "names": names, **network.fit(samples)}
    return Trained({WEIGHTS: weights, SETTINGS: settings})


def _sample(
    page: Example, donor: Example, word_table: Table, name_table: Table, rng: random.Random
) -> network.Sample:
    """Gives the network's inputs, by linear models that saw neither of these hosts."""
    blocks, count = blocks_of(page.document, with_addition(page, donor, rng)), len(page.blocks)
    # It learns from the blocks that serving skips too, which is more accurate on held-out hosts.
    all_rows, words, _ = inputs(Description(blocks, word_table, name_table))
    rows, words, twin_texts = all_rows[:count], words[:count], blocks.texts()[count:]
    weights = block_weights(page, words) * (_MADE_UP_WEIGHT if page.set == MADE_UP else 1)
    is_structure = np.isin(blocks.settings()[0, :count], _STRUCTURE)
    weights[is_structure & (page.shares > 0.8)] *= _STRUCTURE_WEIGHT
    weights[(page.kind == "spliced") & (page.shares < 0.2) & (words > 8)] *= _NOTICE_WEIGHT
    # An addition may run into the page's text, and then a copy of the page is its twin.
    shifts = [
        at for at in (0, len(twin_texts) - count) if twin_texts[at : at + count] == page.blocks
    ]
    twin, shift = (all_rows[count:], shifts[0]) if shifts else (rows.copy(), 0)
    is_complete = page.set != RECIPES
    return network.Sample(
        rows, page.shares, weights, words, is_complete, _frequency(page), twin, shift
    )


def _frequency(example: Example) -> float:
    """A real page comes in three forms, of which HTML matters most. Threads are few."""
    if example.set == MADE_UP:
        return 0.7 if example.document.form == "html" else 0.4
    return (1 if example.document.form == "html" else 0.4) * (1.5 if example.kind == "forum" else 1)


def _vary_capitals(sample: network.Sample, rng: random.Random) -> None:
    """German gives every noun a capital, and many scripts have none."""
    chance = rng.random()
    for rows in sample.rows, sample.twin:
        if chance < 0.25:
            rows[:, _CASES[0]] += 0.3 * (1 - rows[:, _CASES[0]])
        elif chance < 0.5:
            rows[:, _CASES] = 0
