"""A model bundle: one folder of arrays and ONNX files, checked against its manifest."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.ngrams.store import read_genres
from stream_app.errors import BundleError, OutOfMemory, ReadgateError

from .manifest import Manifest, read_fields
from .upgrade import upgrade

SHIPPED = Path(__file__).parent.parent / "model"
MANIFEST = "manifest.json"
LEXICON = "lexicon.npz"
NGRAMS = "ngrams.npz"
CHARACTERS = "characters.npz"  # of the generic judge, in place of n-grams
SYNTAX = "syntax.npz"
VECTORS = "vectors.npz"
BAG_OF_WORDS = "wording.npz"
COHERENCE = "coherence.json"
REASONS = "reasons.onnx"
QUICK_REGRESSOR = "readability-quick.onnx"
REGRESSORS = {"fast": "readability.onnx", "full": "readability-full.onnx"}
PAPER_REGRESSOR = "readability-paper.onnx"
PROFILES = REGRESSORS | {"paper": PAPER_REGRESSOR}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Bundle:
    def __init__(self, folder: Path) -> None:
        if not (folder / MANIFEST).is_file():
            raise BundleError(f"{folder} is not a model bundle: it has no {MANIFEST}")
        stored = read_fields((folder / MANIFEST).read_bytes())
        self._upgraded = upgrade(stored, self._read_shipped)
        self.folder, self.manifest = folder, Manifest.checked(self._upgraded.fields)
        for name, expected in self.manifest.files.items():
            if Path(name).name != name or not (folder / name).is_file():
                raise BundleError(f"the bundle in {folder} lacks its file {name!r}")
            if sha256(folder / name) != expected:
                raise BundleError(
                    f"{folder / name} does not match its checksum: it is damaged or was changed"
                )

    @classmethod
    def open(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        """Opens the bundle in `folder`, or the shipped one."""
        folder = SHIPPED if folder is None else Path(folder).resolve()
        try:
            return cls(folder)
        except OSError as error:
            raise BundleError(f"cannot read the bundle in {folder}: {error}") from error

    def has(self, name: str) -> bool:
        """A borrowed file counts too, though the manifest may not list it."""
        return name in self.manifest.files or name in self._upgraded.files

    @property
    def borrows_coherence(self) -> bool:
        """Whether its coherence regressor no longer fits, so that the shipped one stands in."""
        return self._upgraded.borrows_coherence

    def checksum(self, name: str) -> str:
        if name not in self.manifest.files:
            raise BundleError(f"the bundle in {self.folder} has no {name}")
        return self.manifest.files[name]

    def path(self, name: str) -> Path:
        self.checksum(name)
        return self.folder / name

    def read(self, name: str) -> bytes:
        with self.parsing(name):
            borrow = self._upgraded.files.get(name)
            return borrow() if borrow else self._read_stored(name)

    def _read_stored(self, name: str) -> bytes:
        return self.path(name).read_bytes()

    def _read_shipped(self, name: str) -> bytes:
        return self._shipped._read_stored(name)

    @cached_property
    def _shipped(self) -> "Bundle":
        return Bundle.open()

    def arrays(self, name: str, *only: str) -> dict[str, NDArray[Any]]:
        with self.parsing(name), np.load(io.BytesIO(self.read(name))) as stored:
            arrays = {key: stored[key] for key in stored if key in only or not only}
        return {**self._upgraded.arrays.get(name, {}), **arrays}

    @contextmanager
    def parsing(self, name: str) -> Iterator[None]:
        """Reports a file that has the right checksum but the wrong content."""
        try:
            yield
        except ReadgateError:
            raise
        except MemoryError as error:
            detail = f" ({error})" if str(error) else ""
            raise OutOfMemory(
                f"ran out of memory while loading {self.folder / name}{detail}; "
                "give the process more"
            ) from error
        except Exception as error:  # zipfile, its codecs and NumPy's header parser share no base
            raise BundleError(f"{self.folder / name} is malformed: {error!r}") from error

    def inputs(self, profile: str) -> set[str]:
        """Names the features that the bundle's models read under this profile."""
        manifest = self.manifest
        names = {*manifest.inputs(profile), *manifest.quick_features, *manifest.defect_features}
        if COHERENCE in manifest.files:
            with self.parsing(COHERENCE):
                settings = orjson.loads(self.read(COHERENCE))
                names.update(settings["features"], settings["tree_features"])
        return names

    @cached_property
    def lexicon(self) -> Lexicon:
        with self.parsing(LEXICON):
            return Lexicon.from_arrays(self.arrays(LEXICON))

    @property
    def genres(self) -> tuple[str, ...]:
        return self._language_models[0]

    @property
    def top_words(self) -> NDArray[np.uint8]:
        return self._language_models[1]

    @cached_property
    def _language_models(self) -> tuple[tuple[str, ...], NDArray[np.uint8]]:
        with self.parsing(NGRAMS), np.load(self.path(NGRAMS)) as arrays:
            genres, top_words = read_genres(arrays)
        if len(top_words) != len(self.lexicon.words):
            raise BundleError("the bundle's n-grams and its lexicon differ in vocabulary")
        if not set(self.manifest.added_genres) <= set(genres[1:]):
            raise BundleError("the bundle's manifest names added genres that it does not hold")
        return genres, top_words
