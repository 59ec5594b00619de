"""What the shipped readability model learns from, and the copies that it is measured on."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from model_export.data.damage import HELD_OUT, TRAINED
from model_export.data.folder import EXTRA, MIXED, mixed_file, rated_file
from model_export.data.folds import assign_folds
from model_export.data.labelled import read_passages
from model_export.data.prose import web_passages
from model_export.data.ratings import extra_passages

from .examples import Example, clean, damaged, rated, reformatted
from .genre_rated import genre_rated

COPIES, HARMLESS_SHARE = 250, 0.6
PROBE_COPIES = 200
UNRATED_CHARACTERS = 1200


@dataclass(frozen=True)
class Recipe:
    """Only the mixed set's groups have folds: all else is always trained on, and never tested."""

    training: list[Example]
    probes: list[Example]  # other draws of damage and form, of the mixed set's clean passages
    unrated: list[str]  # crawled text that shares no page with the mixed set
    fold_of_group: dict[str, int]
    genre_of_group: dict[str, str]


def shipped_recipe(data: Path, seed: int = 0) -> Recipe:
    passages = read_passages([mixed_file(data)])
    groups, genres = [each.group for each in passages], [each.genre for each in passages]
    mixed, extra = rated(passages, kind=MIXED), rated(extra_passages(data), 0.8, EXTRA)
    real = mixed + extra + genre_rated(data, seed)
    donors = [example.text for example in clean(extra)]
    return Recipe(
        training=[
            *real,
            *_learners_essays(data),
            *damaged(clean(real), donors, COPIES, seed),
            *reformatted(clean(mixed + extra), donors, HARMLESS_SHARE, seed),
        ],
        probes=[
            *damaged(clean(mixed), donors, PROBE_COPIES, seed + 1, TRAINED + HELD_OUT),
            *reformatted(clean(mixed), donors, 1, seed + 1),
        ],
        unrated=web_passages(data, UNRATED_CHARACTERS),
        fold_of_group=dict(
            zip(groups, assign_folds(groups, genres, seed=seed).tolist(), strict=True)
        ),
        genre_of_group=dict(zip(groups, genres, strict=True)),
    )


def _learners_essays(data: Path) -> list[Example]:
    """People's ratings, moved to where the rubric puts learners' writing."""
    essays = rated(read_passages([rated_file(data, "essayjudge")]), 0.3, "essayjudge")
    ratings = np.array([essay.score for essay in essays])
    scores = np.clip(3.7 + 0.5 * (ratings - ratings.mean()) / ratings.std(), 1, 5)
    return [
        replace(essay, score=score) for essay, score in zip(essays, scores.tolist(), strict=True)
    ]
