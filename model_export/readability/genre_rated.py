"""Passages that the language models never saw, with the score that is usual for their source.

Nobody read them. They are weak evidence, of registers that the rated passages have little of.
"""

import random
from collections import defaultdict
from pathlib import Path

from model_export.data.corpora import genre_files, is_held_out
from model_export.data.json_lines import read_json_lines

from .examples import Example

_WEIGHT = 0.25
# For each source: its score, its defects, and how many passages to take at most.
_EDITED = (4.75, (), 70)
_INFORMAL = (4.5, (), 40)
_SOURCES: dict[str, tuple[float, tuple[str, ...], int]] = {
    "enwiki": (4.75, (), 300),
    "litbank": (4.75, (), 200),
    **dict.fromkeys(("ntrex", "wikinews", "congress-press", "voa-m2e2", "18f"), _EDITED),
    **dict.fromkeys(("oanc-science", "oanc-government", "scotus", "python-peps"), _INFORMAL),
    **dict.fromkeys(("rubenerd", "inkdroid", "se-onstartups", "se-beer"), _INFORMAL),
    **dict.fromkeys(("crd3", "changelog-podcasts", "white-house-briefings"), (4.0, (), 50)),
    "mlqe": (2.0, ("translation", "disjointed"), 300),
    "wmt17-19-zh": (3.0, ("translation",), 300),
    "flores-ar": (3.0, ("translation",), 80),
}


def genre_rated(data: Path, seed: int = 0) -> list[Example]:
    rng = random.Random(seed)
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for path in genre_files(data).values():
        for document in read_json_lines(path):
            if document["source"] in _SOURCES and is_held_out(document):
                passages = _passages(document["text"], rng)[:6]
                found[document["source"]] += [(text, document["group"]) for text in passages]
    return [
        Example(text, score, defects, group, "genre_rated", _WEIGHT)
        for source, (score, defects, most) in _SOURCES.items()
        for text, group in rng.sample(found[source], min(most, len(found[source])))
    ]


def _passages(text: str, rng: random.Random) -> list[str]:
    passages, paragraphs, words, wanted = [], [], 0, rng.randint(50, 220)
    for paragraph in text.split("\n\n"):
        paragraphs.append(paragraph)
        words += len(paragraph.split())
        if words >= wanted:
            passages.append("\n\n".join(paragraphs))
            paragraphs, words, wanted = [], 0, rng.randint(50, 220)
    return passages
