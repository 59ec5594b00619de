"""Verdicts as Arrow columns, for Spark, Ray Data and whatever else passes Arrow batches."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import pyarrow

from stream_app.integrations.column import METADATA, ColumnScorer, column
from stream_app.scoring.verdict import Form

Batch = TypeVar("Batch", pyarrow.Table, pyarrow.RecordBatch)

_SCALARS = {
    str: pyarrow.string(),
    float: pyarrow.float64(),
    int: pyarrow.int64(),
    bool: pyarrow.bool_(),
}


class VerdictColumns:
    """Called on a table or a record batch, it returns that with `readgate_*` columns added.

    `schema` describes them. A row is read as the command reads a record. With `format`, `clean` or
    `markdown`, it also gets its scored text, title, author and date. Other keywords are those of
    `Scorer.load`.
    """

    def __init__(
        self, text_column: str = "text", *, format: str | None = None, **settings: Any
    ) -> None:
        self.text_column = text_column
        self._scorer = ColumnScorer(text_column, format, settings)
        self.describing = self._scorer.describing
        names = self._scorer.scorer.feature_names
        types = {name: arrow_type(form, names) for name, form in self._scorer.fields.items()}
        if self._scorer.gives_text:
            types |= dict.fromkeys([*METADATA, "text"], pyarrow.string())
        self.schema = pyarrow.schema({column(name): kind for name, kind in types.items()})

    def __call__(self, batch: Batch) -> Batch:
        others = {
            name: batch[name].to_pylist(maps_as_pydicts="lossy")
            for name in self.describing(batch.schema.names)
        }
        added = self.for_texts(batch[self.text_column].to_pylist(), others)
        # Scoring a second time replaces the first verdicts.
        batch = batch.drop_columns(set(added.column_names) & set(batch.schema.names))
        for field, values in zip(added.schema, added.columns, strict=True):
            batch = batch.append_column(field, values)
        return batch

    def for_texts(
        self, texts: Iterable[Any], others: Mapping[str, Iterable[Any]] | None = None
    ) -> pyarrow.RecordBatch:
        """Gives the added columns alone. A missing value is scored as an empty text."""
        others = {name: _plain(values) for name, values in (others or {}).items()}
        records = (
            dict(zip(others, row, strict=True)) for row in zip(*others.values(), strict=True)
        )
        rows = [
            self._scorer.row(verdict) | {column("text"): verdict.text}
            for verdict in self._scorer.verdicts(_plain(texts), records)
        ]
        return pyarrow.RecordBatch.from_pylist(rows, self.schema)


def _plain(values: Iterable[Any]) -> Iterable[Any]:
    """NumPy's strings and numbers become Python's, which the reader of records expects."""
    return values.tolist() if hasattr(values, "tolist") else values


def arrow_type(form: Form, feature_names: Iterable[str]) -> pyarrow.DataType:
    if form.kind is dict:
        return pyarrow.struct([(name, pyarrow.float64()) for name in feature_names])
    if form.parts:
        parts = [(name, _SCALARS[kind]) for name, kind in form.parts.items()]
        return pyarrow.list_(pyarrow.struct(parts))
    return pyarrow.list_(pyarrow.string()) if form.kind is list else _SCALARS[form.kind]
