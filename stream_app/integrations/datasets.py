"""A batched function for Hugging Face's `datasets.map`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow
from datasets import Dataset, Features, IterableDataset

from stream_app.integrations.arrow import VerdictColumns


class AddVerdicts:
    """Adds `readgate_*` columns: `dataset.map(add, batched=True, features=add.features(dataset))`.

    The keywords are those of `VerdictColumns`. `datasets` keys its cache on this object's state,
    which holds the options and the model's version.
    """

    def __init__(self, text_column: str = "text", **settings: Any) -> None:
        self._columns = VerdictColumns(text_column, **settings)

    def __call__(self, batch: Mapping[str, Sequence[str | None]]) -> Any:
        # In the formats "arrow" and "pandas", what is returned replaces the batch.
        if isinstance(batch, pyarrow.Table):
            return self._columns(batch)
        others = {name: batch[name] for name in self._columns.describing(batch)}
        added = self._columns.for_texts(batch[self._columns.text_column], others).to_pydict()
        return batch.assign(**added) if hasattr(batch, "assign") else added

    def features(self, dataset: Dataset | IterableDataset) -> Features | None:
        """Gives the result's schema, which a first batch of nulls or empty lists would not show.

        A streaming dataset may not know its schema, and then needs none.
        """
        if dataset.features is None:
            return None
        return Features({**dataset.features, **Features.from_arrow_schema(self._columns.schema)})
