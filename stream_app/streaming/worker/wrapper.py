"""Wraps a record's verdicts in messages that fit their topics, or else in dead letters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Self

from stream_app.documents.fields import held_json
from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.limits import Limits
from stream_app.streaming.kafka.murmur import murmur2
from stream_app.streaming.kafka.patches import PackedBatch
from stream_app.streaming.kafka.records import InputRecord
from stream_app.streaming.kafka.sender import HEADER_FRAMING_BYTES, Headers, Message
from stream_app.streaming.kafka.topics import Topics
from stream_app.streaming.worker.headers import OMITTED, PREFIX, verdict_headers, without_bulk

# Confluent's and Apicurio's serialisers name a value's schema in these.
_NOT_FOR_NEW_VALUES = (PREFIX, "__value_schema_id", "apicurio.value.")
_POINTER = ("readgate.pointer", b"true")
# The messages of one record share this for its key, and as much for its headers.
_SHARED_BYTES, _LEAST_SHARE_BYTES = 1 << 20, 1 << 10
_DIGEST_BYTES = 64
_POINTER_KEY_BYTES = 256
_DETAIL_CHARACTERS = 300
_LOWEST_CAP_BYTES = 1024

# Caps are lower limits, by topic, for a record whose messages a broker has refused.
Caps = Mapping[str, int]


@dataclass(slots=True)
class Routed:
    """This is one input record and what is to be published for it. Each page has a verdict."""

    record: InputRecord
    verdicts: list[Verdict]
    messages: list[Message]
    is_divisible: bool = False

    @property
    def is_pointer(self) -> bool:
        return not self.is_divisible and _POINTER in self.messages[0].headers


@dataclass(frozen=True)
class Outputs:
    topics: Topics
    limits: Limits
    model: str
    compression: str | None = None
    caps: Caps = field(default_factory=dict)

    def wrapper(self, record: InputRecord, keeps_schema: bool = True) -> "Wrapper":
        left_out = PREFIX if keeps_schema else _NOT_FOR_NEW_VALUES
        headers = [each for each in record.headers if not each[0].startswith(left_out)]
        return Wrapper(self, record, record.key, headers)

    def limit(self, topic: str) -> int:
        return min(self.limits.message_bytes(topic), self.caps.get(topic, 2**31))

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


@dataclass(slots=True)
class Wrapper:
    """Its messages inherit `key` and `headers` from the record, and lack what `omitted` names.

    `key_hash` is that of a key that was replaced. A `suffix` ends a message's `readgate.source`.
    """

    outputs: Outputs
    record: InputRecord
    key: bytes | None
    headers: Headers
    key_hash: int | None = None
    omitted: tuple[str, ...] = ()

    def forwarded(self, verdict: Verdict, value: bytes | None) -> Routed:
        message = self.message(verdict, value)
        if fitted := self.fitted(message):
            return Routed(self.record, [verdict], [fitted])
        return self.dead_letter("too_large", self.excess(message))

    def dead_letter(self, reason: str, detail: str, as_pointer: bool = False) -> Routed:
        """A dead letter has the original bytes if they fit, and else a pointer to them."""
        record = self.record
        verdict = Verdict.dead_letter(record.source, reason, self.outputs.model, detail)
        whole = self.message(verdict, record.value)
        fitted = None if as_pointer or record.is_unread else self.fitted(whole)
        return Routed(record, [verdict], [fitted or self.pointer(verdict)])

    def pointer(self, verdict: Verdict, suffix: str = "") -> Message:
        """A pointer is small and stamped now, so that a broker has nothing to object to."""
        record = self.record
        source = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
        keeps_key = record.key is not None and len(record.key) <= _POINTER_KEY_BYTES
        bare = Wrapper(
            self.outputs, record, record.key if keeps_key else record.source.encode(), []
        )
        message = bare.message(verdict, held_json(source | {"bytes": record.size}), suffix)
        return replace(message, timestamp=None, headers=[*message.headers, _POINTER])

    def message(self, verdict: Verdict, value: bytes | None, suffix: str = "") -> Message:
        headers = self.headers + verdict_headers(verdict, self.record.source + suffix)
        if verdict.route == "dead_letter":
            detail = (verdict.detail or "")[:_DETAIL_CHARACTERS]
            headers.append(("readgate.detail", detail.encode(errors="replace")))
        if self.omitted:
            headers.append((OMITTED, ",".join(self.omitted).encode()))
        timestamp = self.record.timestamp if self.record.timestamp >= 0 else None
        topic = self.outputs.topics.of(verdict)
        return Message(topic, self.key, value, timestamp, headers, self.key_hash)

    def fitted(self, message: Message) -> Message | None:
        """The message is tried as it is, compressed, and either way without its bulky headers."""
        limit = self.outputs.limit(message.topic)
        if message.size() <= limit:
            return message
        if self._may_pack(message, limit):
            fields = message.fields(self.outputs.limits.oldest_timestamp(message.topic))
            packed = PackedBatch(self.outputs.compression == "zstd", **fields)
            if packed.size() <= limit:
                return replace(message, packed=packed)
        lean = without_bulk(message.headers)
        return self.fitted(replace(message, headers=lean)) if lean else None

    def excess(self, message: Message) -> str:
        limit = self.outputs.limit(message.topic)
        return f"{message.size()} bytes with headers; {message.topic} takes {limit}"

    def shared_by(self, messages: int) -> Self:
        room = max(_SHARED_BYTES // messages, _LEAST_SHARE_BYTES)
        return self.within(room) if messages > 1 else self

    def within(self, room: int) -> Self:
        """A longer key becomes its digest, and the largest headers go until the others fit."""
        if self.key is not None and len(self.key) > max(room, _DIGEST_BYTES):
            digest = sha256(self.key).hexdigest().encode()
            self = replace(self.without("key"), key=digest, key_hash=murmur2(self.key))
        sizes = [len(name.encode()) + len(value or b"") for name, value in self.headers]
        smallest_first = sorted(range(len(sizes)), key=sizes.__getitem__)
        for count, at in enumerate(smallest_first):
            if (room := room - sizes[at] - HEADER_FRAMING_BYTES) < 0:
                headers = [self.headers[at] for at in sorted(smallest_first[:count])]
                return replace(self.without("headers"), headers=headers)
        return self

    def without(self, *names: str) -> Self:
        return replace(self, omitted=tuple(dict.fromkeys(self.omitted + names)))

    def _may_pack(self, message: Message, limit: int) -> bool:
        outputs, topic = self.outputs, message.topic
        if topic in outputs.caps or not outputs.limits.counts_compressed(topic):
            return False
        # A topic that would not have taken the input as it came is meant to keep it out.
        is_kept_out = not self.record.came_compressed and len(message.value or b"") > limit
        if is_kept_out and topic != outputs.topics.dead_letter:
            return False
        # The sender hashes the key on the event loop, so its length must stay bounded.
        return len(message.key or b"") <= limit
