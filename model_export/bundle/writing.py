"""Writes a bundle's files, and last the manifest that makes them one."""

import hashlib
import io
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import MANIFEST, Bundle
from stream_app.scoring.manifest import Manifest
from stream_app.scoring.packs import ADDED_PACKS, packs_in


def npz_bytes(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def check_destination(folder: Path) -> None:
    if not folder.exists() or (folder / MANIFEST).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise ReadgateError(f"{folder} exists and is not a bundle; choose a new or empty folder")


def write_bundle(folder: Path, files: Mapping[str, bytes], manifest: Manifest) -> Bundle:
    """The manifest's version gains a digest of the files, so that no two models share one."""
    folder.mkdir(parents=True, exist_ok=True)
    checksums = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    digest = hashlib.sha256("".join(checksums.values()).encode()).hexdigest()
    manifest = replace(manifest, version=f"{manifest.version}-{digest[:8]}", files=checksums)
    for name, content in {**files, MANIFEST: manifest.serialise()}.items():
        draft = folder / f"{name}.part"
        draft.write_bytes(content)
        draft.replace(folder / name)
    return Bundle.open(folder)


def copy_added_packs(base: Bundle, output: Path) -> None:
    """They are bundles of their own, so the manifest does not list them."""
    if base.folder != output.resolve():
        for code, folder in packs_in(base.folder / ADDED_PACKS).items():
            shutil.copytree(folder, output / ADDED_PACKS / code, dirs_exist_ok=True)
