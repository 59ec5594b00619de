"""One 5-gram modified Kneser-Ney model from text, estimated by KenLM over the shared vocabulary."""

import re
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from model_export.data.corpora import in_batches
from stream_app.analysis.layout import STEPS_PER_DECADE, Reserved, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.ngrams.store import ORDER
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import ReadgateError

from .lmplz import find_lmplz

TOP_WORDS = 3000
MIN_TOKENS = 1000
# From this many tokens, n-grams of each length that were seen no more often than this are dropped.
_PRUNING = (
    (25_000_000, "0 1 5 9 12"),
    (8_000_000, "0 3 5 9 12"),
    (1_500_000, "0 2 4 6 8"),
    (100_000, "0 1 2 3 4"),
    (0, "0"),
)


@dataclass(frozen=True)
class GenreModel:
    """Each list has an array for each length of n-gram. A row of `ngrams` holds word ids."""

    ngrams: list[NDArray[np.uint16]]
    costs: list[NDArray[np.uint8]]
    backoffs: list[NDArray[np.uint8]]
    top_words: NDArray[np.uint8]


def estimate(texts: Iterable[str], lexicon: Lexicon, pruning: str | None = None) -> GenreModel:
    size = len(lexicon.words)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        with corpus.open("w") as file:
            tokens, word_counts = _write_ids(texts, lexicon, file)
        if tokens < MIN_TOKENS:
            raise ReadgateError(f"a genre needs {MIN_TOKENS} tokens of text or more; got {tokens}")
        pruning = pruning or next(counts for least, counts in _PRUNING if tokens >= least)
        options = (
            f"-o {ORDER} -S {max(tokens // 15_000, 200)}M --vocab_pad {size} --discount_fallback"
        )
        paths = ["-T", f"{scratch}/", "--text", str(corpus)]
        run = subprocess.run(
            [find_lmplz(), *options.split(), *paths, "--prune", *pruning.split()],
            capture_output=True,
        )
    if run.returncode:
        raise ReadgateError(f"lmplz failed: {run.stderr.decode(errors='replace')[-400:].strip()}")
    top_words = np.zeros(size, dtype=np.uint8)
    word_counts[: Reserved.FIRST_WORD] = 0
    commonest = np.argsort(-word_counts, kind="stable")[:TOP_WORDS]
    top_words[commonest] = word_counts[commonest] > 0
    return read_arpa(run.stdout, top_words)


def read_arpa(arpa: bytes, top_words: NDArray[np.uint8]) -> GenreModel:
    """Read a model whose words are ids. Words that it never saw get the probability of <unk>."""
    size = len(top_words)
    arpa = arpa.replace(b"<s>", b"0").replace(b"</s>", b"1").replace(b"<unk>", b"%d" % size)
    model = GenreModel([], [], [], top_words)
    for length, section in enumerate(re.split(rb"\\\d-grams:|\\end\\", arpa)[1:-1], 1):
        rows = np.fromstring(section.strip(), sep=" ").reshape(-1, length + 1 + (length < ORDER))
        if length == 1:
            seen, rows = rows, np.zeros((size + 1, 3))
            rows[:, 0], rows[:, 1] = seen[seen[:, 1] == size, 0], np.arange(size + 1)
            rows[seen[:, 1].astype(int)] = seen
            rows[Reserved.SENTENCE_START, 0] = 0
            rows = rows[:size]
        model.ngrams.append(rows[:, 1 : length + 1].astype(np.uint16))
        model.costs.append(_quantise(rows[:, 0]))
        model.backoffs.append(_quantise(rows[:, -1] * (length < ORDER)))
    return model


def _quantise(logarithms: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.clip(np.rint(logarithms * -int(STEPS_PER_DECADE)), 0, 255).astype(np.uint8)


def _write_ids(
    texts: Iterable[str], lexicon: Lexicon, file: IO[str]
) -> tuple[int, NDArray[np.int64]]:
    """Write one sentence a line; return the number of tokens and the count of each word."""
    tokeniser, size = Tokeniser(lexicon), len(lexicon.words)
    spellings = np.array([f"{id}{end}" for end in " \n" for id in range(size)], dtype=object)
    tokens, word_counts = 0, np.zeros(size, dtype=np.int64)
    for batch in in_batches(texts):
        analysis = tokeniser.analyse(batch)
        ids = analysis.tokens["word"].astype(np.int64)
        tokens += len(ids)
        word_counts += np.bincount(ids[analysis.tokens["shape"] & Shape.WORD > 0], minlength=size)
        ids[analysis.sentences["end"] - 1] += size
        file.write("".join(spellings[ids].tolist()))
    return tokens, word_counts
