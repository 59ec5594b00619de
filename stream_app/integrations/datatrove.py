"""A datatrove filter step."""

from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers.disk_base import DiskWriter

from stream_app import Scorer


class ReadgateFilter(BaseFilter):
    """Keeps readable documents, and puts each verdict in `metadata` under `readgate_*` keys.

    A dropped document's first reason is its `filter_reason`, and a counter in the statistics. With
    `annotate_only`, nothing is dropped. Other keywords are those of `Scorer.load`.
    """

    name = "readgate"

    def __init__(
        self,
        *,
        exclusion_writer: DiskWriter | None = None,
        batch_size: int = 256,
        annotate_only: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.annotate_only = annotate_only
        self.settings = settings
        # Loaded here, so that a wrong setting fails before a job is submitted.
        self._scorer = Scorer.load(**settings)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        results: list[bool | tuple[bool, str]] = []
        verdicts = self._scorer.score_batch([doc.text or "" for doc in batch])
        for doc, verdict in zip(batch, verdicts, strict=True):
            fields = verdict.to_dict() | {"reasons": ",".join(verdict.reasons)}
            del fields["id"]
            doc.metadata.update({f"readgate_{name}": value for name, value in fields.items()})
            keep = self.annotate_only or verdict.route == "readable"
            results.append(keep or (False, verdict.reasons[0]))
        return results
