"""What the shipped readability model learns from, and the text that it is measured on."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from model_export.data.damage import HELD_OUT, TRAINED
from model_export.data.folder import EXTRA, MIXED, mixed_file
from model_export.data.folds import assign_folds
from model_export.data.labelled import BAD, Passage, read_rated
from model_export.data.prose import web_passages
from model_export.data.ratings import extra_passages
from model_export.data.web import SPAM, is_set_aside, measured_web, rated_web, web_pages

from .bag_of_words import GENERATED, SPAM_KIND
from .examples import (
    Example,
    clean,
    damaged,
    excerpts,
    hard_wrapped,
    rated,
    reformatted,
    run_together,
)
from .weak_labels import learners_essays, rated_by_source

WEB = "web"
FOLDS = 5
COPIES, HARMLESS_COPIES, BAG_COPIES = 200, 500, 2000
PROBE_COPIES = 200
UNRATED_CHARACTERS, UNRATED_WEIGHT = 1200, 0.25
# Each piece has a label, so the bag of words learns more from short ones.
_PIECE_CHARACTERS = 400


@dataclass(frozen=True)
class Recipe:
    """Only the mixed set's groups have folds: all else in `training` is always trained on."""

    training: list[Example]
    probes: list[Example]  # other draws of damage and form, of the mixed set's clean passages
    measuring: list[Example]  # random web passages of other hosts; `kind` says how each was drawn
    unrated: list[Example]  # crawled text that shares no page with the mixed set
    for_bag_of_words: list[Example]  # pages of unrated hosts, and damaged copies of them
    fold_of_group: dict[str, int]
    genre_of_group: dict[str, str]


def shipped_recipe(data: Path) -> Recipe:
    passages = read_rated(mixed_file(data))
    groups, genres = [each.group for each in passages], [each.genre for each in passages]
    web, measuring = rated_web(data), measured_web(data)
    mixed, extra = rated(passages, 2.5, MIXED), rated(extra_passages(data), 1.2, EXTRA)
    # Most of the web passages were picked for being hard, so they count for less.
    read = mixed + extra + [example for each in web for example in rated([each], 0.7, _kind(each))]
    real = read + rated_by_source(data)
    donors = [example.text for example in clean(read[len(mixed) :])]
    # The measured hosts lend no page, and the bag of words must not describe what it learnt from.
    measured, pages = {each.group for each in measuring}, web_pages(data)
    spare = [page for page in pages if not is_set_aside(page) and page.group not in measured]
    folds = assign_folds(groups, genres, folds=FOLDS)
    crawled = web_passages(data, UNRATED_CHARACTERS)
    unrated = [Example(text, np.nan, (), "", "unrated", UNRATED_WEIGHT) for text in crawled]
    unrated += _passages_of(page for page in spare if page.source != SPAM)
    return Recipe(
        training=[
            *real,
            *learners_essays(data),
            *damaged(clean(real), donors, COPIES, seed=0),
            *reformatted(clean(read) + excerpts(clean(read))[::2], donors, HARMLESS_COPIES, seed=0),
            *run_together(read),
        ],
        probes=[
            *damaged(clean(mixed), donors, PROBE_COPIES, 1, TRAINED + HELD_OUT, {}),
            *reformatted(clean(mixed), donors, PROBE_COPIES, 1, {}),
            *hard_wrapped(mixed),
        ],
        measuring=[rated([each], kind=_sample_of(each))[0] for each in measuring],
        unrated=unrated + excerpts(unrated[::3]),
        for_bag_of_words=_for_bag_of_words([*filter(is_set_aside, pages)]),
        fold_of_group=dict(zip(groups, folds.tolist(), strict=True)),
        genre_of_group=dict(zip(groups, genres, strict=True)),
    )


def _kind(passage: Passage) -> str:
    is_bad = passage.readability is not None and passage.readability <= BAD
    return SPAM_KIND if is_bad and passage.source == SPAM else WEB


def _sample_of(passage: Passage) -> str:
    if passage.source == SPAM:
        return "pages picked as spam"
    return "whole pages" if passage.genre == "whole_page" else "extracted text"


def _parts(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(0, len(text), size)]


def _passages_of(pages: Iterable[Passage]) -> Iterator[Example]:
    """Gives one passage of each page, without a rating."""
    rng = random.Random(0)
    for page in pages:
        parts = _parts(page.text, UNRATED_CHARACTERS)
        text = rng.choice(parts[:-1] or parts)
        yield Example(text, np.nan, (), page.group, "unrated", UNRATED_WEIGHT)


def _for_bag_of_words(pages: Sequence[Passage]) -> list[Example]:
    """Gives pieces of spam, of other pages, and of spun copies of those. Some are wrapped."""
    whole = [
        Example(part, np.nan, (), "", SPAM_KIND if page.source == SPAM else "unrated")
        for page in pages
        for part in _parts(page.text, UNRATED_CHARACTERS)
    ]
    prose = [each for each in whole if each.kind != SPAM_KIND]
    kinds = [kind for kind in TRAINED if any(kind.name in names for names in GENERATED.values())]
    whole += damaged(prose, [each.text for each in prose], BAG_COPIES, 0, kinds, {"spun_random": 5})
    pieces = [
        replace(each, text=part) for each in whole for part in _parts(each.text, _PIECE_CHARACTERS)
    ]
    copies = zip(pieces[::3], hard_wrapped(pieces[::3]), strict=True)
    pieces[::3] = [replace(piece, text=copy.text) for piece, copy in copies]
    return pieces
