"""What reading one record gives: a document, or the reason why there is none."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(slots=True)
class Document:
    """Plain text to score. For a message of several pages, `text` joins those of `pages`."""

    id: Any
    text: str
    url: str | None = None
    pages: tuple["Document", ...] = ()


@dataclass(slots=True)
class Unusable:
    """A record that becomes a dead letter. `detail` names the cause and quotes no content."""

    reason: Literal["invalid_json", "no_text", "too_large"]
    detail: str
    id: Any = None
