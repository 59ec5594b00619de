"""Says why a record gave no text. It advises --text-field only where that would help."""

import re
from typing import Any

from stream_app.documents import shapes
from stream_app.documents.fields import folded, value_at

_TYPES = {dict: "an object", list: "an array", str: "a string", bool: "a boolean"}
_NOT_TEXT = re.compile("error|title", re.IGNORECASE)
_WORDS = re.compile(r"\s[^\W\d]|[^\x00-\x7f]|</|\A[\w+/]{100}")  # The last is base64.


def why_no_text(record: Any, text_field: str | None) -> str:
    if not isinstance(record, dict):
        kind = "null" if record is None else _TYPES.get(type(record), "a number")
        return f"the record is {kind}, not an object"
    path = text_field or "text"
    if (value := value_at(record, path)) is not None:
        return f"'{path}' is {_TYPES.get(type(value), 'a number')}, not a string"
    if text_field:
        return f"the record has no '{path}'"
    if _may_hold_text(record):
        return "no known text field; name yours with --text-field"
    fields = folded(record)
    for shape in shapes.SHAPES:
        if fields.get(shape.text_field, "") is None:
            return f"'{shape.text_field}' is null, so the crawler gave no page"
    return "no field of the record holds a text"


def _may_hold_text(record: dict[str, Any]) -> bool:
    """Tells whether some string has several words, and is not a title or a crawler's error."""
    waiting: list[Any] = [record]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += [each for key, each in value.items() if not _NOT_TEXT.search(str(key))]
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, str) and _WORDS.search(value):
            return True
    return False
