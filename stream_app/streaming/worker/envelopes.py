"""The forms in which a record leaves: forwarded, as text, as a dead letter or as a pointer."""

from dataclasses import dataclass

import orjson
from aiokafka import ConsumerRecord

from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.kafka.topics import Topics
from stream_app.streaming.worker.headers import (
    detail_header,
    inherited_headers,
    source_of,
    verdict_headers,
    without_value_schema,
)

_POINTER_KEY_BYTES = 256


@dataclass(slots=True)
class Routed:
    """One input record and what is to be published for it: a message for each verdict."""

    record: ConsumerRecord
    verdicts: list[Verdict]
    messages: list[Message]
    is_pointer: bool = False


class Envelopes:
    """Whatever it returns fits its topic, as far as the limits are known."""

    def __init__(self, topics: Topics, limits: Limits, model: str) -> None:
        self._limits = limits
        self._model = model
        self._topics = topics

    def forwarded(self, record: ConsumerRecord, verdict: Verdict) -> Routed:
        message = self._message(record, verdict, record.value)
        return self._fitted(Routed(record, [verdict], [message]))

    def as_text(self, record: ConsumerRecord, verdicts: list[Verdict]) -> Routed:
        messages = [
            self._message(record, verdict, orjson.dumps(verdict.with_text()))
            for verdict in verdicts
        ]
        if record.headers:
            for message in messages:
                message.headers[:] = without_value_schema(message.headers)
        return self._fitted(Routed(record, verdicts, messages))

    def dead_letter(self, record: ConsumerRecord, reason: str, detail: str) -> Routed:
        """The original bytes if they fit, else a pointer to them."""
        verdict = Verdict.dead_letter(source_of(record), reason, self._model)
        message = self._message(record, verdict, record.value)
        message.headers.append(detail_header(detail))
        if message.size() > self._limits.message_bytes(message.topic):
            return self.pointer(record, reason, detail)
        return Routed(record, [verdict], [message])

    def pointer(self, record: ConsumerRecord, reason: str, detail: str) -> Routed:
        """Small, and stamped now: it leaves out all that a broker might have objected to."""
        source = source_of(record)
        verdict = Verdict.dead_letter(source, reason, self._model)
        place = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
        keeps_key = record.key is not None and len(record.key) <= _POINTER_KEY_BYTES
        message = Message(
            self._topics.dead_letter,
            record.key if keeps_key else source.encode(),
            orjson.dumps(place | {"bytes": len(record.value or b"")}),
            None,
            [
                *verdict_headers(verdict, source),
                detail_header(detail),
                ("readgate.pointer", b"true"),
            ],
        )
        return Routed(record, [verdict], [message], is_pointer=True)

    def _message(self, record: ConsumerRecord, verdict: Verdict, value: bytes | None) -> Message:
        headers = verdict_headers(verdict, source_of(record))
        if record.headers:
            headers = inherited_headers(record) + headers
        timestamp = record.timestamp if record.timestamp >= 0 else None
        return Message(self._topics.of(verdict), record.key, value, timestamp, headers)

    def _fitted(self, routed: Routed) -> Routed:
        for message in routed.messages:
            size, limit = message.size(), self._limits.message_bytes(message.topic)
            if size > limit:
                detail = f"{size} bytes with headers; {message.topic} takes {limit}"
                return self.dead_letter(routed.record, "too_large", detail)
        return routed
