"""The readgate.* headers that carry a verdict."""

from collections.abc import Callable, Mapping
from typing import Any

from stream_app.documents.fields import held_json
from stream_app.scoring.verdict import FORMS, Form, Verdict
from stream_app.streaming.kafka.sender import Headers

PREFIX = "readgate."
OMITTED = PREFIX + "omitted"
# These grow with the document, or take kilobytes.
_BULKY = {PREFIX + name for name in ("spans", "readable_spans", "features", "pages")}


def _encoder(form: Form) -> Callable[[Any], bytes]:
    """Text stays text, and codes are separated by commas. The rest is JSON."""
    if form.kind is str:
        return str.encode
    if form.kind is list and not form.parts:
        return lambda codes: ",".join(codes).encode()
    return held_json


_NAMES = {name: PREFIX + name for name, form in FORMS.items() if form.header}
_ENCODERS = {name: _encoder(FORMS[name]) for name in _NAMES}
_OF_A_PAGE = _NAMES.keys() - {"route", "model"}


def verdict_headers(verdict: Verdict, source: str) -> Headers:
    headers: Headers = [
        (_NAMES[name], _ENCODERS[name](value))
        for name, value in verdict.header_fields().items()
        if value is not None
    ]
    headers.append(("readgate.source", source.encode()))
    return headers


def pages_header(verdicts: Mapping[int, Verdict]) -> tuple[str, bytes]:
    """This gives the headers of each page, by its number in the input."""
    pages = [
        {"page": number}
        | {name: value for name, value in verdict.header_fields().items() if name in _OF_A_PAGE}
        for number, verdict in verdicts.items()
    ]
    return "readgate.pages", held_json(pages)


def without_bulk(headers: Headers) -> Headers | None:
    """The result is None if they have no bulk to lose."""
    bulky = [name.removeprefix(PREFIX) for name, _ in headers if name in _BULKY]
    if not bulky:
        return None
    earlier = [(value or b"").decode() for name, value in headers if name == OMITTED]
    kept = [each for each in headers if each[0] not in _BULKY and each[0] != OMITTED]
    return [*kept, (OMITTED, ",".join(earlier + bulky).encode())]
