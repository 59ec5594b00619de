"""What every adapter does: score a column of texts or pages."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from stream_app import Scorer, Verdict
from stream_app.documents import Document, MessageReader, Unusable, shapes
from stream_app.scoring.scorer import as_text

# What a page gives beside its verdict. The row itself stands for `fields` and `original`.
METADATA = tuple(shapes.METADATA_FIELDS)
_PATHS = (
    *(*shapes.URL_FIELDS, *shapes.URL_OR_NAME_FIELDS, *shapes.STATUS_FIELDS),
    *(name for names in shapes.METADATA_FIELDS.values() for name in names),
    *(shapes.DATE_FIELD, *shapes.CRAWL_DATE_SIGNS, shapes.CHARSET_FIELD),
)
_DESCRIBING = {name for path in _PATHS for name in (path.lower(), path.lower().split(".")[0])}
# A binary column holds pages or, as Spark reads it from Kafka, messages with or without a prefix.
_MESSAGE = re.compile(rb"(?:\0.{4}|\xef\xbb\xbf)?\s*+\{\s*+\"", re.DOTALL)


class ColumnScorer:
    """A row is read as the command reads a record. `gives_text` says that its text is wanted."""

    def __init__(self, text_column: str, format: Any, settings: dict[str, Any]) -> None:
        # Loaded here, so that a wrong setting fails before a job is submitted.
        self.scorer = Scorer.load(**settings)
        self.gives_text = format is not None or self.scorer.options.emits_text
        self.text_column = text_column
        self._of_messages = MessageReader(format=format or "auto", keeps_fields=self.gives_text)
        # The column's name tells its form, as a field's does. "text" needs none, which is faster.
        named = None if text_column == "text" else text_column
        self._of_rows = replace(self._of_messages, text_field=named)
        # A row already has its identity.
        self.fields = {name: form for name, form in self.scorer.fields.items() if name != "id"}

    def describing(self, columns: Iterable[str]) -> list[str]:
        """Picks the columns that the command would read beside the text, such as `url`."""
        return [key for key in columns if key.lower() in _DESCRIBING and key != self.text_column]

    def verdicts(self, values: Iterable[Any], rows: Iterable[dict[str, Any]] = ()) -> list[Verdict]:
        """`rows` has the other fields of each value's record."""
        pages = list(map(self._read, values, chain(rows, repeat({}))))
        return self.scorer.score_documents(pages, range(len(pages)))

    def _read(self, value: Any, row: dict[str, Any]) -> Document | Unusable:
        if isinstance(value, dict) or (isinstance(value, bytes) and _MESSAGE.match(value)):
            return self._of_messages.read_any(value)
        value = value if isinstance(value, bytes) else as_text(value)
        if len(value) > self._of_rows.max_bytes:
            return self._of_rows.too_large()
        return self._of_rows.read_record(row | {self.text_column: value})

    def row(self, verdict: Verdict) -> dict[str, Any]:
        """Every row has the same keys, whatever its verdict left out."""
        given = verdict.to_dict()
        row = {column(name): given.get(name) for name in self.fields}
        if self.gives_text:
            row |= {column(name): getattr(verdict, name) for name in METADATA}
        return row


def column(field: str) -> str:
    return f"readgate_{field}"
