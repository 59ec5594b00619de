"""Describes every entry by its spelling and by the company it keeps in unlabelled text."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from model_export.data.corpora import edited_batches
from model_export.learning.arrays import Floats, Integers
from stream_app.analysis.layout import Analysis, Reserved, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.entries import ENDING_KEYS, ENDINGS, ending_keys, entries
from stream_app.analysis.tokeniser import Tokeniser

_GENRE_CHARACTERS = 40_000_000
_CONTEXT_WORDS = 1000
_DIMENSIONS = 64
_INFLECTIONS = ("s", "es", "ed", "d", "ing", "ly", "er", "est", "ness")


@dataclass(frozen=True)
class WordVectors:
    endings: Integers
    counts: Integers
    vectors: Floats
    spelling: sparse.csr_array


def _choose_endings(sample: Iterable[Analysis]) -> tuple[Integers, list[str]]:
    """Number the commonest endings of unknown words; each key gets the longest that it has."""
    unknown = (Reserved.UNKNOWN_WORD, Reserved.RARE_WORD)
    keys = np.concatenate([ending_keys(a)[np.isin(a.tokens["word"], unknown)] for a in sample])
    table, spellings = np.zeros(ENDING_KEYS, np.uint8), [""]
    for letters, wanted in ((1, 26), (2, 79), (3, ENDINGS - 106)):
        mask = 32**letters - 1
        counts = np.bincount(keys & mask, minlength=wanted)
        for key in np.argsort(-counts, kind="stable")[:wanted].tolist():
            table[np.arange(ENDING_KEYS) & mask == key] = len(spellings)
            spellings.append("".join(chr(96 + (key >> 5 * at & 31)) for at in range(letters))[::-1])
    return table, [mark + ending for ending in spellings for mark in ("???", "^^^")]


def _spelling(spellings: list[str], lexicon: Lexicon) -> sparse.csr_array:
    def clues(word: str) -> list[str]:
        stem = word.removesuffix("e")
        return [
            *(f"-{word[-size:]}" for size in range(1, 6) if len(word) > size),
            *(f"{word[:size]}-" for size in (2, 3) if len(word) > size + 1),
            *(f"+{end}" for end in _INFLECTIONS if {word + end, stem + end} & lexicon.ids.keys()),
            *(
                f"={end}"
                for end in _INFLECTIONS
                if word.endswith(end) and word.removesuffix(end) in lexicon.ids
            ),
            f"length {min(len(word), 6)}",
        ]

    counter = CountVectorizer(analyzer=clues, min_df=10, binary=True, dtype=np.float32)
    return sparse.csr_array(counter.fit_transform(spellings))


def _reduced(neighbours: sparse.csr_array) -> Floats:
    """The main directions of each entry's damped and rarity-weighted neighbour counts."""
    neighbours.data = np.log1p(neighbours.data)
    weighted = normalize(neighbours * (neighbours.sum(axis=0) + 1) ** -0.25)
    left, values, _ = randomized_svd(weighted, _DIMENSIONS, n_iter=3, random_state=0)
    return normalize(left * np.sqrt(values)) * 3


def learn_word_vectors(data: Path, lexicon: Lexicon) -> WordVectors:
    tokeniser, vocabulary = Tokeniser(lexicon), len(lexicon.words)
    endings, spellings = _choose_endings(
        map(tokeniser.analyse, edited_batches(data, _GENRE_CHARACTERS // 20))
    )
    size = vocabulary + len(spellings)
    sides = [sparse.csr_array((size, _CONTEXT_WORDS + ENDINGS), dtype=np.float32)] * 2
    counts, inner, capitals = (np.zeros(size, np.int64) for _ in range(3))
    listed = np.zeros(size, np.uint16)
    for analysis in map(tokeniser.analyse, edited_batches(data, _GENRE_CHARACTERS)):
        tokens, firsts = analysis.tokens, analysis.sentences["first"]
        entry = entries(analysis, {"endings": endings}, vocabulary)
        by_ending = endings[ending_keys(analysis)].astype(np.int32) + _CONTEXT_WORDS
        context = np.where(entry < _CONTEXT_WORDS, entry, by_ending)
        before, after = np.roll(context, 1), np.roll(context, -1)
        before[firsts], after[firsts - 1] = Reserved.SENTENCE_START, Reserved.SENTENCE_END
        ones = np.ones(len(entry), np.float32)
        sides = [
            side + sparse.csr_array((ones, (entry, beside)), side.shape)
            for side, beside in zip(sides, (before, after), strict=True)
        ]
        inside = before != Reserved.SENTENCE_START
        capitalised = tokens["shape"] & Shape.CAPITALISED > 0
        counts += np.bincount(entry, minlength=size)
        inner += np.bincount(entry[inside], minlength=size)
        capitals += np.bincount(entry[inside & capitalised], minlength=size)
        listed[entry] = tokens["listed"]
    listed[vocabulary:] = 0
    capital_share = (capitals + 0.5) / (inner + 1)
    vectors = np.column_stack(
        [
            *map(_reduced, sides),
            *(listed >> bit & 1 for bit in range(8)),
            *(capital_share > share for share in (0.05, 0.2, 0.5, 0.8, 0.95)),
        ]
    )
    spelling = _spelling([*lexicon.words, *spellings], lexicon)
    return WordVectors(endings, counts, vectors.astype(np.float32), spelling)
