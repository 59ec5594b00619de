"""Splits a corpus by route, records unchanged."""

from collections import Counter
from pathlib import Path
from typing import Self

from stream_app.corpus.batches import ScoredBatch
from stream_app.corpus.writers import WRITERS, Writer
from stream_app.documents import Record
from stream_app.documents.files.source import PAGE_TYPES, Source, type_of
from stream_app.errors import ReadgateError


class Split:
    """One output a route. Outputs are all checked before any is opened."""

    def __init__(self, targets: dict[str, str], sources: list[Source]) -> None:
        self._outputs = {
            route: _output(route, target, sources) for route, target in targets.items()
        }
        if self._outputs:
            _refuse_overlap([path for out in self._outputs.values() for path in out.paths], sources)

    def __enter__(self) -> Self:
        for output in self._outputs.values():
            output.open()
        return self

    def write(self, batch: ScoredBatch) -> None:
        if self._outputs:
            for record, verdict in zip(batch.records, batch.verdicts, strict=True):
                if output := self._outputs.get(verdict.route):
                    output.write(record)

    def __exit__(self, *_: object) -> None:
        for output in self._outputs.values():
            output.close()


class _OneFile:
    def __init__(self, path: Path, file_type: str, sources: list[Source]) -> None:
        self.paths = [path]
        self._type = file_type
        self._sources = sources

    def open(self) -> None:
        self._writer: Writer | None = None
        if self._type != "json":
            self._writer = WRITERS[self._type](self.paths[0])

    def write(self, record: Record) -> None:
        self._started(record.source).write(record)

    def close(self) -> None:
        self._started(self._sources[0]).close(self._sources)

    def _started(self, source: Source) -> Writer:
        """A .json output is JSON Lines when its input turns out to be."""
        if self._writer is None:
            lines = source.type == "jsonl" and type_of(source.relative) == "json"
            self._writer = WRITERS["jsonl" if lines else "json"](self.paths[0])
        return self._writer


class _Folder:
    """Each input has a file of the same name and type here, if any of its records came."""

    def __init__(self, folder: Path, sources: list[Source]) -> None:
        self.paths = [folder / source.relative for source in sources]
        self._folder = folder
        self._current: tuple[Source, Writer] | None = None

    def open(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        # What an earlier run put here may now belong to the other route.
        for path in self.paths:
            path.unlink(missing_ok=True)

    def write(self, record: Record) -> None:
        source = record.source
        if self._current is None or self._current[0] is not source:
            self.close()
            self._current = source, WRITERS.get(source.type, Writer)(self._folder / source.relative)
        self._current[1].write(record)

    def close(self) -> None:
        if self._current:
            source, writer = self._current
            self._current = None
            writer.close([source])


def _output(route: str, target: str, sources: list[Source]) -> _OneFile | _Folder:
    path = Path(target)
    if route == "dead_letter":
        # Broken records would break a file of any stricter type.
        return _OneFile(path, "jsonl", sources)
    if target.endswith("/") or path.is_dir():
        return _Folder(path, sources)
    types = {source.type for source in sources}
    own_type = next(iter(types)) if len(types) == 1 and types <= WRITERS.keys() else None
    file_type = type_of(path) or own_type or "jsonl"
    if file_type not in ("jsonl", "json") and (file_type != own_type or file_type in PAGE_TYPES):
        raise ReadgateError(
            f"{target} cannot hold these records unchanged; "
            "name a file of the input's type, a .jsonl file, or a folder ending in /"
        )
    return _OneFile(path, file_type, sources)


def _refuse_overlap(outputs: list[Path], sources: list[Source]) -> None:
    inputs = {_identity(source.path or Path("/dev/stdin")) for source in sources}
    files = [path for path in outputs if not path.is_char_device()]  # /dev/null may repeat.
    uses = Counter(_identity(path) for path in files)
    for path in files:
        if _identity(path) in inputs:
            raise ReadgateError(f"{path} is also an input; write to another place")
        if uses[_identity(path)] > 1:
            raise ReadgateError(f"{path} would be written twice; give each output its own name")


def _identity(path: Path) -> object:
    """Equal for two names of one file, through links too."""
    if path.exists():
        status = path.stat()
        return status.st_dev, status.st_ino
    return path.resolve()
