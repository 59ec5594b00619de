"""What the benchmark needs besides timings: fastText's model, and the peers' accuracy.

These take minutes, so they stay in the cache until `--prepare` makes them again.
"""

import re
import statistics
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import orjson

from benchmarks.scoring import training
from benchmarks.scoring.inputs import Inputs
from benchmarks.scoring.peers import DATATROVE, FASTTEXT, KENLM, RESILIPARSE, TRAFILATURA, Ask

_WORD = re.compile(r"\w+")


def of_peers(ask: Ask, inputs: Inputs, data: Path | None, file: Path) -> dict[str, float]:
    """Pearson r on the mixed set for a filter, and F for an extractor. Empty without `data`."""
    if not file.exists():
        print("Training fastText and measuring the peers' accuracy, once.", file=sys.stderr)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(orjson.dumps(_measure(ask, inputs, data)))
    return orjson.loads(file.read_bytes())


def _measure(ask: Ask, inputs: Inputs, data: Path | None) -> dict[str, float]:
    if not data:
        ask("train_fasttext", training.stand_in_rows(inputs.extracted))
        return {}
    rows = training.recipe_rows(data)
    texts, truth = ([row[key] for row in rows if row["measured"]] for key in ("text", "label"))
    ratings = {name: ask("apply", name, texts) for name in (DATATROVE, KENLM)}
    found = {
        name: word_f(ask("apply", name, inputs.html), inputs.gold)
        for name in (TRAFILATURA, RESILIPARSE)
    }
    ratings[FASTTEXT] = ask("train_fasttext", rows)
    return found | {name: statistics.correlation(own, truth) for name, own in ratings.items()}


def word_f(texts: Sequence[str], golds: Sequence[str]) -> float:
    """The mean over pages of F, by the words that a text shares with the gold main text."""

    def f(text: str, gold: str) -> float:
        found, wanted = (Counter(_WORD.findall(each.lower())) for each in (text, gold))
        return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)

    return statistics.fmean(f(text, gold) for text, gold in zip(texts, golds, strict=True))
