"""The one result type, the same from the library, from files and from Kafka."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

Route = Literal["readable", "unreadable", "dead_letter"]


class Span(NamedTuple):
    """A stretch of the scored text, in characters, and what is wrong with it."""

    start: int
    end: int
    reason: str


@dataclass(slots=True)
class Verdict:
    """What became of one document. Fields after `model` are None unless asked for."""

    id: Any
    route: Route
    score: float | None
    rating: int | None
    reasons: list[str]
    model: str
    coherence: float | None = None
    coherent: bool | None = None
    spans: list[Span] | None = None
    readable_spans: list[tuple[int, int]] | None = None
    perplexity: float | None = None
    features: dict[str, float] | None = None

    @classmethod
    def dead_letter(cls, id: Any, reason: str, model: str) -> Self:
        return cls(id, "dead_letter", None, None, [reason], model)

    def reject(self, reason: str) -> None:
        self.route = "unreadable"
        if reason not in self.reasons:
            self.reasons.append(reason)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, without the optional fields that hold nothing."""
        fields = {
            "id": self.id,
            "route": self.route,
            "score": self.score,
            "rating": self.rating,
            "reasons": self.reasons,
            "model": self.model,
        }
        if self.coherence is not None:
            fields["coherence"] = self.coherence
            fields["coherent"] = self.coherent
        if self.spans is not None:
            fields["spans"] = [span._asdict() for span in self.spans]
        if self.readable_spans is not None:
            fields["readable_spans"] = [
                {"start": start, "end": end} for start, end in self.readable_spans
            ]
        if self.perplexity is not None:
            fields["perplexity"] = self.perplexity
        if self.features is not None:
            fields["features"] = self.features
        return fields
