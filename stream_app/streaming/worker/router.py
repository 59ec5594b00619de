"""Decides what to publish for each record of a batch. Runs off the event loop."""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from aiokafka import ConsumerRecord

from stream_app import Scorer, Verdict
from stream_app.documents import Document, MessageReader, Unusable
from stream_app.documents.emitted import original_message
from stream_app.documents.pieces import Pieces
from stream_app.documents.shapes import SCHEMA_ID_BYTES
from stream_app.errors import SandboxError
from stream_app.streaming.kafka.records import is_unread
from stream_app.streaming.registry.errors import RegistryUnavailable, Undecodable
from stream_app.streaming.worker.envelopes import Caps, Envelopes, Routed
from stream_app.streaming.worker.headers import source_of
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.splitting import Splitting

if TYPE_CHECKING:
    from stream_app.streaming.registry.values import Registry

log = logging.getLogger(__name__)

# A small record can hold many pages, unfold to a long text as a PDF does, or give many messages.
# Past these, the rest of a batch waits.
_MOST_CHARACTERS = 8 << 20
_MOST_LISTED_PAGES = 2000
_MOST_OUTPUT_BYTES = 16 << 20
# So it does after this long, since each PDF may take seconds and a restart would begin it again.
_MOST_READING_SECONDS = 4.0

Pages = Sequence[Document | Unusable]


class _Read(NamedTuple):
    """`value` is kept for several pages: the record's, or the JSON that the registry made of it."""

    record: ConsumerRecord
    value: bytes | None
    content: Document | Unusable
    pages: Pages


class Router:
    def __init__(
        self,
        reader: MessageReader,
        scorer: Scorer,
        envelopes: Envelopes,
        metrics: Metrics,
        *,
        emit_text: bool,
        registry: "Registry | None" = None,
    ) -> None:
        self.reader = replace(reader, keeps_fields=emit_text)
        self._scorer = scorer
        self.envelopes = envelopes
        self._metrics = metrics
        self._emit_text = emit_text
        self._registry = registry

    def capped(self, caps: Caps) -> Self:
        router = copy(self)
        router.envelopes = replace(self.envelopes, caps=caps)
        return router

    def route(self, records: list[ConsumerRecord]) -> list[Routed]:
        """A result for each record, or for the first ones if memory or time allows no more.

        A record that breaks our own code costs only itself.
        """
        try:
            return self._route(records)
        except (RegistryUnavailable, SandboxError):
            raise  # The batch stays uncommitted, and the worker fetches it again.
        except Exception as error:
            if len(records) > 1:
                middle = len(records) // 2
                first = self.route(records[:middle])
                return first + self.route(records[middle:]) if len(first) == middle else first
            log.exception("cannot route a record", extra={"source": source_of(records[0])})
            return [self.envelopes.dead_letter(records[0], "internal_error", repr(error))]

    def _route(self, records: list[ConsumerRecord]) -> list[Routed]:
        began = perf_counter()
        reads, pages, characters = [], list[Document | Unusable](), 0
        for record in records:
            reads.append(self._read(record))
            for page in reads[-1].pages:
                pages.append(page)
                characters += len(page.text) if isinstance(page, Document) else 0
            is_full = len(pages) - len(reads) > _MOST_LISTED_PAGES or characters > _MOST_CHARACTERS
            if is_full or perf_counter() - began > _MOST_READING_SECONDS:
                break
        read = perf_counter()
        ids = self._ids(reads) if self._emit_text else range(len(pages))  # No header has the id.
        if len(records) == 1 < len(pages):
            verdicts = iter(self._score_singly_on_failure(records[0], pages, ids))
        else:
            verdicts = iter(self._scorer.score_documents(pages, ids))
        scored = perf_counter()
        routed, size = [], 0
        for each in reads:
            routed.append(last := self._wrap(each, list(islice(verdicts, len(each.pages)))))
            for verdict in last.verdicts:
                _lighten(verdict)
            if last.is_divisible:
                size += sum(message.size() for message in last.messages[1:])
                if size > _MOST_OUTPUT_BYTES:
                    break
        self._metrics.time("read", read - began)
        self._metrics.time("score", scored - read)
        self._metrics.time("wrap", perf_counter() - scored)
        return routed

    def _read(self, record: ConsumerRecord) -> _Read:
        value = record.value
        content: Document | Unusable
        try:
            if self._registry is not None and len(value or b"") <= self.reader.max_bytes:
                value = self._registry.decoded(
                    value, record.headers, record.topic, record.timestamp
                )
            content = self.reader.too_large() if is_unread(record) else self.reader.read(value)
        except Undecodable as error:
            content = Unusable("undecodable", str(error))
        if isinstance(content, Document) and content.listed:
            content.text = ""  # The pages' texts, joined.
            return _Read(record, value, content, list(content.listed.values()))
        return _Read(record, None, content, (content,))

    def _ids(self, reads: list[_Read]) -> list[Any]:
        ids = []
        for record, _, _, pages in reads:
            source = source_of(record)
            for number, page in enumerate(pages, start=1):
                fallback = f"{source}#{number}" if len(pages) > 1 else source
                ids.append(fallback if page.id is None else page.id)
        return ids

    def _score_singly_on_failure(
        self, record: ConsumerRecord, pages: Pages, ids: Sequence[Any]
    ) -> list[Verdict]:
        try:
            return self._scorer.score_documents(pages, ids)
        except Exception as error:
            if middle := len(pages) // 2:
                first = self._score_singly_on_failure(record, pages[:middle], ids[:middle])
                return first + self._score_singly_on_failure(record, pages[middle:], ids[middle:])
            log.exception("cannot score a page", extra={"source": source_of(record)})
            return [
                Verdict.dead_letter(ids[0], "internal_error", self.envelopes.model, repr(error))
            ]

    def _wrap(self, read: _Read, verdicts: list[Verdict]) -> Routed:
        record, content, verdict = read.record, read.content, verdicts[0]
        if isinstance(content, Document) and content.listed:
            splitting = self._splitting(read, content, verdicts)
            if self._emit_text:
                return splitting.as_text()
            return splitting.by_route(_forwarded_value(record, content))
        if verdict.route == "dead_letter":
            return self.envelopes.dead_letter(record, verdict.reasons[0], verdict.detail or "")
        if self._emit_text:
            return self.envelopes.as_text(record, verdict)
        return self.envelopes.forwarded(record, verdict, _forwarded_value(record, content))

    def _splitting(self, read: _Read, content: Document, verdicts: list[Verdict]) -> Splitting:
        value, json = read.record.value, read.value or b""
        is_json = value.endswith(json) and len(value) - len(json) in (0, *SCHEMA_ID_BYTES.values())
        pieces = Pieces(value if is_json else json, list(content.listed or ()))
        return Splitting(self.envelopes, read.record, verdicts, pieces, is_encoded=not is_json)


def _forwarded_value(record: ConsumerRecord, content: Document | Unusable) -> bytes | None:
    if isinstance(content, Document) and content.original is not None:
        # An emitted record holds an earlier verdict, so its `original` goes in its place.
        return original_message(content.original, bare=True)
    value: bytes | None = record.value
    return value


def _lighten(verdict: Verdict) -> None:
    """While its messages wait to be sent, a verdict keeps only what the metrics count."""
    verdict.text = verdict.fields = verdict.original = verdict.features = None
    verdict.spans = verdict.readable_spans = verdict.doubtful_spans = None
    verdict.kept_blocks = verdict.cut_blocks = verdict.prose = None
