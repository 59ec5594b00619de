"""Files derived from a bundle, written once and shared by every worker on a host."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO


def cache_folder() -> Path:
    if chosen := os.environ.get("READGATE_CACHE_DIR"):
        return Path(chosen)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "readgate").expanduser()
    except RuntimeError as error:
        # A container may run as a user that it does not know.
        raise FileNotFoundError("this user has no home folder") from error


def cached_file(name: str, write: Callable[[IO[bytes]], object]) -> Path:
    """The cache's file of this name, made by `write` if missing. No reader sees it half-written."""
    path = cache_folder() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, name)
            with draft.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    return path
