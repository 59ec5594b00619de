"""The one result type, the same from the library, from files and from Kafka.

A field is declared once, here. Its JSON form, its header and the adapters' column follow.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Self

from .json_form import json_form

Route = Literal["readable", "unreadable", "dead_letter"]
BETWEEN_SPANS = "\n\n"


class Span(NamedTuple):
    """A stretch of the scored text, in characters, and what is wrong with it."""

    start: int
    end: int
    reason: str


class KeptBlock(NamedTuple):
    """Where a block lies in the clean text and in the source, and what it is."""

    start: int
    end: int
    source_start: int
    source_end: int
    kind: str
    level: int | None  # the depth of a heading or an item


class CutBlock(NamedTuple):
    """Something that `--clean` left out, and why."""

    source_start: int
    source_end: int
    text: str
    reason: str


class Form(NamedTuple):
    """How a field leaves the program.

    `kind` is the type of its value, `list` for strings and `dict` for numbers by name. A list of
    tuples has `parts`, which name and type their members.
    """

    kind: type
    parts: dict[str, type] | None = None
    header: bool = True
    always: bool = False  # in the JSON even when null


def _form(kind: type, parts: dict[str, type] | None = None, **how: bool) -> dict[str, Form]:
    return {"form": Form(kind, parts, **how)}


_RANGE: dict[str, type] = {"start": int, "end": int}
_SOURCE_RANGE: dict[str, type] = {"source_start": int, "source_end": int}
_KEPT_BLOCK: dict[str, type] = _RANGE | _SOURCE_RANGE | {"kind": str, "level": int}
_CUT_BLOCK: dict[str, type] = _SOURCE_RANGE | {"text": str, "reason": str}


@dataclass(slots=True)
class Verdict:
    """What became of one document. Fields after `model` are None unless asked for."""

    id: Any = field(metadata=_form(object, header=False, always=True))
    route: Route = field(metadata=_form(str, always=True))
    score: float | None = field(metadata=_form(float, always=True))
    rating: int | None = field(metadata=_form(int, header=False, always=True))
    reasons: list[str] = field(metadata=_form(list, always=True))
    model: str = field(metadata=_form(str, always=True))
    coherence: float | None = field(default=None, metadata=_form(float))
    coherent: bool | None = field(default=None, metadata=_form(bool))
    spans: list[Span] | None = field(default=None, metadata=_form(list, _RANGE | {"reason": str}))
    readable_spans: list[tuple[int, int]] | None = field(default=None, metadata=_form(list, _RANGE))
    perplexity: float | None = field(default=None, metadata=_form(float))
    features: dict[str, float] | None = field(default=None, metadata=_form(dict))
    language: str | None = field(default=None, metadata=_form(str, always=True))
    # These two come with the text, whose message already holds the whole verdict.
    kept_blocks: list[KeptBlock] | None = field(
        default=None, metadata=_form(list, _KEPT_BLOCK, header=False)
    )
    doubtful_spans: list[tuple[int, int]] | None = field(
        default=None, metadata=_form(list, _RANGE, header=False)
    )
    detail: str | None = field(default=None, metadata=_form(str, header=False))
    # The document travels beside its verdict, not in it.
    text: str | None = field(default=None, repr=False, compare=False)
    url: str | None = field(default=None, repr=False, compare=False)
    title: str | None = field(default=None, repr=False, compare=False)
    author: str | None = field(default=None, repr=False, compare=False)
    published: str | None = field(default=None, repr=False, compare=False)
    # Whether a site's `keep` rule matched nothing. It is only counted.
    site_rule_missed: bool = field(default=False, repr=False, compare=False)
    fingerprint: str | None = field(default=None, metadata=_form(str))
    kept_share: float | None = field(default=None, metadata=_form(float))
    cut_blocks: list[CutBlock] | None = field(
        default=None, metadata=_form(list, _CUT_BLOCK, header=False)
    )
    # The input record's other fields and, if it is unreadable, what is needed to judge it again.
    fields: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    original: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    is_markdown: bool = field(default=False, repr=False, compare=False)
    # With `cut_blocks`, the report gets the part of the text that was scored.
    prose: str | None = field(default=None, repr=False, compare=False)

    @classmethod
    def dead_letter(cls, id: Any, reason: str, model: str, detail: str | None = None) -> Self:
        return cls(id, "dead_letter", None, None, [reason], model, detail=detail)

    def reject(self, reason: str) -> None:
        self.route = "unreadable"
        if reason not in self.reasons:
            self.reasons.append(reason)

    def to_dict(self) -> dict[str, Any]:
        """Gives the JSON form, without the optional fields that hold nothing."""
        return json_form(self, _IN_JSON)

    def header_fields(self) -> dict[str, Any]:
        """Gives the part of the JSON form that travels in a message's headers."""
        return json_form(self, _IN_HEADERS)

    def emitted_text(self) -> str | None:
        """Salvage alone narrows the text to its readable spans."""
        if self.text and self.readable_spans and self.kept_blocks is None:
            return BETWEEN_SPANS.join(self.text[start:end] for start, end in self.readable_spans)
        return self.text

    def with_text(self) -> dict[str, Any]:
        """Gives the record that `--emit text` gives."""
        record = {
            "id": self.id,
            "url": self.url,
            "title": self.title,
            "author": self.author,
            "published": self.published,
            "text": self.emitted_text(),
            "fields": self.fields or {},
        }
        if self.is_markdown:
            record["format"] = "markdown"
        if self.original is not None and self.route == "unreadable":
            record["original"] = self.original
        record["verdict"] = self.to_dict()
        return record


FORMS: dict[str, Form] = {
    each.name: each.metadata["form"] for each in fields(Verdict) if each.metadata
}
_IN_JSON = tuple(
    (name, form.always, tuple(form.parts or ()))
    for name, form in sorted(FORMS.items(), key=lambda item: not item[1].always)
)
_IN_HEADERS = tuple(each for each in _IN_JSON if FORMS[each[0]].header)
