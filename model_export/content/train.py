"""Fits the linear models, and then the network on their out-of-fold scores."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from model_export.content import network
from model_export.content.example import MADE_UP, Example, describe
from model_export.content.examples import examples_from
from model_export.content.linear import LinearModels, Table, block_weights
from model_export.content.real_pages import RECIPES, read_pages, with_addition
from model_export.data.folds import hash_bucket
from model_export.learning.arrays import Floats
from model_export.learning.trained import Trained
from stream_app.documents import Document
from stream_app.pages.classifier import Tuning
from stream_app.pages.features.context import NAMES, Context
from stream_app.pages.features.description import OWN_NAMES, Description
from stream_app.pages.page import KINDS
from stream_app.scoring.block_model import ENCODER, HEAD, SETTINGS, TABLES
from stream_app.scoring.bundle import Bundle

FOLDS = 5
# They were chosen on the held-out hosts of the training sets.
TUNING = Tuning(
    highest_threshold=0.45,
    slope=1.2,
    lowest_threshold=0.12,
    whole_share=0.9,
    whole_threshold=0.06,
    whole_prose=0.3,
    notice_score=2,
    notice_words=8,
    teaser_words=30,
    list_weight=0.6,
)
_FOREIGN_SHARE = 0.15
_LOANS_ONLY = np.array([0, 0, 0, 0, 1], np.int8)
# Word F hardly notices a lost heading, item, row or piece of code, but a reader does.
_STRUCTURE = [KINDS.index(kind) for kind in ("heading", "item", "row", "code")]
_STRUCTURE_WEIGHT, _NOTICE_WEIGHT, _MADE_UP_WEIGHT = 1.8, 5, 0.7


def fold_of(example: Example) -> int:
    return hash_bucket(example.host, FOLDS)


def train_content(data: Path, draft: Bundle) -> Trained:
    """It reads nothing of the draft, so it holds beside any other models."""
    return fit_block_model(examples_from(list(read_pages(data)), data))


def fit_block_model(examples: Sequence[Example]) -> Trained:
    pages = [
        each
        for each in examples
        if each.document.form == "html" and (each.set != MADE_UP or each.kind == "story")
    ]
    linear, folds = LinearModels(pages), np.array([fold_of(page) for page in pages])
    rng = np.random.default_rng(0)
    samples: list[network.Sample] = []
    for fold in range(FOLDS):
        if inside := [example for example in examples if fold_of(example) == fold]:
            words, names = linear.fit(folds != fold)
            samples += _samples(inside, words, names)
            if foreign := [example for example in inside if rng.random() < _FOREIGN_SHARE]:
                samples += _samples(foreign, words * _LOANS_ONLY, names, is_foreign=True)
    words, names = linear.fit(folds >= 0)
    weights = network.fit(samples)
    encoder, head = network.to_onnx(weights, samples[0].rows)
    settings = {"inputs": NAMES, "dense_units": network.DENSE, "tuning": asdict(TUNING)}
    return Trained(
        {
            TABLES: {"words": words, "names": names, "recurrent": weights["recurrent"]},
            SETTINGS: orjson.dumps(settings, option=orjson.OPT_INDENT_2),
            ENCODER: encoder,
            HEAD: head,
        }
    )


def _samples(
    examples: Sequence[Example], words: Table, names: Table, is_foreign: bool = False
) -> Iterator[network.Sample]:
    """The network's inputs, by linear models that saw none of these hosts."""
    rng = random.Random(0)
    described, rows = _inputs([each.document for each in examples], words, names, is_foreign)
    changed = [with_addition(each, rng.choice(examples), rng) for each in examples]
    twins, twin_rows = _inputs(changed, words, names, is_foreign)
    bounds, twin_bounds = described.blocks.bounds, twins.blocks.bounds
    twin_texts = twins.blocks.texts()
    shares = np.concatenate([each.shares for each in examples])
    weights = block_weights(examples, described.words)
    is_structure = np.isin(described.blocks.settings()[0], _STRUCTURE)
    weights[is_structure & (shares > 0.8)] *= _STRUCTURE_WEIGHT
    is_spliced = np.repeat([example.kind == "spliced" for example in examples], np.diff(bounds))
    weights[is_spliced & (shares < 0.2) & (described.words > 8)] *= _NOTICE_WEIGHT
    for example, (first, end), (low, high) in zip(
        examples, pairwise(bounds), pairwise(twin_bounds), strict=True
    ):
        extra = high - low - (end - first)
        # An addition may run into the page's own text, and then the page is its own twin.
        shifts = [
            at
            for at in (0, extra)
            if extra > 0 and twin_texts[low + at : high - extra + at] == example.blocks
        ]
        yield network.Sample(
            rows[first:end],
            shares[first:end],
            weights[first:end] * (_MADE_UP_WEIGHT if example.set == MADE_UP else 1),
            described.words[first:end],
            is_complete=example.set != RECIPES,
            frequency=_frequency(example),
            twin=twin_rows[low:high] if shifts else rows[first:end],
            shift=shifts[0] if shifts else 0,
        )


def _inputs(
    documents: Sequence[Document], words: Table, names: Table, is_foreign: bool
) -> tuple[Description, Floats]:
    described = describe(documents)
    described.score(words, names)
    if is_foreign:
        _vary_capitals(described.own, np.diff(described.blocks.bounds))
    return described, Context(described).rows


def _frequency(example: Example) -> float:
    """A real page comes in three forms, of which HTML matters most. Threads are few."""
    if example.set == MADE_UP:
        return 0.7 if example.document.form == "html" else 0.4
    return (1 if example.document.form == "html" else 0.4) * (1.5 if example.kind == "forum" else 1)


def _vary_capitals(own: NDArray[np.float32], sizes: NDArray[np.intp]) -> None:
    """German gives every noun a capital, and many scripts have none."""
    change = np.repeat(np.random.default_rng(0).choice([0, 0, 0.3, -1], len(sizes)), sizes)
    capitalised = own[:, OWN_NAMES.index("capitalised")]
    capitalised += np.maximum(change, 0) * (1 - capitalised)
    for name in ("capitalised", "capitals", "starts_upper", "starts_lower"):
        own[change < 0, OWN_NAMES.index(name)] = 0
