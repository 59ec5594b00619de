"""Keeps each stage's result outside the checkout, keyed by all that could change it."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import orjson

from model_export.learning.trained import Trained, announce
from stream_app.cache import cache_folder, cached_file
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.manifest import Manifest

from .code_key import code_key
from .stages import STAGES
from .writing import npz_bytes, write_bundle


def run_stage(
    name: str, done: Mapping[str, Trained], data: Path, checksums: Any, options: Mapping[str, Any]
) -> Trained:
    """`checksums` are those of the data, and `done` holds the stages that this one needs."""
    stage = STAGES[name]
    files, manifest = assemble((done[need] for need in stage.needs), Manifest("draft"))
    options = {option: options[option] for option in stage.options}
    inputs = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
    key = orjson.dumps([code_key(stage.train.__module__), checksums, inputs, options])
    entry = f"stage-{name}-{hashlib.sha256(key).hexdigest()[:16]}.pickle"

    def train(file: IO[bytes]) -> None:
        announce(f"{name}: training")
        with tempfile.TemporaryDirectory() as scratch:
            result = stage.train(data, write_bundle(Path(scratch), files, manifest), **options)
        pickle.dump(replace(result, files=assemble([result], manifest)[0]), file)

    if (cache_folder() / entry).exists():
        announce(f"{name}: unchanged, in {cache_folder() / entry}")
    return pickle.loads(cached_file(entry, train).read_bytes())


def taken_from(base: Bundle, name: str) -> Trained:
    announce(f"{name}: reusing that of {base.folder}")
    stage, manifest = STAGES[name], base.manifest
    # Only the first file is required: a bundle may lack the full profile or the quick regressor.
    files = stage.files[0], *(file for file in stage.files[1:] if base.has(file))
    return Trained(
        {file: base.read(file) for file in files},
        {key: manifest.metrics[key] for key in stage.metrics if key in manifest.metrics},
        {field: getattr(manifest, field) for field in stage.fields},
    )


def assemble(results: Iterable[Trained], manifest: Manifest) -> tuple[dict[str, bytes], Manifest]:
    files = {}
    for result in results:
        for name, content in result.files.items():
            files[name] = content if isinstance(content, bytes) else npz_bytes(content)
        metrics = {**manifest.metrics, **result.metrics}
        manifest = replace(manifest, metrics=metrics, **result.fields)
    return files, manifest
