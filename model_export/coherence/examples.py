"""What the coherence models learn from: rated texts, and copies whose thread we broke."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from random import Random

from model_export.data.damage.pieces import sentences
from model_export.data.folder import EXTRA, MIXED, RATED, mixed_file, rated_file
from model_export.data.folds import assign_folds
from model_export.data.labelled import Passage, read_rated
from model_export.data.ratings import extra_passages
from model_export.data.web import measured_web, rated_web
from stream_app.errors import ReadgateError

# The rated web passages: those to train on, and the random ones that are only measured.
WEB, WEB_MEASURED = "web", "web, measured"
FOLDS = 5
ALWAYS_TRAINED, NEVER_TRAINED = -1, -2
FEWEST_SENTENCES = 4
SHUFFLES = 3


@dataclass(frozen=True)
class Example:
    """`rating` is on its set's scale."""

    text: str
    source: str
    group: str
    fold: int
    rating: float
    readability: float | None = None
    # "rated", or the kind of copy. The shuffled copies of a passage follow its "ordered" one.
    kind: str = "rated"


def training_examples(data: Path) -> list[Example]:
    examples = _rated(read_rated(mixed_file(data)), MIXED)
    # These were picked for being hard, so no figure is measured on them.
    examples += _rated(extra_passages(data), EXTRA, ALWAYS_TRAINED)
    clean = [
        example
        for example in examples
        if example.rating == 3
        and (example.readability or 0) >= 4
        and len(set(sentences(example.text))) >= FEWEST_SENTENCES
    ]
    rng = Random(0)
    for fold in (ALWAYS_TRAINED, *range(FOLDS)):
        examples += broken_copies([example for example in clean if example.fold == fold], rng)
    trained, measured = rated_web(data), measured_web(data)
    examples += _rated(trained, WEB, ALWAYS_TRAINED) + _rated(measured, WEB_MEASURED, NEVER_TRAINED)
    for name in RATED:
        examples += _rated(read_rated(rated_file(data, name)), name)
    return examples


def _rated(passages: Sequence[Passage], source: str, fold: int | None = None) -> list[Example]:
    groups, genres = [each.group for each in passages], [each.genre for each in passages]
    folds = assign_folds(groups, genres, folds=FOLDS).tolist() if fold is None else repeat(fold)
    examples = []
    for each, at in zip(passages, folds, strict=False):
        if each.coherence is None:
            raise ReadgateError(f"{each.id} of {source} has no coherence rating")
        examples.append(
            Example(each.text, source, each.group, at, each.coherence, each.readability)
        )
    return examples


def broken_copies(clean: Sequence[Example], rng: Random) -> Iterator[Example]:
    """Copies labelled by the rubric. Every donor is one of `clean`, and so of the same fold.

    All are laid out alike, the ordered one too, so that line breaks give nothing away.
    """
    split = [(example, sentences(example.text)) for example in clean]
    for example, parts in split:
        if not (others := [other for donor, other in split if donor.group != example.group]):
            continue
        donors = rng.sample(others, min(len(parts), len(others)))
        gap, middle = rng.choice((" ", " ", " ", "\n")), rng.randint(2, len(parts) - 2)
        copies = [
            ("ordered", 3.0, parts),
            *(("shuffled", 1.0, _shuffled(parts, rng)) for _ in range(SHUFFLES)),
            ("spliced", 1.0, [rng.choice(donor) for donor in donors]),
            (
                "patchwork",
                1.0,
                [one for each in donors for one in _run(each, rng)][: len(parts) + 3],
            ),
            ("halves", 2.0, parts[:middle] + donors[0][middle - len(parts) :]),
        ]
        for kind, rating, copy in copies:
            yield replace(example, text=gap.join(copy), kind=kind, rating=rating, readability=None)


def _shuffled(parts: list[str], rng: Random) -> list[str]:
    while (shuffled := rng.sample(parts, len(parts))) == parts:
        pass
    return shuffled


def _run(parts: list[str], rng: Random) -> list[str]:
    size = rng.randint(2, 3)
    start = rng.randint(0, len(parts) - size)
    return parts[start : start + size]
