"""The file of --sites as it was read, so that a scorer sent to another process keeps its rules."""

import os
from dataclasses import dataclass
from pathlib import Path

from stream_app.errors import ReadgateError


@dataclass(frozen=True)
class SitesFile:
    path: str
    content: bytes

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "SitesFile":
        if isinstance(path, SitesFile):
            return path
        try:
            return SitesFile(os.fspath(path), Path(path).read_bytes())
        except OSError as error:
            raise ReadgateError(f"cannot read the rules in {path}: {error}") from error

    def __fspath__(self) -> str:
        return self.path

    __str__ = __fspath__
