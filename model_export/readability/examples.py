"""Training examples: rated passages, and copies of them that are damaged or merely reformatted."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from model_export.data.damage import HARMLESS, TRAINED, Damage
from model_export.data.labelled import Passage

CLEAN = 4.5
DAMAGED_WEIGHT = 0.07
HARMLESS_WEIGHT = 0.12
# Kinds that look most like sound text need more say.
_EMPHASIS = {
    "markov_chain": 4,
    "interleaved_columns": 2,
    "shuffled_lines": 2,
    "spun_synonyms": 9,
    "spun_mixed": 4,
    "stuffed_templates": 2,
    "few_typos": 4,
    "few_learner_errors": 4,
    "many_learner_errors": 4,
    "constant_learner_errors": 4,
}
# A regressor shrinks towards the mean, so this kind is aimed below its own score.
_AIM = {"spun_synonyms": 2.0}
MIN_WORDS = 25


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    score: float
    defects: tuple[str, ...]
    group: str  # a copy keeps its source's, so that both fall in one fold
    kind: str  # "rated", or the name of what was done to the source
    weight: float = 1.0


def rated(passages: Sequence[Passage], weight: float = 1.0, kind: str = "rated") -> list[Example]:
    return [
        Example(each.text, each.readability, each.defects, each.group, kind, weight)
        for each in passages
        if each.readability is not None
    ]


def clean(examples: Sequence[Example]) -> list[Example]:
    return [e for e in examples if e.score >= CLEAN and len(e.text.split()) >= MIN_WORDS]


def damaged(
    sources: Sequence[Example],
    donors: Sequence[str],
    copies: int,
    seed: int,
    kinds: Sequence[Damage] = TRAINED,
) -> Iterator[Example]:
    """`copies` of each kind of damage. Donors lend words, so they must belong to no test fold."""
    rng = random.Random(seed)
    for damage in kinds:
        for _, source in zip(range(copies), cycle(rng.sample(sources, len(sources)))):
            text = damage.apply(source.text, rng, donors)
            if text != source.text:
                score = min(_AIM.get(damage.name, damage.score), source.score)
                weight = DAMAGED_WEIGHT * _EMPHASIS.get(damage.name, 1)
                yield Example(text, score, (damage.defect,), source.group, damage.name, weight)


def reformatted(
    sources: Sequence[Example], donors: Sequence[str], share: float, seed: int
) -> Iterator[Example]:
    """Each harmless form of this share of the sources, at the source's own score."""
    rng = random.Random(seed)
    for form in HARMLESS:
        for source in rng.sample(sources, round(share * len(sources))):
            text = form.apply(source.text, rng, donors)
            yield Example(text, source.score, (), source.group, form.name, HARMLESS_WEIGHT)
