"""The slow stages of a build, each cached outside the checkout once it is done."""

import hashlib
import io
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from model_export.bundle.writing import npz_bytes, write_bundle
from model_export.data.corpora import genre_files, modelled_texts
from model_export.discourse.train import train_discourse
from model_export.language.lmplz import find_lmplz
from model_export.language.train import train_lexicon, train_ngrams
from model_export.language.word_vectors import train_word_vectors
from model_export.syntax.train import train_syntax
from stream_app.cache import cache_folder
from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import LEXICON, NGRAMS, SYNTAX, VECTORS, Bundle, sha256
from stream_app.scoring.manifest import Manifest
from stream_app.scoring.pipeline import Pipeline

FOLDERS = ("corpora", "crawl", "lexicon", "mixed", "rated", "treebanks")
_METRICS = "metrics.json"

Made = tuple[dict[str, bytes], dict[str, Any]]


class Stages:
    """The cache is keyed by the data alone: after a change to a stage's code, delete its file."""

    def __init__(self, data: Path) -> None:
        if missing := [name for name in FOLDERS if not (data / name).is_dir()]:
            raise ReadgateError(f"{data} is not the data folder: it lacks {', '.join(missing)}")
        checksums = "".join(map(sha256, sorted(data.glob("*/*.zst"))))
        self.data = data
        self.folder = (
            cache_folder() / f"stages-{hashlib.sha256(checksums.encode()).hexdigest()[:12]}"
        )
        self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, name: str, make: Callable[[], bytes]) -> bytes:
        path = self.folder / name
        announce(f"{name}: {'reusing ' + str(path) if path.exists() else 'training'}")
        if not path.exists():
            draft = path.with_name(f"{name}.part")
            draft.write_bytes(make())
            draft.replace(path)
        return path.read_bytes()

    def run_files(self, name: str, make: Callable[[], Made]) -> Made:
        """A stage that gives several files and their metrics."""

        def packed() -> bytes:
            files, metrics = make()
            buffer = io.BytesIO()
            with zipfile.ZipFile(buffer, "w") as archive:
                archive.writestr(_METRICS, orjson.dumps(metrics, option=orjson.OPT_SERIALIZE_NUMPY))
                for file, content in files.items():
                    archive.writestr(file, content)
            return buffer.getvalue()

        with zipfile.ZipFile(io.BytesIO(self.run(f"{name}.zip", packed))) as archive:
            files = {file: archive.read(file) for file in archive.namelist()}
        return files, orjson.loads(files.pop(_METRICS))

    def analysers(self) -> Bundle:
        """A bundle that computes features, and has no regressor yet."""
        if not (self.folder / NGRAMS).exists():
            find_lmplz()
        data, draft = self.data, self.folder / "draft"
        files = {LEXICON: self.run(LEXICON, lambda: npz_bytes(train_lexicon(data).to_arrays()))}
        lexicon = write_bundle(draft, files, Manifest("draft")).lexicon
        texts = modelled_texts(genre_files(data).values())
        for name, train in {
            NGRAMS: lambda: npz_bytes(train_ngrams(data, lexicon).to_arrays()),
            VECTORS: lambda: npz_bytes({"vectors": train_word_vectors(texts, lexicon)}),
            SYNTAX: lambda: npz_bytes(train_syntax(data, lexicon)),
        }.items():
            files[name] = self.run(name, train)
        pipeline = Pipeline(write_bundle(draft, files, Manifest("draft")))
        made, metrics = self.run_files(
            "discourse", lambda: train_discourse(data, lexicon, pipeline.analyse)
        )
        return write_bundle(draft, files | made, Manifest("draft", metrics={"discourse": metrics}))


def announce(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
