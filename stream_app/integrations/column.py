"""What every adapter does: score a column of texts or pages."""

from collections.abc import Iterable
from typing import Any

from stream_app import Scorer, Verdict
from stream_app.documents import MessageReader


class ColumnScorer:
    """Without `format` or `clean`, a value is scored as it is, and so no text is given back."""

    def __init__(self, format: Any, settings: dict[str, Any]) -> None:
        # Loaded here, so that a wrong setting fails before a job is submitted.
        self.scorer = Scorer.load(**settings)
        self._format = format or ("auto" if self.scorer.options.clean else None)
        if format is not None:
            MessageReader(format=format)  # Refuses an unknown one.
        self.gives_text = self._format is not None
        # A row already has its identity.
        self.fields = {name: form for name, form in self.scorer.fields.items() if name != "id"}

    def verdicts(self, values: Iterable[Any]) -> list[Verdict]:
        texts = ["" if _is_missing(value) else value for value in values]
        if self.gives_text:
            return self.scorer.score_records(texts, format=self._format)
        return self.scorer.score_batch(texts)

    def row(self, verdict: Verdict) -> dict[str, Any]:
        """Every row has the same keys, whatever its verdict left out."""
        given = verdict.to_dict()
        return {column(name): given.get(name) for name in self.fields}


def column(field: str) -> str:
    return f"readgate_{field}"


def _is_missing(value: Any) -> bool:
    """pandas has NaN and NA for None."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"
