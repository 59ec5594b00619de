"""The readgate.* headers that carry a verdict."""

from collections.abc import Iterable

import orjson
from aiokafka import ConsumerRecord

from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.sender import Headers

PREFIX = "readgate."
_DETAIL_CHARACTERS = 300


def source_of(record: ConsumerRecord) -> str:
    return f"{record.topic}:{record.partition}:{record.offset}"


def inherited_headers(record: ConsumerRecord) -> Headers:
    return [header for header in record.headers if not header[0].startswith(PREFIX)]


def verdict_headers(verdict: Verdict, source: str) -> Headers:
    headers: Headers = [("readgate.route", verdict.route.encode())]
    if verdict.score is not None:
        headers.append(("readgate.score", orjson.dumps(verdict.score)))
    headers += (
        ("readgate.reasons", ",".join(verdict.reasons).encode()),
        ("readgate.model", verdict.model.encode()),
        ("readgate.source", source.encode()),
    )
    if verdict.coherence is not None:
        headers.append(("readgate.coherence", orjson.dumps(verdict.coherence)))
        headers.append(("readgate.coherent", orjson.dumps(verdict.coherent)))
    if verdict.perplexity is not None:
        headers.append(("readgate.perplexity", orjson.dumps(verdict.perplexity)))
    if verdict.readable_spans is not None or verdict.spans is not None or verdict.features:
        fields = verdict.to_dict()
        headers += (
            (PREFIX + name, orjson.dumps(fields[name]))
            for name in ("readable_spans", "spans", "features")
            if name in fields
        )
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
