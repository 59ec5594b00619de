"""Decides what to publish for each record of a batch. Runs off the event loop."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, Any

from aiokafka import ConsumerRecord

from stream_app import Scorer, Verdict
from stream_app.documents import Document, MessageReader, Unusable
from stream_app.documents.emitted import original_message
from stream_app.errors import SandboxError
from stream_app.streaming.registry.errors import RegistryUnavailable, Undecodable
from stream_app.streaming.worker.envelopes import Envelopes, Routed
from stream_app.streaming.worker.headers import source_of
from stream_app.streaming.worker.metrics import Metrics

if TYPE_CHECKING:
    from stream_app.streaming.registry.values import Registry

log = logging.getLogger(__name__)

Pages = Sequence[Document | Unusable]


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
        self._reader = replace(reader, keeps_fields=emit_text)
        self._scorer = scorer
        self.envelopes = envelopes
        self._metrics = metrics
        self._emit_text = emit_text
        self._registry = registry

    def route(self, records: list[ConsumerRecord]) -> list[Routed]:
        """One result a record, in order. A record that breaks our own code costs only itself."""
        try:
            return self._route(records)
        except (RegistryUnavailable, SandboxError):
            raise  # The batch stays uncommitted, and the worker fetches it again.
        except Exception as error:
            if len(records) > 1:
                middle = len(records) // 2
                return self.route(records[:middle]) + self.route(records[middle:])
            log.exception("cannot route a record", extra={"source": source_of(records[0])})
            return [self.envelopes.dead_letter(records[0], "internal_error", repr(error))]

    def _route(self, records: list[ConsumerRecord]) -> list[Routed]:
        began = perf_counter()
        contents = [self._read(record) for record in records]
        groups = [self._pages(content) for content in contents]
        read = perf_counter()
        pages = [page for group in groups for page in group]
        verdicts = iter(self._scorer.score_documents(pages, self._ids(records, groups)))
        scored = perf_counter()
        routed = [
            self._wrap(record, group[0], list(islice(verdicts, len(group))))
            for record, group in zip(records, groups, strict=True)
        ]
        self._metrics.time("read", read - began)
        self._metrics.time("score", scored - read)
        self._metrics.time("wrap", perf_counter() - scored)
        return routed

    def _read(self, record: ConsumerRecord) -> Document | Unusable:
        value = record.value
        if self._registry is not None and len(value or b"") <= self._reader.max_bytes:
            try:
                value = self._registry.decoded(
                    value, record.headers, record.topic, record.timestamp
                )
            except Undecodable as error:
                return Unusable("undecodable", str(error))
        return self._reader.read(value)

    def _pages(self, content: Document | Unusable) -> Pages:
        if self._emit_text and isinstance(content, Document) and content.pages:
            return content.pages
        return (content,)

    def _ids(self, records: list[ConsumerRecord], groups: list[Pages]) -> Sequence[Any]:
        if not self._emit_text:
            return range(len(records))  # No header holds the id, so none is worked out.
        ids = []
        for record, group in zip(records, groups, strict=True):
            source = source_of(record)
            for number, page in enumerate(group, start=1):
                place = f"{source}#{number}" if len(group) > 1 else source
                ids.append(place if page.id is None else page.id)
        return ids

    def _wrap(
        self, record: ConsumerRecord, content: Document | Unusable, verdicts: list[Verdict]
    ) -> Routed:
        for verdict in verdicts:
            if verdict.route == "dead_letter":
                return self.envelopes.dead_letter(record, verdict.reasons[0], verdict.detail or "")
        if self._emit_text:
            return self.envelopes.as_text(record, verdicts)
        if isinstance(content, Document) and content.original is not None:
            # An emitted record holds an earlier verdict, so its `original` goes in its place.
            value = original_message(content.original, bare=True)
            return self.envelopes.forwarded(record, verdicts[0], value)
        return self.envelopes.forwarded(record, verdicts[0], record.value)
