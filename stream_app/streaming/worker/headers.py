"""The readgate.* headers that carry a verdict."""

from collections.abc import Callable, Iterable
from typing import Any

import orjson
from aiokafka import ConsumerRecord

from stream_app.scoring.verdict import FORMS, Form, Verdict
from stream_app.streaming.kafka.sender import Headers

PREFIX = "readgate."
_DETAIL_CHARACTERS = 300
# Confluent's and Apicurio's serialisers name a value's schema in these.
_VALUE_SCHEMA = ("__value_schema_id", "apicurio.value.")


def _encoder(form: Form) -> Callable[[Any], bytes]:
    """Text stays text, and codes are separated by commas. The rest is JSON."""
    if form.kind is str:
        return str.encode
    if form.kind is list and not form.parts:
        return lambda codes: ",".join(codes).encode()
    return orjson.dumps


_NAMES = {name: PREFIX + name for name, form in FORMS.items() if form.header}
_ENCODERS = {name: _encoder(FORMS[name]) for name in _NAMES}


def source_of(record: ConsumerRecord) -> str:
    return f"{record.topic}:{record.partition}:{record.offset}"


def inherited_headers(record: ConsumerRecord) -> Headers:
    return [header for header in record.headers if not header[0].startswith(PREFIX)]


def without_value_schema(headers: Headers) -> Headers:
    return [header for header in headers if not header[0].startswith(_VALUE_SCHEMA)]


def verdict_headers(verdict: Verdict, source: str) -> Headers:
    headers: Headers = [
        (_NAMES[name], _ENCODERS[name](value))
        for name, value in verdict.to_dict().items()
        if value is not None and name in _NAMES
    ]
    headers.append(("readgate.source", source.encode()))
    return headers


def detail_header(detail: str) -> tuple[str, bytes]:
    return "readgate.detail", detail[:_DETAIL_CHARACTERS].encode(errors="replace")


def own_headers(headers: Iterable[tuple[str, bytes | None]]) -> dict[str, str]:
    """The readgate.* headers of a routed message, as text."""
    return {
        name: (value or b"").decode(errors="replace")
        for name, value in headers
        if name.startswith(PREFIX)
    }
