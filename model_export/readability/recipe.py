"""What the shipped readability model learns from, and the text that it is measured on."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model_export.data.damage import HELD_OUT, TRAINED
from model_export.data.folder import EXTRA, MIXED, mixed_file
from model_export.data.folds import assign_folds
from model_export.data.labelled import BAD, GOOD, Passage, read_rated
from model_export.data.prose import web_passages
from model_export.data.ratings import extra_passages
from model_export.data.web import SPAM, rated_web, unrated_pages

from .bag_of_words import GENERATED, SPAM_KIND
from .examples import Example, clean, damaged, rated, reformatted, run_together
from .weak_labels import learners_essays, rated_by_source

WEB = "web"
FOLDS = 5
COPIES, HARMLESS_COPIES, BAG_COPIES = 130, 350, 1500
PROBE_COPIES = 200
UNRATED_CHARACTERS = 1200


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
    web, measuring = rated_web(data)
    mixed, extra = rated(passages, 1.3, MIXED), rated(extra_passages(data), 0.9, EXTRA)
    # Most of the web passages were picked for being hard, so they count for less.
    read = mixed + extra + rated(web, 0.6, WEB)
    real = read + rated_by_source(data)
    donors = [example.text for example in clean(read[len(mixed) :])]
    folds = assign_folds(groups, genres, folds=FOLDS)
    return Recipe(
        training=[
            *real,
            *learners_essays(data),
            *damaged(clean(real), donors, COPIES, seed=0),
            *reformatted(clean(read), donors, HARMLESS_COPIES, seed=0),
            *run_together(read),
        ],
        probes=[
            *damaged(clean(mixed), donors, PROBE_COPIES, 1, TRAINED + HELD_OUT, {}),
            *reformatted(clean(mixed), donors, PROBE_COPIES, seed=1),
        ],
        measuring=[rated([each], kind=_sample_of(each))[0] for each in measuring],
        unrated=[
            Example(text, np.nan, (), "", "unrated")
            for text in web_passages(data, UNRATED_CHARACTERS)
        ],
        for_bag_of_words=list(_for_bag_of_words(data)),
        fold_of_group=dict(zip(groups, folds.tolist(), strict=True)),
        genre_of_group=dict(zip(groups, genres, strict=True)),
    )


def _sample_of(passage: Passage) -> str:
    if passage.source == SPAM:
        return "pages picked as spam"
    return "whole pages" if passage.genre == "whole_page" else "extracted text"


def _for_bag_of_words(data: Path) -> Iterator[Example]:
    """A passage of each ordinary page, all of each page of spam, and copies of the former."""
    rng, prose = random.Random(0), []
    for page in unrated_pages(data):
        text, size = page["text"], UNRATED_CHARACTERS
        parts = [text[start : start + size] for start in range(0, len(text), size)]
        if page["source"] == SPAM:
            yield from (Example(part, BAD, (), "", SPAM_KIND) for part in parts)
        else:
            prose.append(Example(rng.choice(parts[:-1] or parts), GOOD, (), "", "unrated"))
    wanted = {kind for kinds in GENERATED.values() for kind in kinds}
    kinds = [kind for kind in TRAINED if kind.name in wanted]
    yield from prose
    yield from damaged(prose, [each.text for each in prose], BAG_COPIES, 0, kinds, {})
