"""The same numbers as the fused table, from KenLM itself: the reference, and far slower."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from stream_app.analysis.layout import STEPS_PER_DECADE, Analysis
from stream_app.cache import cached_file
from stream_app.errors import ReadgateError

from .store import NgramStore, read_genres

_STEPS = int(STEPS_PER_DECADE)


def load_kenlm(path: Path) -> Any:
    try:
        import kenlm
    except ImportError as error:
        raise ReadgateError(
            "this needs the kenlm package, which does not compile on Python 3.13 or later; "
            "use 3.11 or 3.12, and `make install` or `pip install kenlm`"
        ) from error
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(path), config)
    # KenLM quotes the file in its message, and fails to decode that if the file is not text.
    except (OSError, UnicodeDecodeError) as error:
        cause = " ".join(str(error).split()) if path.is_file() else "there is no such file"
        raise ReadgateError(f"{path} is not a KenLM model: {cause[:500]!a}") from error


def write_arpa(store: NgramStore, words: Sequence[str], genre: str, file: IO[bytes]) -> None:
    model = store.genres.index(genre)
    spellings = np.array(words, dtype=object)
    logarithms = np.array([str(-cost / _STEPS) for cost in range(256)], dtype=object)
    lines = ["\\data\\"]
    for length, level in enumerate(store.levels, 1):
        lines.append(f"ngram {length}={len(level.costs[model]) + (length == 1)}")
    for length, (level, ids) in enumerate(zip(store.levels, store.spelled_out(), strict=True), 1):
        lines.append(f"\n\\{length}-grams:")
        if length == 1:
            # KenLM requires <unk>; the tokeniser maps every word into the vocabulary.
            lines.append("-7\t<unk>\t0")
        columns = [
            logarithms[level.costs[model]].tolist(),
            list(map(" ".join, spellings[ids[level.held_by(model)]].tolist())),
        ]
        if length < len(store.levels):
            columns.append(logarithms[level.backoffs[model]].tolist())
        lines.extend(map("\t".join, zip(*columns, strict=True)))
    content = "\n".join([*lines, "\n\\end\\\n"]).encode()
    file.writelines([_comment(content), b"\n", content])


def arpa_file(ngrams: Path, checksum: str, words: Sequence[str], genre: str) -> Path:
    """Keeps one of a bundle's models as an ARPA file in the cache."""
    with np.load(ngrams) as arrays:
        number = read_genres(arrays)[0].index(genre)
    spellings = zlib.crc32("\n".join(words).encode())

    def write(file: IO[bytes]) -> None:
        write_arpa(_store(ngrams, checksum), words, genre, file)

    name = f"model-{checksum[:24]}-{spellings:08x}-{number}.arpa"
    try:
        if not _is_whole(path := cached_file(name, write)):
            path.unlink(missing_ok=True)
        return cached_file(name, write)
    except OSError as error:
        raise ReadgateError(
            f"cannot cache the language models as ARPA files ({error}); "
            "set READGATE_CACHE_DIR to a writable folder"
        ) from error


def _is_whole(arpa: Path) -> bool:
    comment, _, content = arpa.read_bytes().partition(b"\n")
    return comment == _comment(content)


def _comment(content: bytes) -> bytes:
    return b"# CRC-32 %08x" % zlib.crc32(content)


@lru_cache(maxsize=1)
def _store(ngrams: Path, _checksum: str) -> NgramStore:
    with np.load(ngrams) as arrays:
        return NgramStore.from_arrays(arrays)


class KenlmEngine:
    def __init__(self, arpa_files: Iterable[Path], words: Sequence[str]) -> None:
        self._models = [load_kenlm(path) for path in arpa_files]
        self._words = np.array([word.encode() for word in words], dtype=object)
        base = self._models[0]
        self._rarity = _steps([base.score(word, bos=False, eos=False) for word in self._words])

    def annotate(self, analysis: Analysis) -> None:
        tokens = analysis.tokens
        words = self._words[tokens["word"]].tolist()
        lines = [b" ".join(words[first:end]) for first, end, *_ in analysis.sentences.tolist()]
        totals = [[model.score(line) for line in lines] for model in self._models]
        analysis.genre_surprisal = np.ascontiguousarray(_steps(totals).T)
        scores = [each for line in lines for each in self._models[0].full_scores(line, eos=False)]
        tokens["surprisal"] = _steps([score for score, _, _ in scores])
        tokens["order"] = [order for _, order, _ in scores]
        tokens["rarity"] = self._rarity[tokens["word"]]


def _steps(logarithms: Sequence[Any]) -> Any:
    return np.rint(np.array(logarithms) * -_STEPS).astype(np.int32)
