"""What training one model adds to a bundle."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from .arrays import Arrays


@dataclass(frozen=True)
class Trained:
    # A file is given as its bytes, or as the arrays of an .npz.
    files: Mapping[str, bytes | Arrays]
    # Entries of the manifest's metrics, and other fields of the manifest.
    metrics: Mapping[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] = field(default_factory=dict)


def announce(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
