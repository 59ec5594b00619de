"""Decides what to publish for each record of a batch. Runs off the event loop."""

import logging
from dataclasses import dataclass, replace
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple, Self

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

# A page comes with its record, and with the id that it gets if it has none.
_Page = tuple[ConsumerRecord, Document | Unusable, str]


class _Read(NamedTuple):
    """`value` is kept for several pages: the record's, or the JSON that the registry made of it."""

    record: ConsumerRecord
    value: bytes | None
    content: Document | Unusable
    pages: list[_Page]


@dataclass
class Router:
    """A record or a page that breaks our own code costs only itself."""

    reader: MessageReader
    scorer: Scorer
    envelopes: Envelopes
    metrics: Metrics
    emit_text: bool
    registry: "Registry | None" = None

    def __post_init__(self) -> None:
        self.reader = replace(self.reader, keeps_fields=self.emit_text)

    def capped(self, caps: Caps) -> Self:
        return replace(self, envelopes=replace(self.envelopes, caps=caps))

    def route(self, records: list[ConsumerRecord]) -> list[Routed]:
        """Each record gets a result, or only the first ones if memory or time allows no more."""
        began = perf_counter()
        reads, pages, characters = [], list[_Page](), 0
        for record in records:
            reads.append(last := self._read(record))
            pages += last.pages
            for _, content, _ in last.pages:
                characters += len(content.text) if isinstance(content, Document) else 0
            is_full = len(pages) - len(reads) > _MOST_LISTED_PAGES or characters > _MOST_CHARACTERS
            if is_full or perf_counter() - began > _MOST_READING_SECONDS:
                break
        read = perf_counter()
        verdicts = iter(self._score(pages))
        scored = perf_counter()
        batch, size = [], 0
        for each in reads:
            try:
                routed = self._wrap(each, list(islice(verdicts, len(each.pages))))
            except Exception as error:
                cause = _logged(error, each.record)
                routed = self.envelopes.dead_letter(each.record, "internal_error", cause)
            batch.append(routed)
            for verdict in routed.verdicts:
                _lighten(verdict)
            if routed.is_divisible:
                size += sum(message.size() for message in routed.messages[1:])
                if size > _MOST_OUTPUT_BYTES:
                    break
        self.metrics.stages["read"].observe(read - began)
        self.metrics.stages["score"].observe(scored - read)
        self.metrics.stages["wrap"].observe(perf_counter() - scored)
        return batch

    def _read(self, record: ConsumerRecord) -> _Read:
        value = record.value
        content: Document | Unusable
        try:
            if self.registry is not None and len(value or b"") <= self.reader.max_bytes:
                value = self.registry.decoded(value, record.headers, record.topic, record.timestamp)
            content = self.reader.too_large() if is_unread(record) else self.reader.read(value)
        except Undecodable as error:
            content = Unusable("undecodable", str(error))
        except Exception as error:
            content = Unusable("internal_error", _logged(error, record))
        # No header has the id, so only emitted text needs one.
        source = source_of(record) if self.emit_text else ""
        if not (isinstance(content, Document) and content.listed):
            return _Read(record, None, content, [(record, content, source)])
        content.text = ""  # The pages' texts, joined.
        pages: list[_Page] = [
            (record, page, f"{source}#{number}" if len(content.listed) > 1 else source)
            for number, page in enumerate(content.listed.values(), start=1)
        ]
        return _Read(record, value, content, pages)

    def _score(self, pages: list[_Page]) -> list[Verdict]:
        """After a failure, the pages are halved until the one at fault is alone."""
        ids = [source if content.id is None else content.id for _, content, source in pages]
        try:
            return self.scorer.score_documents([content for _, content, _ in pages], ids)
        except Exception as error:
            if len(pages) <= 1:
                cause = _logged(error, pages[0][0])
                return [Verdict.dead_letter(ids[0], "internal_error", self.envelopes.model, cause)]
        middle = len(pages) // 2
        return self._score(pages[:middle]) + self._score(pages[middle:])

    def _wrap(self, read: _Read, verdicts: list[Verdict]) -> Routed:
        record, content, verdict = read.record, read.content, verdicts[0]
        if isinstance(content, Document) and content.listed:
            value, json = record.value, read.value or b""
            prefix_bytes = len(value) - len(json)
            is_json = value.endswith(json) and prefix_bytes in (0, *SCHEMA_ID_BYTES.values())
            pieces = Pieces(value if is_json else json, list(content.listed))
            splitting = Splitting(self.envelopes, record, verdicts, pieces, is_encoded=not is_json)
            if self.emit_text:
                return splitting.as_text()
            return splitting.by_route(_forwarded_value(record, content))
        if verdict.route == "dead_letter":
            return self.envelopes.dead_letter(record, verdict.reasons[0], verdict.detail or "")
        if self.emit_text:
            return self.envelopes.as_text(record, verdict)
        return self.envelopes.forwarded(record, verdict, _forwarded_value(record, content))


def _logged(error: Exception, record: ConsumerRecord) -> str:
    """The result is the detail of a dead letter. What is no fault of the record is raised."""
    if isinstance(error, RegistryUnavailable | SandboxError):
        raise error  # The batch stays uncommitted, and the worker fetches it again.
    log.exception("cannot route a record", extra={"source": source_of(record)})
    return repr(error)


def _forwarded_value(record: ConsumerRecord, content: Document | Unusable) -> bytes | None:
    if isinstance(content, Document) and content.original is not None:
        # An emitted record holds an earlier verdict, so its `original` goes in its place.
        return original_message(content.original, bare=True)
    return record.value


def _lighten(verdict: Verdict) -> None:
    """While its messages wait to be sent, a verdict keeps only what the metrics count."""
    verdict.text = verdict.fields = verdict.original = verdict.features = None
    verdict.spans = verdict.readable_spans = verdict.doubtful_spans = None
    verdict.kept_blocks = verdict.cut_blocks = verdict.prose = None
