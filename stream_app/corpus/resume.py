"""Notes which inputs a run has finished, so that a later run can skip them."""

import contextlib
import hashlib
import os
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from stream_app.corpus.counts import Counts
from stream_app.corpus.draft import remove_output
from stream_app.corpus.output import Output
from stream_app.documents.files import Source
from stream_app.scoring.bundle import MANIFEST, SHIPPED, sha256
from stream_app.scoring.options import Options
from stream_app.scoring.packs import SHIPPED_PACKS


def settings_of(options: Options, *others: object) -> str:
    """Gives all but the input that decides the outputs. A manifest has its model's checksums."""
    folders = [SHIPPED, SHIPPED_PACKS, *([options.model] if options.model else [])]
    files = [path for folder in folders for path in sorted(Path(folder).rglob(MANIFEST))]
    files += [Path(options.kenlm_model)] if options.kenlm_model else []
    # A pipe has been read by now, and may have held anything.
    checksums = [sha256(path) if path.is_file() else os.urandom(16) for path in files]
    reads_pdf = bool(find_spec("pypdfium2"))  # Without it, a record's PDF is a dead letter.
    return repr((version("readgate"), reads_pdf, options, checksums, others))


class Journal:
    """Has a note for each finished input, and that input's dead letters."""

    def __init__(self, output_folder: Path, settings: str) -> None:
        self.folder = output_folder / ".readgate-resume"
        self._settings = settings
        self._fingerprints: dict[Source, str] = {}

    def path(self, source: Source, suffix: str) -> Path:
        return self.folder / (hashlib.sha256(os.fsencode(source.relative)).hexdigest() + suffix)

    def dead_letters(self, sources: list[Source]) -> Output:
        output = Output(f"{self.folder}/", [], "original", "jsonl")
        output.path_of = {source: self.path(source, ".jsonl") for source in sources}
        return output

    def finished(self, source: Source, outputs: list[Path]) -> Counts | None:
        """Gives the input's counts, unless it, the settings or its outputs have changed since."""
        # A kill may cut a note.
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            note = orjson.loads(self.path(source, ".json").read_bytes())
            if note["state"] == self._state(source, outputs):
                return Counts(**note["counts"])
        return None

    def note(self, source: Source, outputs: list[Path], counts: Counts) -> None:
        self.folder.mkdir(exist_ok=True)
        path = self.path(source, ".json")
        if source.failed or source not in self._fingerprints:
            path.unlink(missing_ok=True)
        else:
            note = {"state": self._state(source, outputs), "counts": counts}
            path.write_bytes(orjson.dumps(note))

    def clear(self, sources: list[Source]) -> None:
        for source in sources:
            self.path(source, ".json").unlink(missing_ok=True)
            remove_output(self.path(source, ".jsonl"))
        with contextlib.suppress(OSError):  # A run on other inputs may share the folder.
            self.folder.rmdir()

    def take_fingerprint(self, source: Source) -> None:
        """It is taken before reading, so that a file that changes meanwhile is read again."""
        with contextlib.suppress(OSError):  # The reader reports it.
            if source.path and source.path.is_file():
                reading = source.name, source.type, source.type_is_stated, source.encoding
                facts = repr((self._settings, reading, sha256(source.path)))
                self._fingerprints[source] = hashlib.sha256(facts.encode()).hexdigest()

    def _state(self, source: Source, outputs: list[Path]) -> list[Any]:
        statuses = [path.stat() if path.exists() else None for path in outputs]
        return [self._fingerprints[source], *(s and [s.st_size, s.st_mtime_ns] for s in statuses)]
