"""Where a route's records go: one file for all inputs, or a folder with a file for each."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from stream_app.corpus.writers import WRITERS, Emit, Writer
from stream_app.documents import Record
from stream_app.documents.files.source import PAGE_TYPES, Source, named_as, type_of
from stream_app.errors import ReadgateError
from stream_app.scoring.verdict import Verdict


class Output:
    """Nothing is written before `open`. `file_type` overrules the name and the input's type."""

    def __init__(
        self, target: str, sources: list[Source], emit: Emit, file_type: str | None = None
    ) -> None:
        self.path, self._emit, self._type = Path(target), emit, file_type
        self.is_folder = target.endswith("/") or self.path.is_dir()
        self.records = 0
        self._writer: Writer | None = None
        if self.is_folder:
            self.path_of = {source: self.path / self._name(source) for source in sources}
        else:
            self.path_of = dict.fromkeys(sources, self.path)
            self._type = file_type or _type_of_file(target, sources, emit)

    def open(self) -> None:
        if self.is_folder:
            self.path.mkdir(parents=True, exist_ok=True)
        else:
            self._writer = WRITERS[self._emit][self._type](self.path, self._emit)

    def write(self, record: Record, verdict: Verdict) -> None:
        if self._writer is None:
            path = self.path_of[record.source]
            kind = self._type or (record.source.type if self._emit == "original" else type_of(path))
            self._writer = WRITERS[self._emit].get(kind, Writer)(path, self._emit)
        self.records += 1
        self._writer.write(record, verdict)

    def append_files(self, paths: Iterable[Path]) -> None:
        assert self._writer
        for path in filter(Path.exists, paths):
            self.records += 1
            with path.open("rb") as part:
                shutil.copyfileobj(part, self._writer.file)

    def close(self, sources: list[Source]) -> bool:
        """Puts the file of these inputs in place, and returns whether they have one."""
        if self._writer is None:
            return False
        self._writer.close(sources)
        self._writer = None
        return True

    def discard(self) -> None:
        if self._writer:
            self._writer.discard()

    def _name(self, source: Source) -> Path:
        if self._emit == "original" and not self._type:
            return source.relative
        is_text = self._emit != "original" and source.type in PAGE_TYPES
        return named_as(source.relative, self._emit if is_text else "jsonl")


def _type_of_file(target: str, sources: list[Source], emit: Emit) -> str:
    named, types = type_of(Path(target)), {source.type for source in sources}
    if emit != "original":
        if named is None or named in WRITERS[emit]:
            return named or "jsonl"
        raise ReadgateError(
            f"{target} cannot hold the scored text; "
            "name a .jsonl, .json or .txt file, a .md file with --markdown, or a folder ending in /"
        )
    shared = types.pop() if len(types) == 1 and types <= WRITERS[emit].keys() else None
    if named in (None, shared, "jsonl", "json"):
        return named or shared or "jsonl"
    raise ReadgateError(
        f"{target} cannot hold these records unchanged; "
        "name a file of the input's type, a .jsonl file, or a folder ending in /"
    )
