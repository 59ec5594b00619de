"""Keeps each stage's result outside the checkout, keyed by all that could change it."""

import hashlib
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import orjson

from model_export.bundle.code_key import code_key
from model_export.bundle.stages import STAGES
from model_export.bundle.writing import npz_bytes, write_bundle
from model_export.data.folder import checksums
from model_export.learning.trained import Trained, announce
from stream_app.cache import cache_folder, cached_file
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.manifest import Manifest

_FACTS = "facts.json"


class StageCache:
    def __init__(self, data: Path, options: Mapping[str, Any]) -> None:
        self._data, self._options, self._checksums = data, options, checksums(data)

    def run(self, name: str, done: Mapping[str, Trained]) -> Trained:
        stage = STAGES[name]
        files, manifest = assemble((done[need] for need in stage.needs), Manifest("draft"))
        options = {option: self._options[option] for option in stage.options}
        inputs = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
        key = orjson.dumps([code_key(stage.train.__module__), self._checksums, inputs, options])
        entry = f"stage-{name}-{hashlib.sha256(key).hexdigest()[:16]}.zip"

        def train(file: IO[bytes]) -> None:
            announce(f"{name}: training")
            with tempfile.TemporaryDirectory() as scratch:
                draft = write_bundle(Path(scratch), files, manifest)
                _pack(stage.train(self._data, draft, **options), file)

        if (cache_folder() / entry).exists():
            announce(f"{name}: unchanged, in {cache_folder() / entry}")
        return _unpack(cached_file(entry, train))


def taken_from(base: Bundle, name: str) -> Trained:
    announce(f"{name}: reusing that of {base.folder}")
    stage, manifest = STAGES[name], base.manifest
    if stage.optional and stage.files[0] not in manifest.files:
        return Trained({})
    # Only the first file is required: a bundle may lack the full profile or the quick regressor.
    files = stage.files[0], *(file for file in stage.files[1:] if file in manifest.files)
    return Trained(
        {file: base.read(file) for file in files},
        {key: manifest.metrics[key] for key in stage.metrics if key in manifest.metrics},
        {field: getattr(manifest, field) for field in stage.fields},
    )


def assemble(results: Iterable[Trained], manifest: Manifest) -> tuple[dict[str, bytes], Manifest]:
    files: dict[str, bytes] = {}
    for result in results:
        files |= _contents(result)
        manifest = replace(
            manifest, metrics={**manifest.metrics, **result.metrics}, **result.fields
        )
    return files, manifest


def _contents(result: Trained) -> dict[str, bytes]:
    return {
        name: content if isinstance(content, bytes) else npz_bytes(content)
        for name, content in result.files.items()
    }


def _pack(result: Trained, file: IO[bytes]) -> None:
    facts = orjson.dumps([result.metrics, result.fields], option=orjson.OPT_SERIALIZE_NUMPY)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in {**_contents(result), _FACTS: facts}.items():
            archive.writestr(name, content)


def _unpack(path: Path) -> Trained:
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    metrics, fields = orjson.loads(files.pop(_FACTS))
    return Trained(files, metrics, fields)
