"""Three tiny models that KenLM estimated from the text beside each, and their vocabulary.

    lmplz -o 5 --discount_fallback < harbour.txt > harbour.arpa

The same for market, and with `--prune 0 0 1` for pruned.
"""

import re
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

from model_export.language.estimation import read_arpa
from model_export.language.merging import merge
from model_export.language.vocabulary import make_lexicon

FOLDER = Path(__file__).parent / "models"
ARPA_FILES = [FOLDER / f"{name}.arpa" for name in ("harbour", "market", "pruned")]
LINES = [line for path in ARPA_FILES for line in path.with_suffix(".txt").read_text().splitlines()]
WORDS = sorted({word for line in LINES for word in line.split()})
LEXICON = make_lexicon(WORDS, {})

needs_kenlm = pytest.mark.skipif(not find_spec("kenlm"), reason="kenlm is not installed")


def arpa_of_ids(path):
    def as_ids(ngram):
        return " ".join(str(LEXICON.ids.get(word, word)) for word in ngram.group().split())

    return re.sub(r"(?<=\d\t)[^\t\n\d-][^\t\n]*", as_ids, path.read_text()).encode()


def genre_model(path):
    return read_arpa(arpa_of_ids(path), np.ones(len(LEXICON.words), np.uint8))


def store(models):
    """The three models over and over, the harbour's as the base."""
    names = ["base", *(f"genre{number}" for number in range(1, models))]
    return merge(dict(zip(names, cycle(map(genre_model, ARPA_FILES)), strict=False)))
