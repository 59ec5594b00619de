"""A datatrove filter step.

ParquetWriter guesses a column's type from each batch, and fails where None or an empty list shows
none. The step's exclusion writer can be told the types. The writers after the step cannot, so the
documents that go on to them have stand-ins.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers import ParquetWriter
from datatrove.pipeline.writers.disk_base import DiskWriter

from stream_app import Verdict
from stream_app.integrations.column import METADATA, ColumnScorer, column
from stream_app.scoring.verdict import FORMS, Form

_FORMS = {column(name): form for name, form in (FORMS | dict.fromkeys(METADATA, Form(str))).items()}


class ReadgateFilter(BaseFilter):
    """Keeps readable documents, and puts each verdict in `metadata` under `readgate_*` keys.

    A dropped document's first reason is its `filter_reason`, and a counter in the statistics. A
    document is read as the command reads a record. With `format`, `clean` or `markdown`, the scored
    text replaces its text; a dropped one keeps that, and has the other in `readgate_text`.
    With `annotate_only`, nothing is dropped or replaced. Other keywords are those of `Scorer.load`.
    """

    name = "readgate"

    def __init__(
        self,
        *,
        exclusion_writer: DiskWriter | None = None,
        batch_size: int = 256,
        annotate_only: bool = False,
        format: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.annotate_only, self.settings = annotate_only, settings
        self._scorer = ColumnScorer("text", format, settings)
        if isinstance(exclusion_writer, ParquetWriter) and exclusion_writer.schema is None:
            exclusion_writer.adapter = partial(_typed_row, exclusion_writer.adapter)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        # datatrove's readers move a record's fields into `metadata`, where `date` is the crawl's.
        records = (doc.metadata | {"metadata": doc.metadata, "date": None} for doc in batch)
        verdicts = self._scorer.verdicts([doc.text for doc in batch], records)
        return [self._apply(verdict, doc) for verdict, doc in zip(verdicts, batch, strict=True)]

    def _apply(self, verdict: Verdict, doc: Document) -> bool | tuple[bool, str]:
        row = self._scorer.row(verdict) | {column("reasons"): ",".join(verdict.reasons)}
        if names := self._scorer.scorer.feature_names:
            row[column("features")] = dict.fromkeys(names) | (verdict.features or {})
        is_readable = verdict.route == "readable"
        if goes_on := is_readable or self.annotate_only:
            row = {name: _or_stand_in(value, _FORMS[name]) for name, value in row.items()}
        doc.metadata.update(row)
        if self._scorer.gives_text:
            if is_readable and not self.annotate_only:
                doc.text = verdict.text
            else:
                doc.metadata[column("text")] = verdict.text or ""
        return goes_on or (False, verdict.reasons[0])


class _NoSpans(list[dict[str, Any]]):
    """It holds one span that covers nothing, and is false like the empty list that it replaces."""

    def __bool__(self) -> bool:
        return False


def _or_stand_in(value: Any, form: Form) -> Any:
    if form.parts:
        blank = {name: kind() for name, kind in form.parts.items()}
        spans = [{name: span[name] or blank[name] for name in blank} for span in value or ()]
        return spans or _NoSpans([blank])
    if form.kind is dict:
        return {name: math.nan if number is None else number for name, number in value.items()}
    if value is None:
        return math.nan if form.kind is float else form.kind()
    return value


def _typed_row(adapter: Callable[[Document], dict[str, Any]], doc: Document) -> dict[str, Any]:
    import pyarrow

    from stream_app.integrations.arrow import arrow_type

    def typed(row: dict[str, Any]) -> dict[str, Any]:
        return row | {
            name: pyarrow.scalar(value, arrow_type(_FORMS[name], value or ()))
            for name, value in row.items()
            if name in _FORMS and (value is None or isinstance(value, list | dict))
        }

    row = typed(adapter(doc))
    if isinstance(row.get("metadata"), dict):
        row["metadata"] = typed(row["metadata"])
    return row
