"""A datatrove filter step."""

import dataclasses
import math
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers.disk_base import DiskWriter

from stream_app import Verdict
from stream_app.integrations.column import METADATA, ColumnScorer, column
from stream_app.scoring.verdict import FORMS

# ParquetWriter takes a column's type from the first document, and null has none.
_INSTEAD_OF_NULL = {float: math.nan, int: math.nan, str: "", bool: False}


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

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        # datatrove's readers move a record's fields into `metadata`, where `date` is the crawl's.
        records = (doc.metadata | {"metadata": doc.metadata, "date": None} for doc in batch)
        verdicts = self._scorer.verdicts([doc.text for doc in batch], records)
        return [self._apply(verdict, doc) for verdict, doc in zip(verdicts, batch, strict=True)]

    def _apply(self, verdict: Verdict, doc: Document) -> bool | tuple[bool, str]:
        row = self._scorer.row(verdict) | {column("reasons"): ",".join(verdict.reasons)}
        row[column("rating")] = verdict.rating and float(verdict.rating)
        for name, form in self._scorer.fields.items():
            if row[column(name)] is None:
                row[column(name)] = _INSTEAD_OF_NULL.get(form.kind)
        if names := self._scorer.scorer.feature_names:
            row[column("features")] = dict.fromkeys(names, math.nan) | (verdict.features or {})
        doc.metadata.update(row)
        is_readable = verdict.route == "readable"
        if self._scorer.gives_text:
            if is_readable and not self.annotate_only:
                doc.text = verdict.text
            else:
                doc.metadata[column("text")] = verdict.text or ""
        return is_readable or self.annotate_only or (False, verdict.reasons[0])


def parquet_adapter(writer: DiskWriter, doc: Document) -> dict[str, Any]:
    """`ParquetWriter(adapter=parquet_adapter)` also knows the types of empty lists and titles."""
    import pyarrow

    from stream_app.integrations.arrow import arrow_type

    row = dataclasses.asdict(doc)
    types = {column(name): arrow_type(form, ()) for name, form in FORMS.items() if form.parts}
    types |= {column(name): pyarrow.string() for name in METADATA}
    for name in types.keys() & row["metadata"].keys():
        row["metadata"][name] = pyarrow.scalar(row["metadata"][name], types[name])
    if not row["media"]:
        del row["media"]
    if writer.expand_metadata:
        row |= row.pop("metadata")
    return row
