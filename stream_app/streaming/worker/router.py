"""Decides what to publish for each record of a batch. Runs off the event loop."""

import logging
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING, Self

from stream_app.documents import Document, MessageReader, Unusable
from stream_app.documents.emitted import original_message
from stream_app.documents.pieces import Pieces
from stream_app.documents.shapes import SCHEMA_ID_BYTES
from stream_app.errors import SandboxError
from stream_app.scoring.scorer import Scorer
from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.records import InputRecord
from stream_app.streaming.registry.errors import RegistryUnavailable, Undecodable
from stream_app.streaming.worker.fitting import NoRoom, text_messages
from stream_app.streaming.worker.metrics import Metrics
from stream_app.streaming.worker.splitting import Splitting
from stream_app.streaming.worker.wrapper import Caps, Outputs, Routed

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

_Content = Document | Unusable
# A page comes with its record, and with its id.
_Page = tuple[InputRecord, _Content, object]


@dataclass
class Router:
    """A record or a page that breaks our code costs only itself."""

    reader: MessageReader
    scorer: Scorer
    outputs: Outputs
    metrics: Metrics
    emit_text: bool
    registry: "Registry | None" = None

    def __post_init__(self) -> None:
        self.reader = replace(self.reader, keeps_fields=self.emit_text)

    def capped(self, caps: Caps) -> Self:
        return replace(self, outputs=replace(self.outputs, caps=caps))

    def route(self, records: list[InputRecord]) -> list[Routed]:
        """Each record gets a result, or only the first ones if memory or time allows no more."""
        began = perf_counter()
        reads, pages, characters = [], list[_Page](), 0
        for record in records:
            content, json = self._read(record)
            # No header has the id, so only emitted text needs one.
            first, source = len(pages), record.source if self.emit_text else ""
            listed = content.listed if isinstance(content, Document) else None
            for number, page in enumerate(listed.values() if listed else (content,), 1):
                stand_in = f"{source}#{number}" if listed else source
                pages.append((record, page, stand_in if page.id is None else page.id))
                characters += len(page.text) if isinstance(page, Document) else 0
            reads.append((record, content, json, first, len(pages)))
            is_full = len(pages) - len(reads) > _MOST_LISTED_PAGES or characters > _MOST_CHARACTERS
            if is_full or perf_counter() - began > _MOST_READING_SECONDS:
                break
        read = perf_counter()
        verdicts = self._score(pages)
        scored = perf_counter()
        batch, size = [], 0
        for record, content, json, first, end in reads:
            try:
                routed = self._wrap(record, content, json, verdicts[first:end])
            except NoRoom as error:
                routed = self.outputs.wrapper(record).dead_letter("too_large", str(error))
            except Exception as error:
                cause = _logged(error, record)
                routed = self.outputs.wrapper(record).dead_letter("internal_error", cause)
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

    def _read(self, record: InputRecord) -> tuple[_Content, bytes | None]:
        """Several pages come with their JSON, which the registry may have made of the value."""
        value = record.value
        try:
            if self.registry is not None and record.size <= self.reader.max_bytes:
                value = self.registry.decoded(value, record.headers, record.topic, record.timestamp)
            content = self.reader.too_large() if record.is_unread else self.reader.read(value)
        except Undecodable as error:
            return Unusable("undecodable", str(error)), None
        except Exception as error:
            return Unusable("internal_error", _logged(error, record)), None
        if isinstance(content, Document) and content.listed:
            content.text = ""  # It only joins the pages' texts.
            return content, value
        return content, None

    def _score(self, pages: list[_Page]) -> list[Verdict]:
        """After a failure, the pages are halved until the one at fault is alone."""
        records, contents, ids = zip(*pages, strict=True)
        try:
            return self.scorer.score_documents(contents, ids)
        except Exception as error:
            if len(pages) == 1:
                cause = _logged(error, records[0])
                return [Verdict.dead_letter(ids[0], "internal_error", self.outputs.model, cause)]
        middle = len(pages) // 2
        return self._score(pages[:middle]) + self._score(pages[middle:])

    def _wrap(
        self, record: InputRecord, content: _Content, json: bytes | None, verdicts: list[Verdict]
    ) -> Routed:
        value, verdict = record.value, verdicts[0]
        if isinstance(content, Document) and content.original is not None and not self.emit_text:
            # An emitted record holds an earlier verdict, so its `original` goes in its place.
            value = original_message(content.original, bare=True)
        if json is not None and isinstance(content, Document) and content.listed:
            framed = record.value or b""
            prefix_bytes = len(framed) - len(json)
            is_json = framed.endswith(json) and prefix_bytes in (0, *SCHEMA_ID_BYTES.values())
            pieces = Pieces(framed if is_json else json, list(content.listed))
            splitting = Splitting(self.outputs, record, verdicts, pieces, is_encoded=not is_json)
            return splitting.as_text() if self.emit_text else splitting.by_route(value)
        if verdict.route == "dead_letter":
            wrapper = self.outputs.wrapper(record)
            return wrapper.dead_letter(verdict.reasons[0], verdict.detail or "")
        if self.emit_text:
            messages = text_messages(self.outputs.wrapper(record, keeps_schema=False), verdict)
            return Routed(record, verdicts, messages, is_divisible=True)
        return self.outputs.wrapper(record).forwarded(verdict, value)


def _logged(error: Exception, record: InputRecord) -> str:
    """The result is the detail of a dead letter. What is no fault of the record is raised."""
    if isinstance(error, RegistryUnavailable | SandboxError):
        raise error  # The batch stays uncommitted, and the worker fetches it again.
    log.exception("cannot route a record", extra={"source": record.source})
    return repr(error)


def _lighten(verdict: Verdict) -> None:
    """While its messages wait to be sent, a verdict keeps only what the metrics count."""
    verdict.text = verdict.fields = verdict.original = verdict.features = None
    verdict.spans = verdict.readable_spans = verdict.doubtful_spans = None
    verdict.kept_blocks = verdict.cut_blocks = verdict.prose = None
