"""Splits a corpus by route: the records unchanged, or their scored text."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from stream_app.corpus.batches import ScoredBatch
from stream_app.corpus.counts import Counts
from stream_app.corpus.draft import remove_output
from stream_app.corpus.overlap import refuse_overlap, refuse_piped_in
from stream_app.corpus.resume import Journal
from stream_app.corpus.text_writers import name_as, name_for_text, text_writers
from stream_app.corpus.writers import WRITERS, Writer
from stream_app.documents import Document, MessageReader, Record
from stream_app.documents.emitted import original_message
from stream_app.documents.files import read_sources
from stream_app.documents.files.source import PAGE_TYPES, Source, type_of
from stream_app.errors import ReadgateError
from stream_app.scoring.routes import Routes
from stream_app.scoring.verdict import Verdict

Emit = Literal["original", "text", "markdown"]


class Split:
    """`targets` has a place for each route, which `routes` overrules. All are checked first.

    If they are folders, a journal lets a run with the same `settings()` resume this one.
    """

    def __init__(
        self,
        targets: dict[str, str],
        routes: Routes,
        sources: list[Source],
        emit: Emit,
        settings: Callable[[], str],
        resume: bool,
    ) -> None:
        self._routes, self._emit, self._sources, self._resume = routes, emit, sources, resume
        self._by_route = {
            route: _dead_letter_output(target, sources)
            if route == "dead_letter"
            else _output(target, sources, emit)
            for route, target in targets.items()
        }
        # A rule may name the place of --readable or --unreadable, as it may name their topics.
        named = {
            targets[route]: self._by_route[route] for route in targets.keys() - {"dead_letter"}
        }
        self._by_place = {
            place: named.get(place) or _output(place, sources, emit) for place in routes.places
        }
        self._outputs = list(dict.fromkeys([*self._by_route.values(), *self._by_place.values()]))
        if self._outputs:
            refuse_overlap([path for output in self._outputs for path in output.paths], sources)
        self._folders = [output for output in self._outputs if isinstance(output, _Folder)]
        self._files = [output for output in self._outputs if isinstance(output, _OneFile)]
        self._unread = set(sources)
        self._current: Source | None = None
        self._current_counts, self.counts, self.skipped = Counts(), Counts(), 0
        self._unsettled: list[tuple[Source, Counts]] = []
        self._stale: set[Path] = set()
        self._journal: Journal | None = None
        self._dead_letter_parts: _Folder | None = None
        if self._folders and self._files in ([], [self._by_route.get("dead_letter")]):
            self._start_journal(Journal(self._folders[0].folder, settings()))
        elif resume:
            raise ReadgateError("--resume needs folders as outputs, as in --readable good/")

    def _start_journal(self, journal: Journal) -> None:
        self._journal = journal
        if self._files:  # Dead letters are kept by input, and joined at the end.
            paths = {source: journal.path(source, ".jsonl") for source in self._sources}
            parts = _Folder(journal.folder, paths, lambda _: WRITERS["jsonl"])
            self._by_route["dead_letter"] = self._dead_letter_parts = parts
            self._folders.append(parts)
            self._outputs.append(parts)

    def __enter__(self) -> Self:
        try:
            for output in self._outputs:
                output.open()
        except BaseException:
            self.__exit__()
            raise
        return self

    def read(
        self, sources: list[Source], reader: MessageReader, progress: bool
    ) -> Iterator[Record]:
        return read_sources(sources, reader, progress, self._skips)

    def write(self, batch: ScoredBatch) -> None:
        for record, verdict, document in zip(*batch, strict=True):
            if record.source is not self._current:
                self._turn_to(record.source)
            self._current_counts.add(record, verdict)
            place = self._routes.match(verdict)
            if output := self._by_place[place] if place else self._by_route.get(verdict.route):
                if self._emit == "original" and isinstance(document, Document):
                    record = _as_first_read(record, document)
                output.write(record, verdict)

    def finish(self, failed: bool) -> None:
        """Puts the outputs in place. A failure that gave nothing leaves earlier ones alone."""
        self._turn_to(None)
        for source in self._unread:
            self._finish_input(source, Counts())
        in_vain = not self.counts.scored and (failed or self.counts.routes.total())
        if self._dead_letter_parts:
            parts = self._dead_letter_parts.paths
            self._files[0].join([path for path in parts if path not in self._stale])
        if not in_vain:
            self._settle()
        due = [f for f in self._files if f.records or not in_vain or not f.paths[0].is_file()]
        for file in due:
            if self._emit != "original" or file.records < self.counts.routes.total():
                refuse_piped_in(file.paths[0], self._sources)
        for file in due:
            file.close()
        if self._journal and not self._resume:
            self._journal.clear(self._sources)

    def __exit__(self, *_: object) -> None:
        for output in self._outputs:
            output.discard()

    def _skips(self, source: Source) -> bool:
        if self._journal:
            self._journal.take_fingerprint(source)
        journal = self._journal if self._resume else None
        if counts := journal and journal.finished(source, self._paths_of(source)):
            self._unread.remove(source)
            self.counts.merge(counts)
            self.skipped += 1
        return bool(counts)

    def _paths_of(self, source: Source) -> list[Path]:
        return [folder.path_of[source] for folder in self._folders]

    def _turn_to(self, source: Source | None) -> None:
        if self._current:
            self._unread.remove(self._current)
            self._finish_input(self._current, self._current_counts)
        self._current, self._current_counts = source, Counts()

    def _finish_input(self, source: Source, counts: Counts) -> None:
        self.counts.merge(counts)
        self._stale.update(each.path_of[source] for each in self._folders if not each.close(source))
        if counts.scored or not source.failed:
            self._unsettled.append((source, counts))
        # Until a record is scored, a wrong option may be making dead letters of them all.
        if self.counts.scored:
            self._settle()

    def _settle(self) -> None:
        """What an earlier run left of an input may now belong to another route, so it goes."""
        for source, counts in self._unsettled:
            for path in self._stale.intersection(self._paths_of(source)):
                remove_output(path)
            if self._journal:
                self._journal.note(source, self._paths_of(source), counts)
        self._unsettled.clear()


def _as_first_read(record: Record, document: Document) -> Record:
    """An emitted record holds an earlier verdict, so its `original` is copied in its place."""
    if document.original is None or record.source.type not in ("jsonl", "json"):
        return record
    return replace(record, message=original_message(document.original, bare=False), original=None)


class _OneFile:
    """Without a `writer` it is a .json file, which is JSON Lines if its input turns out to be."""

    def __init__(self, path: Path, writer: type[Writer] | None, sources: list[Source]) -> None:
        self.paths = [path]
        self._kind = writer
        self._sources = sources
        self._writer: Writer | None = None
        self.records = 0

    def open(self) -> None:
        self._writer = self._kind(self.paths[0]) if self._kind else None

    def write(self, record: Record, verdict: Verdict) -> None:
        self.records += 1
        self._started(record.source).write(record, verdict)

    def join(self, parts: list[Path]) -> None:
        for path in filter(Path.exists, parts):
            self.records += 1
            with path.open("rb") as part:
                shutil.copyfileobj(part, self._started(self._sources[0]).file)

    def close(self) -> None:
        self._started(self._sources[0]).close(self._sources)

    def discard(self) -> None:
        if self._writer:
            self._writer.discard()

    def _started(self, source: Source) -> Writer:
        if self._writer is None:
            lines = source.type == "jsonl" and type_of(source.relative) == "json"
            self._writer = WRITERS["jsonl" if lines else "json"](self.paths[0])
        return self._writer


class _Folder:
    """Each input has a file here, if any of its records came."""

    def __init__(
        self, folder: Path, path_of: dict[Source, Path], kind: Callable[[Source], type[Writer]]
    ) -> None:
        self.folder, self.path_of, self._kind = folder, path_of, kind
        self.paths = list(path_of.values())
        self._writer: Writer | None = None

    def open(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def write(self, record: Record, verdict: Verdict) -> None:
        if self._writer is None:
            self._writer = self._kind(record.source)(self.path_of[record.source])
        self._writer.write(record, verdict)

    def close(self, source: Source) -> bool:
        """Returns whether the input has a file here."""
        if self._writer is None:
            return False
        self._writer.close([source])
        self._writer = None
        return True

    def discard(self) -> None:
        if self._writer:
            self._writer.discard()


def _is_folder(target: str) -> bool:
    return target.endswith("/") or Path(target).is_dir()


def _dead_letter_output(target: str, sources: list[Source]) -> _OneFile | _Folder:
    """It is always JSON Lines, since broken records would break a file of any stricter type."""
    path, kind = Path(target), WRITERS["jsonl"]
    if not _is_folder(target):
        return _OneFile(path, kind, sources)
    paths = {source: path / name_as(source.relative, "jsonl", ".jsonl") for source in sources}
    return _Folder(path, paths, lambda _: kind)


def _folder_output(folder: Path, sources: list[Source], emit: Emit) -> _Folder:
    if emit == "original":
        paths = {source: folder / source.relative for source in sources}
        return _Folder(folder, paths, lambda source: WRITERS.get(source.type, Writer))
    markdown = emit == "markdown"
    paths = {source: folder / name_for_text(source, markdown) for source in sources}
    return _Folder(folder, paths, lambda source: text_writers(markdown)[type_of(paths[source])])


def _output(target: str, sources: list[Source], emit: Emit) -> _OneFile | _Folder:
    path = Path(target)
    if _is_folder(target):
        return _folder_output(path, sources, emit)
    if emit != "original":
        if writer := text_writers(emit == "markdown").get(type_of(path) or "jsonl"):
            return _OneFile(path, writer, sources)
        raise ReadgateError(
            f"{target} cannot hold the scored text; "
            "name a .jsonl, .json or .txt file, a .md file with --markdown, or a folder ending in /"
        )
    types = {source.type for source in sources}
    own_type = next(iter(types)) if len(types) == 1 and types <= WRITERS.keys() else None
    file_type = type_of(path) or own_type or "jsonl"
    if file_type not in ("jsonl", "json") and (file_type != own_type or file_type in PAGE_TYPES):
        raise ReadgateError(
            f"{target} cannot hold these records unchanged; "
            "name a file of the input's type, a .jsonl file, or a folder ending in /"
        )
    return _OneFile(path, None if file_type == "json" else WRITERS[file_type], sources)
