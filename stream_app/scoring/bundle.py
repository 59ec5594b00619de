"""A model bundle: one folder of arrays and ONNX files, checked against its manifest."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.lexicon import Lexicon
from stream_app.errors import BundleError, ReadgateError

from .manifest import Manifest

SHIPPED = Path(__file__).parent.parent / "model"
MANIFEST = "manifest.json"
LEXICON = "lexicon.npz"
NGRAMS = "ngrams.npz"
SYNTAX = "syntax.npz"
VECTORS = "vectors.npz"
REASONS = "reasons.onnx"
QUICK_REGRESSOR = "readability-quick.onnx"
REGRESSORS = {"fast": "readability.onnx", "full": "readability-full.onnx"}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Bundle:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest

    @classmethod
    def open(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        """The bundle in `folder`, or the shipped one."""
        folder = SHIPPED if folder is None else Path(folder).resolve()
        try:
            return cls._checked(folder)
        except OSError as error:
            raise BundleError(f"cannot read the bundle in {folder}: {error}") from error

    @classmethod
    def _checked(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).is_file():
            raise BundleError(f"{folder} is not a model bundle: it has no {MANIFEST}")
        bundle = cls(folder, Manifest.parse((folder / MANIFEST).read_bytes()))
        for name, expected in bundle.manifest.files.items():
            if Path(name).name != name or not (folder / name).is_file():
                raise BundleError(f"the bundle in {folder} lacks its file {name!r}")
            if sha256(folder / name) != expected:
                raise BundleError(
                    f"{folder / name} does not match its checksum: it is damaged or was changed"
                )
        return bundle

    def checksum(self, name: str) -> str:
        if name not in self.manifest.files:
            raise BundleError(f"the bundle in {self.folder} has no {name}")
        return self.manifest.files[name]

    def path(self, name: str) -> Path:
        self.checksum(name)
        return self.folder / name

    def read(self, name: str) -> bytes:
        return self.path(name).read_bytes()

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        with self.parsing(name), np.load(self.path(name)) as arrays:
            return dict(arrays)

    @contextmanager
    def parsing(self, name: str) -> Iterator[None]:
        """Report a file that has the right checksum but the wrong content."""
        try:
            yield
        except ReadgateError:
            raise
        except Exception as error:  # zipfile, its codecs and NumPy's header parser share no base
            raise BundleError(f"{self.folder / name} is malformed: {error!r}") from error

    @cached_property
    def lexicon(self) -> Lexicon:
        with self.parsing(LEXICON):
            return Lexicon.from_arrays(self.arrays(LEXICON))
