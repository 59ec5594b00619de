"""What a message takes over from its input record, and how that is cut down."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

from aiokafka import ConsumerRecord
from aiokafka.partitioner import murmur2

from stream_app.streaming.kafka.sender import Headers, header_bytes
from stream_app.streaming.worker.headers import PREFIX

# Confluent's and Apicurio's serialisers name a value's schema in these.
_NOT_FOR_NEW_VALUES = (PREFIX, "__value_schema_id", "apicurio.value.")
# The messages of one record share this for its key, and as much for its headers.
_SHARED_BYTES = 1 << 20
_LEAST_SHARE_BYTES = 1 << 10
_DIGEST_BYTES = 64


@dataclass(slots=True)
class Inherited:
    """`key_hash` is that of a key that was replaced. `omitted` names what the message lacks."""

    key: bytes | None
    headers: Headers
    key_hash: int | None = None
    omitted: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: ConsumerRecord, keeps_schema: bool = True) -> Self:
        left_out = PREFIX if keeps_schema else _NOT_FOR_NEW_VALUES
        return cls(
            record.key, [each for each in record.headers if not each[0].startswith(left_out)]
        )

    def shared_by(self, messages: int) -> Self:
        if messages == 1:
            return self
        return self.within(max(_SHARED_BYTES // messages, _LEAST_SHARE_BYTES))

    def within(self, room: int) -> Self:
        """A longer key becomes its digest, and the largest headers go until the others fit."""
        if self.key is not None and len(self.key) > max(room, _DIGEST_BYTES):
            digest = sha256(self.key).hexdigest().encode()
            self = replace(self.without("key"), key=digest, key_hash=murmur2(self.key))
        sizes, kept = list(map(header_bytes, self.headers)), list[int]()
        for at in sorted(range(len(sizes)), key=sizes.__getitem__):
            if (room := room - sizes[at]) < 0:
                headers = [self.headers[at] for at in sorted(kept)]
                return replace(self.without("headers"), headers=headers)
            kept.append(at)
        return self

    def without(self, *names: str) -> Self:
        return replace(self, omitted=tuple(dict.fromkeys(self.omitted + names)))
