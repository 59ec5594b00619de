"""Records in, verdicts out, in order: a batch at a time, on one thread or several."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from stream_app.documents import Document, Record, Unusable
from stream_app.documents.document import Path
from stream_app.documents.pieces import Pieces
from stream_app.errors import ReadgateError
from stream_app.scoring.verdict import Verdict

if TYPE_CHECKING:
    from stream_app import Scorer

_BATCH_BYTES = 3 * 2**19
_BATCH_RECORDS = 2048
_BATCHES_AHEAD_PER_THREAD = 2
# Scoring a record takes many times its size, so the batches in flight share this much beyond
# their usual size, and a larger record is scored alone.
_EXCESS_BYTES = 2**23


class ScoredBatch(NamedTuple):
    """Lists of one length. A record that was scored by page is listed for each page."""

    records: list[Record]
    verdicts: list[Verdict]
    documents: Sequence[Document | Unusable] = ()


def score_records(
    records: Iterable[Record], scorer: "Scorer", threads: int = 1, by_page: bool = False
) -> Iterator[ScoredBatch]:
    """If reading fails, everything read until then is scored before the error is raised."""
    failures: list[ReadgateError] = []
    batches = _batches(records, failures)
    if threads == 1:
        yield from (_score(batch, scorer, by_page) for batch, _ in batches)
    else:
        yield from _on_threads(batches, scorer, threads, by_page)
    if failures:
        raise failures[0]


def _on_threads(
    batches: Iterable[tuple[list[Record], int]], scorer: "Scorer", threads: int, by_page: bool
) -> Iterator[ScoredBatch]:
    pending: deque[tuple[Future[ScoredBatch], int]] = deque()

    def finished(ahead: int, room: int) -> Iterator[ScoredBatch]:
        while pending and (len(pending) > ahead or sum(excess for _, excess in pending) > room):
            yield pending.popleft()[0].result()

    with ThreadPoolExecutor(threads, thread_name_prefix="score") as pool:
        ahead = threads * _BATCHES_AHEAD_PER_THREAD
        for batch, size in batches:
            excess = max(size - _BATCH_BYTES, 0)
            yield from finished(ahead, _EXCESS_BYTES - excess)
            pending.append((pool.submit(_score, batch, scorer, by_page), excess))
            yield from finished(0 if batch[-1].pauses else ahead, _EXCESS_BYTES)
        yield from finished(0, 0)


def _batches(
    records: Iterable[Record], failures: list[ReadgateError]
) -> Iterator[tuple[list[Record], int]]:
    batch: list[Record] = []
    size = 0
    try:
        for record in records:
            batch.append(record)
            size += record.size
            if size >= _BATCH_BYTES or len(batch) >= _BATCH_RECORDS or record.pauses:
                yield batch, size
                batch, size = [], 0
    except ReadgateError as error:
        failures.append(error)
    if batch:
        yield batch, size


def _score(records: list[Record], scorer: "Scorer", by_page: bool) -> ScoredBatch:
    documents = [record.read(record.message) for record in records]
    places = [record.place for record in records]
    lists: dict[int, list[Path]] = {}
    if by_page:
        records, documents, places, lists = _pages(records, documents)
    ids: list[Any] = [
        place if document.id is None else document.id
        for place, document in zip(places, documents, strict=True)
    ]
    verdicts = scorer.score_documents(documents, ids)
    for first, paths in lists.items():
        dead = [n for n in range(len(paths)) if verdicts[first + n].route == "dead_letter"]
        for n, record in zip(dead, _alone(records[first], paths, dead), strict=True):
            records[first + n] = record
    for record, verdict in zip(records, verdicts, strict=True):
        if verdict.detail:
            verdict.detail = f"{record.place}: {verdict.detail}"
    return ScoredBatch(records, verdicts, documents)


def _pages(
    records: list[Record], documents: list[Document | Unusable]
) -> tuple[list[Record], list[Document | Unusable], list[str], dict[int, list[Path]]]:
    """As on Kafka, the second page of a record has the place `PLACE#2`.

    The last result has the paths in each record of several pages, by the index of its first page.
    """
    owners, places, lists = [], [], {}
    pages: list[Document | Unusable] = []
    for record, document in zip(records, documents, strict=True):
        if isinstance(document, Document) and (listed := document.listed):
            lists[len(pages)] = list(listed)
            owners += [record] * len(listed)
            pages += listed.values()
            places += [f"{record.place}#{n + 1}" for n in range(len(listed))]
        else:
            owners.append(record)
            pages.append(document)
            places.append(record.place)
    return owners, pages, places, lists


def _alone(record: Record, paths: list[Path], pages: list[int]) -> Iterator[Record]:
    """For each of these pages, the record without the others."""
    if pages:
        pieces = Pieces(record.message, paths)
        envelope = pieces.can_repeat_envelope(len(pages))
        for n in pages:
            message = pieces.piece([n], (n + 1, len(paths)), envelope)
            yield replace(record, place=f"{record.place}#{n + 1}", message=message, original=None)
