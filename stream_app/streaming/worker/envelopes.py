"""The forms in which a record leaves: forwarded, as text, as a dead letter or as a pointer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from aiokafka import ConsumerRecord

from stream_app.documents.fields import held_json
from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.records import FetchedRecord, is_unread, value_bytes
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.kafka.topics import Topics
from stream_app.streaming.worker.fitting import Fitting
from stream_app.streaming.worker.headers import OMITTED, source_of, verdict_headers, without_bulk
from stream_app.streaming.worker.inherited import Inherited

_POINTER_KEY_BYTES = 256
_DETAIL_CHARACTERS = 300
_LOWEST_CAP_BYTES = 1024

# By topic, lower limits for a record whose messages a broker has refused.
Caps = Mapping[str, int]


@dataclass(slots=True)
class Routed:
    """One input record and what is to be published for it. Each page has a verdict."""

    record: ConsumerRecord
    verdicts: list[Verdict]
    messages: list[Message]
    is_pointer: bool = False
    is_divisible: bool = False


@dataclass(frozen=True)
class Envelopes:
    """Whatever it returns fits its topic, as far as the limits are known."""

    topics: Topics
    limits: Limits
    model: str
    compression: str | None = None
    caps: Caps = field(default_factory=dict)

    def forwarded(self, record: ConsumerRecord, verdict: Verdict, value: bytes | None) -> Routed:
        message = self.message(record, verdict, value, Inherited.of(record))
        if fitted := self.fitted(record, message):
            return Routed(record, [verdict], [fitted])
        return self.dead_letter(record, "too_large", self.excess(message))

    def as_text(self, record: ConsumerRecord, verdict: Verdict) -> Routed:
        inherited = Inherited.of(record, keeps_schema=False)
        if messages := self.text_messages(record, verdict, inherited):
            return Routed(record, [verdict], messages, is_divisible=True)
        return self.dead_letter(record, "too_large", self.no_room(verdict))

    def dead_letter(self, record: ConsumerRecord, reason: str, detail: str) -> Routed:
        """A dead letter has the original bytes if they fit, and else a pointer to them."""
        verdict = Verdict.dead_letter(source_of(record), reason, self.model, detail)
        message = self.message(record, verdict, record.value, Inherited.of(record))
        if not is_unread(record) and (fitted := self.fitted(record, message)):
            return Routed(record, [verdict], [fitted])
        return self.pointer(record, reason, detail)

    def pointer(self, record: ConsumerRecord, reason: str, detail: str) -> Routed:
        verdict = Verdict.dead_letter(source_of(record), reason, self.model, detail)
        return Routed(record, [verdict], [self.pointer_message(record, verdict)], is_pointer=True)

    def lowered(self, refused: Routed, caps: Caps | None) -> Caps | None:
        """These caps are for another try at what a broker found too large, if any can help.

        `caps` is None for the first refusal.
        """
        if caps is None and any(each.size() > self.limit(each.topic) for each in refused.messages):
            return {}  # The limits have been read again since.
        caps, largest = caps or {}, max(refused.messages, key=Message.size)
        cap = min(largest.size(), caps.get(largest.topic, 2**31)) // 2
        cap = self.limit(largest.topic) if largest.packed else cap
        can_shrink = refused.is_divisible and cap >= _LOWEST_CAP_BYTES
        return {**caps, largest.topic: cap} if can_shrink else None

    def limit(self, topic: str) -> int:
        return min(self.limits.message_bytes(topic), self.caps.get(topic, 2**31))

    def excess(self, message: Message) -> str:
        limit = self.limit(message.topic)
        return f"{message.size()} bytes with headers; {message.topic} takes {limit}"

    def no_room(self, verdict: Verdict) -> str:
        topic = self.topics.of(verdict)
        return f"the {self.limit(topic)} bytes of {topic} leave no room for text beside a verdict"

    def fitted(self, record: ConsumerRecord, message: Message) -> Message | None:
        """The message is tried as it is, compressed, and either way without its bulky headers."""
        if fitted := self._plain_or_packed(record, message):
            return fitted
        lean = without_bulk(message.headers)
        return self._plain_or_packed(record, replace(message, headers=lean)) if lean else None

    def text_messages(
        self, record: ConsumerRecord, verdict: Verdict, inherited: Inherited, page: str = ""
    ) -> list[Message] | None:
        """A page gives its emitted record, or its parts. `page` is `/n` for one of several."""
        limit = self.limit(self.topics.of(verdict))
        wrap = partial(self.message, record)
        fitting = Fitting(wrap, limit, source_of(record), page, inherited)
        return fitting.messages(verdict)

    def message(
        self,
        record: ConsumerRecord,
        verdict: Verdict,
        value: bytes | None,
        inherited: Inherited,
        suffix: str = "",
    ) -> Message:
        headers = inherited.headers + verdict_headers(verdict, source_of(record) + suffix)
        if verdict.route == "dead_letter":
            detail = (verdict.detail or "")[:_DETAIL_CHARACTERS]
            headers.append(("readgate.detail", detail.encode(errors="replace")))
        if inherited.omitted:
            headers.append((OMITTED, ",".join(inherited.omitted).encode()))
        timestamp = record.timestamp if record.timestamp >= 0 else None
        topic = self.topics.of(verdict)
        return Message(topic, inherited.key, value, timestamp, headers, inherited.key_hash)

    def pointer_message(
        self, record: ConsumerRecord, verdict: Verdict, suffix: str = ""
    ) -> Message:
        """A pointer is small and stamped now, so that a broker has nothing to object to."""
        source = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
        keeps_key = record.key is not None and len(record.key) <= _POINTER_KEY_BYTES
        key = record.key if keeps_key else source_of(record).encode()
        value = held_json(source | {"bytes": value_bytes(record)})
        message = self.message(record, verdict, value, Inherited(key, []), suffix)
        message.headers.append(("readgate.pointer", b"true"))
        message.timestamp = None
        return message

    def _plain_or_packed(self, record: ConsumerRecord, message: Message) -> Message | None:
        topic, limit = message.topic, self.limit(message.topic)
        if message.size() <= limit:
            return message
        if topic in self.caps or not self.limits.counts_compressed(topic):
            return None
        # The sender hashes the key on the event loop, so its length must stay bounded.
        if len(message.key or b"") > limit:
            return None
        # A topic that would not have taken the input as it came is meant to keep it out.
        came_compressed = isinstance(record, FetchedRecord) and record.came_compressed
        is_kept_out = not came_compressed and len(message.value or b"") > limit
        if is_kept_out and topic != self.topics.dead_letter:
            return None
        packed = message.compressed(self.limits, zstd=self.compression == "zstd")
        return packed if packed.size() <= limit else None
