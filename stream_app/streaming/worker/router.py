"""Decides what to publish for each record of a batch. Runs off the event loop, without I/O."""

import logging
from time import perf_counter
from typing import Any

from aiokafka import ConsumerRecord

from stream_app import Scorer
from stream_app.documents import Document, MessageReader, Unusable
from stream_app.streaming.worker.envelopes import Envelopes, Routed
from stream_app.streaming.worker.headers import source_of
from stream_app.streaming.worker.metrics import Metrics

log = logging.getLogger(__name__)


class Router:
    def __init__(
        self,
        reader: MessageReader,
        scorer: Scorer,
        envelopes: Envelopes,
        metrics: Metrics,
        *,
        emit_text: bool,
    ) -> None:
        self._reader = reader
        self._scorer = scorer
        self.envelopes = envelopes
        self._metrics = metrics
        self._emit_text = emit_text

    def route(self, records: list[ConsumerRecord]) -> list[Routed]:
        """One result a record, in order. A record that breaks our own code costs only itself."""
        try:
            return self._route(records)
        except Exception as error:
            if len(records) > 1:
                middle = len(records) // 2
                return self.route(records[:middle]) + self.route(records[middle:])
            log.exception("cannot route a record", extra={"source": source_of(records[0])})
            return [self.envelopes.dead_letter(records[0], "internal_error", repr(error))]

    def _route(self, records: list[ConsumerRecord]) -> list[Routed]:
        began = perf_counter()
        contents = [self._reader.read(record.value) for record in records]
        texts, ids = self._to_score(records, contents)
        read = perf_counter()
        verdicts = iter(self._scorer.score_batch(texts, ids) if texts else ())
        scored = perf_counter()
        routed = []
        for record, content in zip(records, contents, strict=True):
            if isinstance(content, Unusable):
                routed.append(self.envelopes.dead_letter(record, content.reason, content.detail))
            elif self._emit_text:
                pages = list(content.pages) or [content]
                routed.append(
                    self.envelopes.as_text(record, pages, [next(verdicts) for _ in pages])
                )
            else:
                routed.append(self.envelopes.forwarded(record, next(verdicts)))
        self._metrics.time("read", read - began)
        self._metrics.time("score", scored - read)
        self._metrics.time("wrap", perf_counter() - scored)
        return routed

    def _to_score(
        self, records: list[ConsumerRecord], contents: list[Document | Unusable]
    ) -> tuple[list[str], list[Any] | None]:
        if not self._emit_text:
            # No header holds the id, so none is worked out.
            return [content.text for content in contents if isinstance(content, Document)], None
        texts, ids = [], []
        for record, content in zip(records, contents, strict=True):
            if isinstance(content, Document):
                source = source_of(record)
                for number, page in enumerate(content.pages or (content,), start=1):
                    place = f"{source}#{number}" if content.pages else source
                    texts.append(page.text)
                    ids.append(place if page.id is None else page.id)
        return texts, ids
