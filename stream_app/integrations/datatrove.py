"""A datatrove filter step."""

import functools
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers import ParquetWriter
from datatrove.pipeline.writers.disk_base import DiskWriter

from stream_app import Verdict
from stream_app.integrations.column import METADATA, ColumnScorer, column
from stream_app.scoring.verdict import FORMS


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
        self.annotate_only = annotate_only
        self.settings = settings
        self._scorer = ColumnScorer("text", format, settings)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        verdicts = self._scorer.verdicts([doc.text for doc in batch], map(_record, batch))
        return [self._apply(verdict, doc) for verdict, doc in zip(verdicts, batch, strict=True)]

    def _apply(self, verdict: Verdict, doc: Document) -> bool | tuple[bool, str]:
        doc.metadata.update(self._scorer.row(verdict))
        doc.metadata[column("reasons")] = ",".join(verdict.reasons)
        if names := self._scorer.scorer.feature_names:
            doc.metadata[column("features")] = dict.fromkeys(names) | (verdict.features or {})
        is_readable = verdict.route == "readable"
        if self._scorer.gives_text:
            if is_readable and not self.annotate_only:
                doc.text = verdict.text
            else:
                doc.metadata[column("text")] = verdict.text or ""
        return is_readable or self.annotate_only or (False, verdict.reasons[0])


def _record(doc: Document) -> dict[str, Any]:
    """datatrove's readers move a record's fields into `metadata`, where `date` is the crawl's."""
    return doc.metadata | {"metadata": doc.metadata, "date": None}


def _typed(row: dict[str, Any]) -> dict[str, Any]:
    """The row with a type for each of the verdict's values that does not show one."""
    import pyarrow

    from stream_app.integrations.arrow import arrow_type

    typed = dict(row)
    for name, form in FORMS.items():
        value = row.get(column(name), "")
        if value is None or isinstance(value, list | dict):
            typed[column(name)] = pyarrow.scalar(value, arrow_type(form, value or ()))
    for name in METADATA:
        if row.get(column(name), "") is None:
            typed[column(name)] = pyarrow.scalar(None, pyarrow.string())
    if isinstance(row.get("metadata"), dict):
        typed["metadata"] = _typed(row["metadata"])
    return typed


def _give_parquet_our_types() -> None:
    """Without a schema, ParquetWriter guesses one from a file's first document and again from each
    batch, so that a null score or an empty list fails the job. A step cannot reach the writers
    after it, and no value is a typed null to both them and JsonlWriter. Other keys are untouched.
    """
    write = ParquetWriter._write

    @functools.wraps(write)
    def write_typed(self: ParquetWriter, document: dict[str, Any], *rest: Any) -> None:
        write(self, _typed(document) if self.schema is None else document, *rest)

    ParquetWriter._write = write_typed


_give_parquet_our_types()
