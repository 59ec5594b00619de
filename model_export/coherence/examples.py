"""What the coherence models learn from: rated texts, and copies whose thread we broke."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from model_export.data.damage.pieces import sentences
from model_export.data.folder import EXTRA, MIXED, RATED, mixed_file, rated_file
from model_export.data.folds import assign_folds
from model_export.data.labelled import Passage, read_rated
from model_export.data.ratings import extra_passages
from model_export.data.web import rated_web
from stream_app.errors import ReadgateError

# The rated web passages: those to train on, and the random ones that are only measured.
WEB, WEB_MEASURED = "web", "web, measured"
FOLDS = 5
ALWAYS_TRAINED, NEVER_TRAINED = -1, -2
FEWEST_SENTENCES = 4
SHUFFLES = 3


@dataclass(frozen=True)
class Example:
    """`rating` is on its set's own scale."""

    text: str
    source: str
    group: str
    fold: int
    rating: float
    # "rated", or the kind of copy. The shuffled copies of a passage follow its "ordered" one.
    kind: str = "rated"
    readability: float | None = None


def training_examples(data: Path, seed: int = 0) -> list[Example]:
    mixed, extra = read_rated(mixed_file(data)), extra_passages(data)
    examples = rated_examples(mixed, MIXED, seed)
    # These were picked for being hard, so no figure is measured on them.
    examples += [replace(one, fold=ALWAYS_TRAINED) for one in rated_examples(extra, EXTRA, seed)]
    clean = [
        example
        for example in examples
        if example.rating == 3
        and (example.readability or 0) >= 4
        and len(set(sentences(example.text))) >= FEWEST_SENTENCES
    ]
    rng = Random(seed)
    for fold in (ALWAYS_TRAINED, *range(FOLDS)):
        examples += broken_copies([example for example in clean if example.fold == fold], rng)
    trained, measured = rated_web(data)
    for passages, source, fold in (
        (trained, WEB, ALWAYS_TRAINED),
        (measured, WEB_MEASURED, NEVER_TRAINED),
    ):
        examples += [replace(one, fold=fold) for one in rated_examples(passages, source, seed)]
    for name in RATED:
        passages = read_rated(rated_file(data, name))
        examples += rated_examples(passages, name, seed)
    return examples


def rated_examples(passages: Sequence[Passage], source: str, seed: int = 0) -> list[Example]:
    groups = [passage.group for passage in passages]
    folds = assign_folds(groups, [passage.genre for passage in passages], folds=FOLDS, seed=seed)
    examples = []
    for passage, fold in zip(passages, folds.tolist(), strict=True):
        if (rating := passage.coherence) is None:
            raise ReadgateError(f"{passage.id} of {source} has no coherence rating")
        examples.append(
            Example(
                passage.text, source, passage.group, fold, rating, readability=passage.readability
            )
        )
    return examples


def broken_copies(clean: Sequence[Example], rng: Random) -> Iterator[Example]:
    """Copies labelled by the rubric. Every donor is one of `clean`, and so of the same fold.

    All are laid out alike, the ordered one too, so that line breaks give nothing away.
    """
    split = [sentences(example.text) for example in clean]
    for example, own in zip(clean, split, strict=True):
        others = [
            other for donor, other in zip(clean, split, strict=True) if donor.group != example.group
        ]
        if not others:
            continue
        donors = rng.sample(others, min(len(own), len(others)))
        gap, middle = rng.choice((" ", " ", " ", "\n")), rng.randint(2, len(own) - 2)
        copies = [
            ("ordered", 3.0, own),
            *(("shuffled", 1.0, _shuffled(own, rng)) for _ in range(SHUFFLES)),
            ("spliced", 1.0, [rng.choice(donor) for donor in donors]),
            (
                "patchwork",
                1.0,
                [one for donor in donors for one in _run(donor, rng)][: len(own) + 3],
            ),
            ("halves", 2.0, own[:middle] + donors[0][middle - len(own) :]),
        ]
        for kind, rating, parts in copies:
            yield replace(example, text=gap.join(parts), kind=kind, rating=rating, readability=None)


def _shuffled(parts: list[str], rng: Random) -> list[str]:
    while (shuffled := rng.sample(parts, len(parts))) == parts:
        pass
    return shuffled


def _run(parts: list[str], rng: Random) -> list[str]:
    size = rng.randint(2, 3)
    start = rng.randint(0, len(parts) - size)
    return parts[start : start + size]
