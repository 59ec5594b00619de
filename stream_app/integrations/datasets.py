"""A batched function for Hugging Face's `datasets.map`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow
from datasets import Dataset, Features

from stream_app import Scorer

_COLUMNS = {
    "route": pyarrow.string(),
    "score": pyarrow.float64(),
    "reasons": pyarrow.list_(pyarrow.string()),
}
_SPAN = [("start", pyarrow.int64()), ("end", pyarrow.int64())]
_COLUMNS_BY_SETTING = {
    "coherence": {"coherence": pyarrow.float64(), "coherent": pyarrow.bool_()},
    "explain": {"spans": pyarrow.list_(pyarrow.struct([*_SPAN, ("reason", pyarrow.string())]))},
    "salvage": {"readable_spans": pyarrow.list_(pyarrow.struct(_SPAN))},
    "kenlm_model": {"perplexity": pyarrow.float64()},
}


class AddVerdicts:
    """Adds `readgate_*` columns: `dataset.map(add, batched=True, features=add.features(dataset))`.

    Other keywords are those of `Scorer.load`. A null text is scored as an empty one.
    """

    def __init__(self, text_column: str = "text", **settings: Any) -> None:
        self._text_column = text_column
        self._scorer = Scorer.load(**settings)
        # `datasets` keys its cache on this object's state, so another model must change that.
        self._version = self._scorer.version
        self._columns = dict(_COLUMNS)
        for setting, columns in _COLUMNS_BY_SETTING.items():
            if settings.get(setting):
                self._columns |= columns

    def __call__(self, batch: Mapping[str, Sequence[str | None]]) -> dict[str, Any]:
        texts = [text or "" for text in batch[self._text_column]]
        rows = [verdict.to_dict() for verdict in self._scorer.score_batch(texts)]
        return {f"readgate_{name}": [row.get(name) for row in rows] for name in self._columns}

    def features(self, dataset: Dataset) -> Features:
        """The result's schema, which a first batch of null scores or empty lists would not show."""
        added = pyarrow.schema({f"readgate_{name}": kind for name, kind in self._columns.items()})
        return Features({**dataset.features, **Features.from_arrow_schema(added)})
